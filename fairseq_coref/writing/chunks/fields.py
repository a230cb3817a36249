"""What each chunk keeps of its document's fields, so that output grows only as the text does."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any

MAX_REPEATED = 2_000  # characters, of all the fields together
# Lists of stretches of the text, in order, each a mapping with its `span`.
_PLACED = "cues", "pages"


class ChunkFields:
    def __init__(self, fields: Mapping[str, Any]) -> None:
        self._placed = {name: fields[name] for name in _PLACED if _is_placed(fields.get(name))}
        others = {name: value for name, value in fields.items() if name not in self._placed}
        self.too_long = long_fields(others)
        self._repeated = {name: own for name, own in others.items() if name not in self.too_long}

    def of(self, start: int, end: int) -> dict[str, Any]:
        """The short fields, and the stretches that overlap these characters."""
        own = {name: _overlapping(items, start, end) for name, items in self._placed.items()}
        if own.get("pages") and "page" in own["pages"][0]:
            own["page"] = own["pages"][0]["page"]
        return own | self._repeated


def long_fields(fields: Mapping[str, Any]) -> set[str]:
    """Those that do not fit, when the shortest are taken first."""
    sizes = {name: len(repr((name, value))) for name, value in fields.items()}
    names = sorted(sizes, key=sizes.__getitem__)
    totals = accumulate(sizes[name] for name in names)
    return {name for name, total in zip(names, totals, strict=True) if total > MAX_REPEATED}


def _is_placed(items: object) -> bool:
    """A row of the user's may hold anything under the same name."""
    if not isinstance(items, list):
        return False
    edges = []
    for item in items:
        match item:
            case {"span": [int(start), int(end)]}:
                edges += [start, end]
            case _:
                return False
    return all(earlier <= later for earlier, later in pairwise(edges))


def _overlapping(items: list[dict[str, Any]], start: int, end: int) -> list[dict[str, Any]]:
    first = bisect_right(items, start, key=lambda item: item["span"][1])
    return items[first : bisect_left(items, end, key=lambda item: item["span"][0])]
