"""Write the raw text that `english-large` labels for its students.

python examples/english/teacher_texts.py CORPORA OUT
"""

import gzip
import json
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from fairseq_coref.data.wikipedia.dumps import read_pages
from fairseq_coref.data.wikipedia.wikitext import read_prose
from fairseq_coref.formats import read_corpus

SCORED_NOVELS = ("1342", "24", "2641", "2852")  # docs/characters.md measures on them
SCORED_BIOGRAPHIES = {"Lord Byron", "Emperor Norton"}  # in GUM dev
OPENING_CHARACTERS = 12_000  # of an article, so that the long ones do not crowd out the rest


def write(path: Path, texts: Iterable[tuple[str, str]]) -> None:
    path.write_text("".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts))


def articles(corpora: Path) -> dict[str, str]:
    scored = SCORED_BIOGRAPHIES | {d.name for d in read_corpus(corpora / "wikicoref/key.conll")}
    texts = {}
    for name in "en-truncated.xml.bz2", "en-countries.jsonl.gz":
        for page in read_pages(corpora / "wikipedia" / name):
            if not page.redirect and page.title not in scored:
                paragraphs = read_prose(
                    page.wikitext[: 4 * OPENING_CHARACTERS], page.site
                ).paragraphs
                prose = "\n\n".join(own.text for own in paragraphs if re.search(r"\w\.", own.text))
                texts[page.title] = prose[:OPENING_CHARACTERS].rpartition("\n\n")[0]
    return {title: text for title, text in texts.items() if text}


if __name__ == "__main__":
    corpora, out = map(Path, sys.argv[1:])
    write(out / "wikipedia.jsonl", articles(corpora).items())
    paths = sorted((corpora / "novels").glob("*.txt.gz"))
    paths = [path for path in paths if path.name.partition("_")[0] not in SCORED_NOVELS]
    write(out / "novels.jsonl", ((p.name, gzip.decompress(p.read_bytes()).decode()) for p in paths))
