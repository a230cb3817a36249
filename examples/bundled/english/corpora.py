"""Write the written corpus and LitBank as the English models train on them.

python examples/bundled/english/corpora.py CORPORA OUT
"""

import gzip
import json
import random
import sys
from collections import Counter
from pathlib import Path

from fairseq_coref.data.augment.occupations import OccupationSwapper
from fairseq_coref.data.augment.swapping import Swapper
from fairseq_coref.formats import write_corpus
from fairseq_coref.formats.brackets import read_bracketed
from fairseq_coref.text.raw import TextSplitter

WRITTEN = Path(__file__).parents[3] / "corpus/english"
ROLE_COPIES = 4  # with other occupations, and every other one with the other gender
CASE_COPIES = 4
BIAS_FILES = "roles", "occupations"
GUM_TYPES = {"PER": "person", "ORG": "organization", "VEH": "object"}
GUM_TYPES |= dict.fromkeys(("FAC", "GPE", "LOC"), "place")


def written(part: str) -> list:
    return [
        text for path in sorted((WRITTEN / part).glob("*.txt")) for text in read_bracketed(path)
    ]


def write_written(out: Path) -> None:
    splitter, texts, draw = TextSplitter(), written("train"), random.Random(1)
    swapper, copies = Swapper(texts), {text.text: text for text in texts}
    roles = [text for text in texts if text.name.startswith("roles")]
    occupations = OccupationSwapper(roles)
    swapped = [swapper.swapped(text, True, draw) for text in texts]
    for number in range(ROLE_COPIES):
        others = (occupations.swapped(text, draw) for text in roles)
        swapped += (swapper.swapped(text, number % 2 == 1, draw) for text in others)
    for number, copy in enumerate(swapped):
        copies.setdefault(copy.text, copy._replace(name=f"{copy.name}/{number}"))
    train = [text.to_document(splitter) for text in copies.values()]
    write_corpus(train, out / "written-train.jsonl")
    # For a model that knows the rest already. A bias by occupation is slow to unlearn.
    revision = [own for n, own in enumerate(train) if n % 4 == 0 or own.name.startswith(BIAS_FILES)]
    write_corpus(revision, out / "written-revision.jsonl")
    # For a last, short round. Each short case comes with several names.
    cases = list(read_bracketed(WRITTEN / "train/bystanders.txt"))
    renamed = [
        swapper.swapped(text, n % 2 == 1, draw)._replace(name=f"{text.name}/again-{n}")
        for n in range(CASE_COPIES)
        for text in cases
    ]
    rest = [own for n, own in enumerate(train) if n % 4 == 1 or "/" not in own.name]
    write_corpus(
        rest + [text.to_document(splitter) for text in renamed], out / "written-last.jsonl"
    )
    dev = [text.to_document(splitter).without_singletons() for text in written("dev")]
    write_corpus(dev, out / "written-dev.jsonl")

    second = {text.name: text.to_document(splitter) for text in written("second")}
    first = [text.to_document(splitter) for text in texts if text.name in second]
    write_corpus(first, out / "first-labels.jsonl")
    write_corpus(list(second.values()), out / "second-labels.jsonl")


def write_litbank(source: Path, out: Path) -> None:
    """With GUM's names for its types."""
    with gzip.open(source, "rt", encoding="utf-8") as lines, out.open("w") as file:
        for row in map(json.loads, lines):
            kinds = {(start, end): GUM_TYPES[kind] for start, end, kind, _ in row["mention_types"]}
            votes = (Counter(kinds.get(tuple(span)) for span in own) for own in row["clusters"])
            kept = {name: row[name] for name in ("doc_key", "sentences", "clusters")}
            print(json.dumps(kept | {"types": [v.most_common(1)[0][0] for v in votes]}), file=file)


if __name__ == "__main__":
    corpora, folder = map(Path, sys.argv[1:])
    write_written(folder)
    for part in "train", "dev":
        write_litbank(corpora / f"litbank-quotes/{part}.jsonl.gz", folder / f"litbank-{part}.jsonl")
