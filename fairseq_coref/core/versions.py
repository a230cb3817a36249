"""The version of each stored format, and the check that a stored thing can be opened."""

from collections import namedtuple
from typing import Any

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError

DATA = "fairseq-coref data"
CHECKPOINT = "fairseq-coref checkpoint"
MODEL = "fairseq-coref model"
RUN = "fairseq-coref training run"
JOURNAL = "fairseq-coref resolve journal"
LINKS = "fairseq-coref links"

# docs/develop.md says what each version adds, and how the earlier ones open.
_CURRENT = {DATA: 4, CHECKPOINT: 4, MODEL: 5, RUN: 2, JOURNAL: 1, LINKS: 1}


def stamp(kind: str) -> dict[str, Any]:
    return {"format": kind, "format_version": _CURRENT[kind]}


def check_stamp(stored: Any, kind: str, place: object) -> None:
    if not isinstance(stored, dict) or stored.get("format") != kind:
        raise InputError(f"{place}: not in the {kind} format.")
    if stored.get("format_version") not in range(1, _CURRENT[kind] + 1):
        raise InputError(
            f"{place}: has format version {stored.get('format_version')}, and this release reads "
            f"up to version {_CURRENT[kind]}. Upgrade fairseq-coref."
        )


_Word = namedtuple(  # type: ignore[name-match]
    "Word", "text speaker is_empty parent line space_after"
)


def released_form(document: Document) -> tuple[tuple[tuple[Any, ...], ...], ...]:
    """Its sentences as stored digests spell them. A new field of a word must not join these."""
    return tuple(tuple(_Word(*word[:6]) for word in sentence) for sentence in document.sentences)
