"""Coreference metrics, as counts that add up over documents."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import comb
from typing import NamedTuple

from fairseq_coref.scoring.assignment import best_assignment


class Ratio(NamedTuple):
    found: float
    total: float


@dataclass(frozen=True)
class Overlap:
    """All that the metrics need: the entities' sizes, and how many mentions each pair shares."""

    key_sizes: Sequence[int]
    response_sizes: Sequence[int]
    shared: Mapping[tuple[int, int], int]

    def swapped(self) -> "Overlap":
        shared = {(response, key): count for (key, response), count in self.shared.items()}
        return Overlap(self.response_sizes, self.key_sizes, shared)

    def pairs(self) -> Iterator[tuple[int, int, int]]:
        """Key size, response size and shared mentions, of each two entities that meet."""
        for (key, response), count in self.shared.items():
            yield self.key_sizes[key], self.response_sizes[response], count


def mention_recall(overlap: Overlap) -> Ratio:
    return Ratio(sum(overlap.shared.values()), sum(overlap.key_sizes))


def muc_recall(overlap: Overlap) -> Ratio:
    """Share of the fewest links that join the key's entities (Vilain et al., 1995)."""
    kept = sum(count - 1 for count in overlap.shared.values())
    return Ratio(kept, sum(size - 1 for size in overlap.key_sizes))


def bcub_recall(overlap: Overlap) -> Ratio:
    """Mean share of its entity that a mention is grouped with (Bagga and Baldwin, 1998)."""
    return Ratio(sum(count**2 / size for size, _, count in overlap.pairs()), sum(overlap.key_sizes))


def ceafm_recall(overlap: Overlap) -> Ratio:
    """Mentions in the right entity, once entities are paired one to one (Luo, 2005)."""
    paired = best_assignment(overlap.shared)
    return Ratio(sum(overlap.shared[pair] for pair in paired), sum(overlap.key_sizes))


def ceafe_recall(overlap: Overlap) -> Ratio:
    """Mean Dice similarity of entities, once they are paired one to one (Luo, 2005)."""
    dice = {
        (key, response): 2 * count / (overlap.key_sizes[key] + overlap.response_sizes[response])
        for (key, response), count in overlap.shared.items()
    }
    return Ratio(sum(dice[pair] for pair in best_assignment(dice)), len(overlap.key_sizes))


def lea_recall(overlap: Overlap) -> Ratio:
    """Share of each entity's links, weighted by its size (Moosavi and Strube, 2016).

    A singleton has one link, to itself, which only a singleton resolves.
    """
    resolved = sum(
        size * comb(count, 2) / comb(size, 2) if size > 1 else other_size == 1
        for size, other_size, count in overlap.pairs()
    )
    return Ratio(resolved, sum(overlap.key_sizes))


def link_recall(overlap: Overlap) -> Ratio:
    """BLANC's first half: pairs of mentions that corefer (Luo et al., 2014)."""
    kept = sum(comb(count, 2) for count in overlap.shared.values())
    return Ratio(kept, sum(comb(size, 2) for size in overlap.key_sizes))


def non_link_recall(overlap: Overlap) -> Ratio:
    """BLANC's second half: pairs of mentions that do not corefer."""
    by_key, by_response = Counter[int](), Counter[int]()
    for (key, response), count in overlap.shared.items():
        by_key[key] += count
        by_response[response] += count
    links = link_recall(overlap)
    joined_by_either = sum(comb(n, 2) for n in [*by_key.values(), *by_response.values()])
    kept = comb(by_key.total(), 2) - joined_by_either + links.found
    return Ratio(kept, comb(sum(overlap.key_sizes), 2) - links.total)


# Precision is recall with key and response swapped.
RECALLS: dict[str, Callable[[Overlap], Ratio]] = {
    "mentions": mention_recall,
    "muc": muc_recall,
    "bcub": bcub_recall,
    "ceafm": ceafm_recall,
    "ceafe": ceafe_recall,
    "lea": lea_recall,
    "links": link_recall,
    "non_links": non_link_recall,
}
