"""Read the public corpora and raw texts that the English models learn from."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fairseq_coref.core.document import Document, Mention, Word
from fairseq_coref.core.files import read_lines, read_text
from fairseq_coref.data.wikipedia.dumps import read_pages
from fairseq_coref.data.wikipedia.wikitext import read_prose
from fairseq_coref.formats.brackets import Bracketed, Span, read_bracketed
from fairseq_coref.text.given import Written

WRITTEN = Path(__file__).parents[3] / "corpus/english"
GUM_TYPES = {"PER": "person", "ORG": "organization", "VEH": "object"}
GUM_TYPES |= dict.fromkeys(("FAC", "GPE", "LOC"), "place")

Text = tuple[str, str | Written]  # a name, and what it holds

_OPENING = 8_000  # characters of an article, so that the long ones do not crowd out the rest
_ANNOTATED = 25_000  # LitBank's excerpt of a novel lies within as many


def json_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in read_lines(path) if line]


def gap_rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE))


def written(part: str) -> list[Bracketed]:
    paths = sorted((WRITTEN / part).glob("*.txt"))
    return [text for path in paths for text in read_bracketed(path)]


def litbank(corpora: Path, part: str) -> Iterator[Document]:
    """With GUM's names for its types."""
    for row in json_rows(corpora / f"litbank-quotes/{part}.jsonl.gz"):
        kinds = {(start, end): GUM_TYPES[kind] for start, end, kind, _ in row["mention_types"]}
        entities = []
        for cluster in row["clusters"]:
            ((kind, _),) = Counter(kinds.get(tuple(span)) for span in cluster).most_common(1)
            entities.append([Mention(*span, kind=kind) for span in cluster])
        sentences = tuple(tuple(map(Word, sentence)) for sentence in row["sentences"])
        yield Document(row["doc_key"], sentences).with_entities(entities)


def gap(row: dict[str, str]) -> Bracketed | None:
    """The pronoun and both names. None where it is neither's, since whose it is stays unknown."""
    right = next((name for name in "AB" if row[f"{name}-coref"] == "TRUE"), None)
    spans = (
        Span(start := int(row[f"{name}-offset"]), start + len(row[name]), entity)
        for name, entity in (("A", "A"), ("B", "B"), ("Pronoun", right))
    )
    return Bracketed(row["ID"], row["Text"], tuple(spans)) if right else None


def articles(corpora: Path) -> Iterator[Text]:
    seen = set()
    for name in "en-truncated.xml.bz2", "en-countries.jsonl.gz":
        for page in read_pages(corpora / "wikipedia" / name):
            if not page.redirect and page.title not in seen:
                seen.add(page.title)
                paragraphs = read_prose(page.wikitext[: 4 * _OPENING], page.site).paragraphs
                prose = "\n\n".join(own.text for own in paragraphs if re.search(r"\w\.", own.text))
                yield page.title, prose[:_OPENING].rpartition("\n\n")[0]


def novels(corpora: Path) -> Iterator[Text]:
    for path in sorted(corpora.glob("novels/*.txt.gz")):
        text = read_text(path, "utf-8").replace("\r\n", "\n")[_ANNOTATED : 6 * _ANNOTATED]
        yield path.name, text.partition("\n\n")[2].rpartition("\n\n")[0]


def raw(corpora: Path, genre: str) -> Iterator[Text]:
    for row in json_rows(corpora / f"raw/{genre}.jsonl.gz"):
        is_markdown = genre == "policies"
        yield row["doc_key"], Written(row["text"], "markdown") if is_markdown else row["text"]


def written_raw() -> Iterator[Text]:
    for path in sorted(WRITTEN.glob("raw/*/*.txt")):
        yield f"{path.parent.name}/{path.stem}", read_text(path, "utf-8")
