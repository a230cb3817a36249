"""Write the raw text that models label for the English recipes.

python examples/bundled/english/teacher_texts.py CORPORA OUT [TEXTS ...]

It writes fiction.jsonl, and TEXTS.jsonl for each that is named: wikipedia or more-wikipedia, and
novels or more-novels.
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
# Only the opening, so that the long articles do not crowd out the rest.
ARTICLE_CHARACTERS = {"wikipedia": 12_000, "more-wikipedia": 24_000}
# Past the opening, which LitBank has annotated.
NOVEL_CHARACTERS = {"novels": slice(25_000, 125_000), "more-novels": slice(25_000, None)}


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


def read_novels(corpora: Path) -> dict[str, str]:
    return {
        path.name: gzip.decompress(path.read_bytes()).decode().replace("\r\n", "\n")
        for path in sorted((corpora / "novels").glob("*.txt.gz"))
        if path.name.partition("_")[0] not in SCORED_NOVELS
    }


def excerpts(novels: dict[str, str], characters: slice) -> dict[str, str]:
    """Of whole paragraphs."""
    return {
        name: text[characters].partition("\n\n")[2].rpartition("\n\n")[0]
        for name, text in novels.items()
    }


if __name__ == "__main__":
    corpora, out = map(Path, sys.argv[1:3])
    wanted, known = sys.argv[3:], [*ARTICLE_CHARACTERS, *NOVEL_CHARACTERS]
    if unknown := [name for name in wanted if name not in known]:
        sys.exit(f"There are no texts named {unknown[0]!r}. Choose from: {', '.join(known)}.")
    novels = read_novels(corpora)
    for name in wanted:
        if name in ARTICLE_CHARACTERS:
            texts = articles(corpora, ARTICLE_CHARACTERS[name])
        else:
            texts = excerpts(novels, NOVEL_CHARACTERS[name])
        write(out / f"{name}.jsonl", texts.items())
    # As distil draws them, so that a student sees one text under all three schemes.
    fiction = excerpts(novels, NOVEL_CHARACTERS["novels"])
    cut = (take_in(name, text, splitter_of("en")) for name, text in fiction.items())
    write_corpus(drawn_passages(cut, COMPLETED_WORDS, seed=1), out / "fiction.jsonl")
