"""Read corpus/english/corrected: real passages, whose labels are kept without their text."""

import gzip
import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.brackets import Span, with_spans
from fairseq_coref.text.given import written
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import splitter_of

CORRECTED = Path(__file__).parents[3] / "corpus/english/corrected"
PARTS = "train", "dev"
MARKUPS = {"raw/policies.jsonl.gz": "markdown"}
Row = dict[str, Any]


class Passage(NamedTuple):
    source: str  # a file under the folder of corpora
    document: str
    start: int
    end: int

    @classmethod
    def of(cls, row: Row) -> "Passage":
        return cls(*(row[field] for field in cls._fields))

    @property
    def name(self) -> str:
        return f"{Path(self.source).name.partition('.')[0]}/{self.document}/{self.start}"

    def text(self, corpora: Path) -> str:
        return texts_of(corpora / self.source).get(self.document, "")[self.start : self.end]


@cache
def texts_of(source: Path) -> dict[str, str]:
    with gzip.open(source, "rt", encoding="utf-8") as lines:
        return {row["doc_key"]: row["text"] for row in map(json.loads, lines)}


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_rows(paths: Iterable[Path]) -> Iterator[Row]:
    for path in sorted(paths):
        yield from map(json.loads, path.read_text(encoding="utf-8").splitlines())


def document_of(corpora: Path, row: Row) -> Document:
    """In the words, sentences and turns that a resolver makes of the passage."""
    passage = Passage.of(row)
    text = passage.text(corpora)
    if digest(text) != row["digest"]:
        raise InputError(
            f"{corpora / passage.source}: {passage.document!r} is missing, or is not the text "
            "that was labelled. corpus/english/corrected/README.md names the version to use."
        )
    given = written(text, MARKUPS.get(passage.source), True)
    spans = [Span(*own, str(n)) for n, entity in enumerate(row["entities"]) for own in entity]
    document = with_spans(take_in(passage.name, given, splitter_of("en")), spans)
    return replace(document, keeps_singletons=False)


def documents(corpora: Path | str, part: str, folder: Path | None = None) -> list[Document]:
    if part not in PARTS:
        raise InputError(f"the part must be 'train' or 'dev', and not {part!r}.")
    rows = read_rows((folder or CORRECTED).glob(f"{part}-*.jsonl"))
    return [document_of(Path(corpora), row) for row in rows]
