"""A document as JSON, with nothing left out. These keys are part of DATA's format."""

from dataclasses import asdict
from typing import Any

from fairseq_coref.core.cuts import cut_off_words, with_cut_off
from fairseq_coref.core.document import Document, EmptyNode, Mention, SoftLabel, Source, Word


def to_json(document: Document) -> dict[str, Any]:
    return {
        "name": document.name,
        "part": document.part,
        "genre": document.genre,
        "scheme": document.scheme,
        "sentences": [
            [[word.text, word.speaker, word.is_empty, word.parent, word.line] for word in sentence]
            for sentence in document.sentences
        ],
        "entities": [
            [[m.start, m.end, m.gaps, m.head, m.kind] for m in e] for e in document.entities
        ],
        "cut_off": cut_off_words(document),
        "soft_labels": document.soft_labels,
        "empty_nodes": document.empty_nodes,
        "source": document.source and asdict(document.source),
    }


def _mention(
    start: int, end: int, gaps: list[int], head: int | None, kind: str | None = None
) -> Mention:
    """Version 1 has no kind."""
    return Mention(start, end, tuple(gaps), head, kind=kind)


def from_json(row: dict[str, Any]) -> Document:
    source = row["source"]
    document = Document(
        name=row["name"],
        part=row["part"],
        genre=row["genre"],
        scheme=row["scheme"],
        sentences=tuple(tuple(Word(*word) for word in sentence) for sentence in row["sentences"]),
        entities=tuple(tuple(_mention(*own) for own in entity) for entity in row["entities"]),
        soft_labels=tuple(map(SoftLabel.from_json, row.get("soft_labels", ()))),
        empty_nodes=tuple(EmptyNode(*node) for node in row.get("empty_nodes", ())),
        source=source and Source(**source | {"lines": tuple(source["lines"])}),
    )
    return with_cut_off(document, row.get("cut_off", ()))
