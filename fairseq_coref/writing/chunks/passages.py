"""Passages for retrieval, each of which names what it speaks of."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.text.pronouns import Pronouns
from fairseq_coref.writing.chunks.cutting import Span, shown
from fairseq_coref.writing.chunks.headings import heading, names_of, words_of
from fairseq_coref.writing.resolved.editing import Replacement, apply
from fairseq_coref.writing.resolved.rewriting import Rewriter

if TYPE_CHECKING:
    from fairseq_coref.resolving.results import Entity

MAX_WORDS = 200
PLACES_OF_NAMES = "before", "inside", "both"
_MAX_ALIASES = 10  # since each chunk repeats them


@dataclass(frozen=True)
class ChunkEntity:
    id: int  # its index in the document's entities
    name: str
    type: str | None
    aliases: tuple[str, ...]  # in the whole document
    mentions: tuple[str, ...]  # in this chunk, as the source has them


@dataclass(frozen=True)
class Chunk:
    """`text` is made from `document.text[start_char:end_char]`."""

    text: str
    start_char: int
    end_char: int
    entities: tuple[ChunkEntity, ...]  # all that it mentions, in the order in which it does
    named_once: tuple["Entity", ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "span": [self.start_char, self.end_char],
            "entities": [
                vars(own) | {"aliases": list(own.aliases), "mentions": list(own.mentions)}
                for own in self.entities
            ],
            "named_once": [
                {"name": own.name, "type": own.type, "mentions": [own.mentions[0].text]}
                for own in self.named_once
            ],
        }


class _Place(NamedTuple):
    """A mention, in characters, with the edits that would name it."""

    start: int
    end: int
    entity: int
    edits: list[Replacement]


def chunks_of(
    document: Document,
    spans: Iterable[Span],
    entities: Sequence["Entity"],
    named_once: Sequence["Entity"],
    rewriter: Rewriter | None,
    headed_in: str | None,
) -> Iterator[Chunk]:
    """With a `rewriter`, names go inside each. With a language as `headed_in`, they go before."""
    text, found = document.text or "", rewriter.changes() if rewriter else ()
    changes = {document.characters(target.mention): edits for target, edits in found}
    pronouns = Pronouns(headed_in or "en")
    names = [names_of(own, pronouns) for own in entities] if headed_in else []
    linked, alone = _places(entities, changes), _places(named_once, {})
    for span in spans:
        start, end = _checked(span, len(text))
        inside, mentions = _within(linked, start, end), dict[int, list[str]]()
        for place in inside:
            mentions.setdefault(place.entity, []).append(text[place.start : place.end])
        mentioned = tuple(_in_chunk(n, entities[n], own) for n, own in mentions.items())
        unnamed = {own.id for own in mentioned if not _is_named(own)}
        edited = apply(text, _introductions(inside, unnamed, start, end), start, end)
        once = tuple(named_once[place.entity] for place in _within(alone, start, end))
        passage = shown(edited, document.markup)
        if headed_in:
            listed = [name for n in mentions for name in names[n]]
            listed += [name for own in once for name in names_of(own, pronouns)]
            passage = heading(listed, passage, document.markup) + passage
        yield Chunk(passage, start, end, mentioned, once)


def _places(entities: Sequence["Entity"], changes: dict[Span, list[Replacement]]) -> list[_Place]:
    places = (
        _Place(m.start_char, m.end_char, number, changes.get((m.start_char, m.end_char), []))
        for number, entity in enumerate(entities)
        for m in entity.mentions
    )
    return sorted(places, key=lambda place: (place.start, -place.end))


def _within(places: list[_Place], start: int, end: int) -> list[_Place]:
    first, stop = (bisect_left(places, edge, key=lambda own: own.start) for edge in (start, end))
    return [place for place in places[first:stop] if place.end <= end]


def _in_chunk(number: int, entity: "Entity", mentions: list[str]) -> ChunkEntity:
    aliases = entity.aliases[:_MAX_ALIASES]
    return ChunkEntity(number, entity.name, entity.type, aliases, tuple(mentions))


def _is_named(entity: ChunkEntity) -> bool:
    name = words_of(entity.name)
    return any(name <= words_of(mention) for mention in entity.mentions)


def _introductions(
    places: Iterable[_Place], unnamed: set[int], start: int, end: int
) -> list[Replacement]:
    """A name for the first pronoun of each of these entities."""
    chosen: dict[int, list[Replacement]] = {}
    for place in places:
        # A user's own cut may fall between a pronoun and its verb.
        fits = all(start <= edit.start_char and edit.end_char <= end for edit in place.edits)
        if place.edits and fits and place.entity in unnamed:
            chosen.setdefault(place.entity, place.edits)
    # A verb with two subjects changes once.
    return sorted({edit.start_char: edit for own in chosen.values() for edit in own}.values())


def _checked(span: Span, length: int) -> Span:
    match span:
        case (int(start), int(end)) if 0 <= start <= end <= length:
            return start, end
    raise InputError(f"the span {span!r} is no (start, end) within the text's {length} characters.")
