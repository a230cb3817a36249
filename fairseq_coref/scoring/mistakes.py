"""Sort a response's errors into kinds that suggest what to fix."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.scoring.assignment import best_assignment
from fairseq_coref.scoring.matching import Matching, Placed, match_mentions
from fairseq_coref.scoring.settings import Settings

KINDS = {
    "missed_mentions": "a key mention that the response lacks",
    "extra_mentions": "a response mention that the key lacks",
    "wrong_boundaries": "a response mention that overlaps a key mention it does not match",
    "split_entities": "a part of a key entity that the response keeps apart from the rest",
    "fused_entities": "a key entity, or part of one, that the response joins to another",
}


class Sighting(NamedTuple):
    role: str
    document: Document
    mention: Mention


class Mistake(NamedTuple):
    kind: str
    mentions: int  # how many it affects
    sightings: tuple[Sighting, ...]
    part: tuple[Mention, ...] = ()  # of a split or fused entity: all that are in the wrong place


def find_mistakes(
    pairs: Iterable[tuple[Document, Document]], settings: Settings
) -> dict[str, list[Mistake]]:
    """The mistakes of each kind, those that affect most mentions first."""
    found: dict[str, list[Mistake]] = {kind: [] for kind in KINDS}
    for key, response in pairs:
        matching = match_mentions(key, response, settings)
        for mistake in (*_of_mentions(matching, key, response), *_of_entities(matching, key)):
            found[mistake.kind].append(mistake)
    return {kind: sorted(own, key=lambda m: -m.mentions) for kind, own in found.items()}


def _of_mentions(matching: Matching, key: Document, response: Document) -> Iterator[Mistake]:
    missed = _without(matching.key, {i for i, _ in matching.pairs})
    extra = _without(matching.response, {j for _, j in matching.pairs})
    holders = defaultdict(list)
    for j, placed in enumerate(extra):
        for slot in placed.slots:
            holders[slot].append(j)
    overlaps = {
        (i, j): len(placed.slots & extra[j].slots) / len(placed.slots | extra[j].slots)
        for i, placed in enumerate(missed)
        for j in {j for slot in placed.slots for j in holders.get(slot, ())}
    }
    near = best_assignment(overlaps)
    for i, j in near:
        both = (
            Sighting("key", key, missed[i].mention),
            Sighting("response", response, extra[j].mention),
        )
        yield Mistake("wrong_boundaries", 1, both)
    for placed in _without(missed, {i for i, _ in near}):
        yield Mistake("missed_mentions", 1, (Sighting("key", key, placed.mention),))
    for placed in _without(extra, {j for _, j in near}):
        yield Mistake("extra_mentions", 1, (Sighting("response", response, placed.mention),))


def _without(mentions: Sequence[Placed], indices: set[int]) -> list[Placed]:
    return [placed for index, placed in enumerate(mentions) if index not in indices]


def _of_entities(matching: Matching, key: Document) -> Iterator[Mistake]:
    """An entity is right in its largest part, and each further part is one mistake."""
    cells = defaultdict(list)
    for i, j in sorted(matching.pairs):
        cells[matching.key[i].entity, matching.response[j].entity].append(matching.key[i].mention)
    for side, kind, role in (
        (0, "split_entities", "apart from"),
        (1, "fused_entities", "joined to"),
    ):
        parts = defaultdict(list)
        for entities, mentions in cells.items():
            parts[entities[side]].append(mentions)
        for own in parts.values():
            largest, *others = sorted(own, key=len, reverse=True)
            for part in others:
                nearest = min(largest, key=lambda mention: abs(mention.start - part[0].start))
                both = Sighting("mention", key, part[0]), Sighting(role, key, nearest)
                yield Mistake(kind, len(part), both, tuple(part))
