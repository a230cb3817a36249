"""`gather`, for documents in memory."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from fairseq_coref.resolving.results import Document
from fairseq_coref.settling.across.identities import identify
from fairseq_coref.settling.across.rows import Collection
from fairseq_coref.settling.across.table import Identity, read_table, write_table


@dataclass(frozen=True)
class Gathered:
    entity_ids: list[list[str]]  # of each document, parallel to its `entities`
    named_once_ids: list[list[str]]  # and to its `named_once`
    entities: list[Identity]  # those in the most documents first

    def write_table(self, path: str | PathLike[str]) -> None:
        write_table(Path(path), self.entities)


def gather(
    documents: Iterable[Document | Mapping[str, Any]],
    *,
    known: str | PathLike[str] | Gathered | None = None,
) -> Gathered:
    """One id for each person, body and place, in all of these documents or rows of `resolve`.

    known: entities that keep their ids, as a table's path or an earlier result.
    """
    if isinstance(known, Gathered):
        table = known.entities
    else:
        table = read_table(Path(known)) if known else []
    collection = Collection()
    for number, own in enumerate(documents):
        row = own.to_dict() | {"doc_key": own.name} if isinstance(own, Document) else own
        collection.read(row, f"document {number}")
    ids, entities = identify(collection.sightings(), table)
    rows = list(collection.ids(ids))
    return Gathered([own.entities for own in rows], [own.named_once for own in rows], entities)
