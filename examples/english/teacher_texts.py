"""Write the raw text that models label for the English recipes.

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
from fairseq_coref.formats import read_corpus, write_corpus
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import splitter_of
from fairseq_coref.training.teaching import drawn_passages

SCORED_NOVELS = ("1342", "24", "2641", "2852")  # docs/characters.md measures on them
SCORED_BIOGRAPHIES = {"Lord Byron", "Emperor Norton"}  # in GUM dev
COMPLETED_WORDS = 30_000
OPENING_CHARACTERS = 12_000  # of an article, so that the long ones do not crowd out the rest
NOVEL_CHARACTERS = slice(25_000, 125_000)  # past the opening, which LitBank has annotated
MORE_CHARACTERS = slice(25_000, None)


def write(path: Path, texts: Iterable[tuple[str, str]]) -> None:
    path.write_text("".join(json.dumps({"id": name, "text": text}) + "\n" for name, text in texts))


def articles(corpora: Path, characters: int) -> dict[str, str]:
    scored = SCORED_BIOGRAPHIES | {d.name for d in read_corpus(corpora / "wikicoref/key.conll")}
    texts = {}
    for name in "en-truncated.xml.bz2", "en-countries.jsonl.gz":
        for page in read_pages(corpora / "wikipedia" / name):
            if not page.redirect and page.title not in scored:
                paragraphs = read_prose(page.wikitext[: 4 * characters], page.site).paragraphs
                prose = "\n\n".join(own.text for own in paragraphs if re.search(r"\w\.", own.text))
                texts[page.title] = prose[:characters].rpartition("\n\n")[0]
    return {title: text for title, text in texts.items() if text}


def excerpt(novel: Path, characters: slice) -> str:
    text = gzip.decompress(novel.read_bytes()).decode().replace("\r\n", "\n")[characters]
    return text.partition("\n\n")[2].rpartition("\n\n")[0]


if __name__ == "__main__":
    corpora, out = map(Path, sys.argv[1:])
    write(out / "wikipedia.jsonl", articles(corpora, OPENING_CHARACTERS).items())
    write(out / "more-wikipedia.jsonl", articles(corpora, 2 * OPENING_CHARACTERS).items())
    paths = sorted((corpora / "novels").glob("*.txt.gz"))
    paths = [path for path in paths if path.name.partition("_")[0] not in SCORED_NOVELS]
    novels = {path.name: excerpt(path, NOVEL_CHARACTERS) for path in paths}
    write(out / "novels.jsonl", novels.items())
    write(out / "more-novels.jsonl", ((own.name, excerpt(own, MORE_CHARACTERS)) for own in paths))
    # As distil draws them, so that a student sees one text under all three schemes.
    cut = (take_in(name, text, splitter_of("en")) for name, text in novels.items())
    write_corpus(drawn_passages(cut, COMPLETED_WORDS, seed=1), out / "fiction.jsonl")
