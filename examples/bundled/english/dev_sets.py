"""Write the sets that the English models are scored on, where they need converting.

python examples/bundled/english/dev_sets.py CORPORA OUT
"""

import sys
from pathlib import Path

import corrected
from sources import litbank, written

from fairseq_coref.formats import write_corpus
from fairseq_coref.text.raw import splitter_of


def write_dev_sets(corpora: Path, out: Path) -> None:
    splitter = splitter_of("en")
    write_corpus(list(litbank(corpora, "dev")), out / "litbank-dev.jsonl")
    dev = [text.to_document(splitter).without_singletons() for text in written("dev")]
    write_corpus(dev, out / "written-dev.jsonl")
    write_corpus(corrected.documents(corpora, "dev"), out / "corrected-dev.jsonl")
    second = {text.name: text.to_document(splitter) for text in written("second")}
    first = [text.to_document(splitter) for text in written("train") if text.name in second]
    write_corpus(first, out / "first-labels.jsonl")
    write_corpus(list(second.values()), out / "second-labels.jsonl")


if __name__ == "__main__":
    write_dev_sets(*map(Path, sys.argv[1:]))
