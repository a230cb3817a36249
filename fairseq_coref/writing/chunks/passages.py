"""Passages for retrieval, each of which names what it speaks of."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.writing.chunks.cutting import Span, shown
from fairseq_coref.writing.resolved.editing import Replacement, apply
from fairseq_coref.writing.resolved.rewriting import Rewriter

MAX_WORDS = 200


@dataclass(frozen=True)
class ChunkEntity:
    id: int  # its index in the document's entities
    name: str
    type: str | None


@dataclass(frozen=True)
class Chunk:
    """`text` is made from `document.text[start_char:end_char]`."""

    text: str
    start_char: int
    end_char: int
    entities: tuple[ChunkEntity, ...]  # all that it mentions, in the order in which it does

    def to_dict(self) -> dict[str, Any]:
        entities = [dict(vars(entity)) for entity in self.entities]
        return {"text": self.text, "span": [self.start_char, self.end_char], "entities": entities}


class _Place(NamedTuple):
    """A mention, in characters, with the edits that would name it."""

    start: int
    end: int
    entity: int
    edits: list[Replacement]


def chunks_of(
    document: Document, spans: Iterable[Span], entities: Sequence[ChunkEntity], rewriter: Rewriter
) -> Iterator[Chunk]:
    text = document.text or ""
    changes = {target.mention.span: edits for target, edits in rewriter.changes()}
    places = sorted(
        (
            _Place(*document.characters(mention), number, changes.get(mention.span, []))
            for number, entity in enumerate(document.entities)
            for mention in entity
        ),
        key=lambda place: (place.start, -place.end),
    )
    starts = [place.start for place in places]
    for span in spans:
        start, end = _checked(span, len(text))
        begun = places[bisect_left(starts, start) : bisect_left(starts, end)]
        inside = [place for place in begun if place.end <= end]
        named = {
            place.entity
            for place in inside
            if _words(entities[place.entity].name) <= _words(text[place.start : place.end])
        }
        own = apply(text, _introductions(inside, named, start, end), start, end)
        numbers = dict.fromkeys(place.entity for place in inside)
        yield Chunk(shown(own, document.markup), start, end, tuple(entities[n] for n in numbers))


def _introductions(
    places: Iterable[_Place], named: set[int], start: int, end: int
) -> list[Replacement]:
    """A name for the first pronoun of each entity that has none here."""
    chosen: dict[int, list[Replacement]] = {}
    for place in places:
        # A user's own cut may fall between a pronoun and its verb.
        fits = all(start <= edit.start_char and edit.end_char <= end for edit in place.edits)
        if place.edits and fits and place.entity not in named:
            chosen.setdefault(place.entity, place.edits)
    # A verb with two subjects changes once.
    return sorted({edit.start_char: edit for own in chosen.values() for edit in own}.values())


def _words(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold())) - {"the", "a", "an"}


def _checked(span: Span, length: int) -> Span:
    match span:
        case (int(start), int(end)) if 0 <= start <= end <= length:
            return start, end
    raise InputError(f"the span {span!r} is no (start, end) within the text's {length} characters.")
