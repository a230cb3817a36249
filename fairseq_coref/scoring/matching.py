"""Decide which response mention stands for which key mention, by CorefUD's rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.heads import head_of
from fairseq_coref.scoring.assignment import best_assignment
from fairseq_coref.scoring.metrics import Overlap
from fairseq_coref.scoring.settings import Settings
from fairseq_coref.scoring.zeros import match_zeros

# Overt words are numbered alike on both sides. An empty node is placed by the next overt word,
# whether it opens a sentence, and its rank among the empty nodes there.
Slot = int | tuple[int, bool, int]


class Placed(NamedTuple):
    """A mention in terms that key and response share."""

    mention: Mention
    entity: int
    slots: frozenset[Slot]
    head: Slot | None


@dataclass(frozen=True)
class Matching:
    key: Sequence[Placed]
    response: Sequence[Placed]
    pairs: Sequence[tuple[int, int]]  # indices into `key` and `response`

    def overlap(self) -> Overlap:
        shared = Counter((self.key[i].entity, self.response[j].entity) for i, j in self.pairs)
        return Overlap(_entity_sizes(self.key), _entity_sizes(self.response), shared)


def _entity_sizes(mentions: Sequence[Placed]) -> list[int]:
    sizes = Counter(placed.entity for placed in mentions)
    return [sizes[entity] for entity in range(len(sizes))]


def match_mentions(key: Document, response: Document, settings: Settings) -> Matching:
    # A format without empty nodes cannot say whether a mention covers one.
    overt_only = any(document.format not in ("conllu", None) for document in (key, response))
    in_key = _place(key, settings, settings.match != "exact", overt_only)
    in_response = _place(response, settings, settings.match == "head", overt_only)

    def identity(placed: Placed) -> tuple[frozenset[Slot], Slot | None]:
        return placed.slots, placed.head if settings.match == "head" else None

    pairs = []
    if settings.zeros == "dependency":
        mentions = [[placed.mention for placed in side] for side in (in_key, in_response)]
        pairs = match_zeros(key, mentions[0], response, mentions[1])
    taken, claimed = {i for i, _ in pairs}, {j for _, j in pairs}
    unclaimed = {identity(placed): j for j, placed in enumerate(in_response) if j not in claimed}
    pairs += [
        (i, j)
        for i, placed in enumerate(in_key)
        if i not in taken and (j := unclaimed.pop(identity(placed), None)) is not None
    ]
    if settings.match != "exact":
        pairs += best_assignment(dict(_near_matches(in_key, in_response, pairs, settings.match)))
    return Matching(in_key, in_response, pairs)


def _near_matches(
    key: Sequence[Placed], response: Sequence[Placed], exact: Sequence[tuple[int, int]], match: str
) -> Iterator[tuple[tuple[int, int], float]]:
    """Weigh each admissible pair by the share of the key mention that it covers."""
    matched_key, matched_response = {i for i, _ in exact}, {j for _, j in exact}
    by_head = defaultdict(list)
    for i, placed in enumerate(key):
        if i not in matched_key:
            by_head[placed.head].append(i)
    for j, placed in enumerate(response):
        if j in matched_response:
            continue
        for slot in [placed.head] if match == "head" else placed.slots:
            for i in by_head.get(slot, ()):
                if match == "head" or placed.slots <= key[i].slots:
                    covered = len(placed.slots & key[i].slots) / len(key[i].slots)
                    # Among equals, the mention that starts, then ends, earlier wins.
                    yield (i, j), covered - 1e-5 * (i / len(key) + j / len(response))


def _slots(document: Document) -> Iterator[Slot]:
    overt = 0
    for sentence in document.sentences:
        first, rank = overt, 0
        for word in sentence:
            yield (overt, overt == first, rank) if word.is_empty else overt
            overt, rank = (overt, rank + 1) if word.is_empty else (overt + 1, 0)


def _place(
    document: Document, settings: Settings, needs_heads: bool, overt_only: bool
) -> list[Placed]:
    slots = list(_slots(document))
    entities = (e for e in document.entities if settings.singletons or len(e) > 1)
    placed = []
    for number, entity in enumerate(entities):
        for mention in entity:
            head = head_of(mention, document) if needs_heads else None
            if needs_heads and head is None:
                raise InputError(
                    f"{document.place(mention.start)}: --match {settings.match} needs the head of "
                    "this mention, but the file gives neither a head nor a dependency tree. "
                    "Add heads by rule with `fairseq-coref convert --guess-heads`, or use "
                    "--match exact."
                )
            covered = frozenset(slots[position] for position in mention.positions)
            if overt_only:
                covered = frozenset(slot for slot in covered if isinstance(slot, int)) or covered
            placed.append(Placed(mention, number, covered, None if head is None else slots[head]))
    return sorted(placed, key=lambda item: (item.mention.start, item.mention.end, len(item.slots)))
