"""One warning for a fault that many files or rows have."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

logger = logging.getLogger(__name__)

_PLACES_NAMED = 3
# What differs between two warnings of one kind: quotations, numbers, labels and lists.
_PARTICULARS = re.compile(r"(?<!\w)(?:'.*?'|\".*?\")(?!\w)|\S*\d\S*|(?<=^entity )\S+|: .*")


@dataclass
class _Kind:
    first_cause: str
    places: list[str] = field(default_factory=list)
    count: int = 0


class Warnings:
    """Each is given at once, except inside `gathered`."""

    def __init__(self) -> None:
        self._kinds: dict[str, _Kind] | None = None

    def add(self, place: object, cause: str, kind: str | None = None) -> None:
        if self._kinds is None:
            logger.warning("%s: %s", place, cause)
            return
        own = self._kinds.setdefault(kind or _PARTICULARS.sub("", cause), _Kind(cause))
        own.places += [str(place)] * (own.count < _PLACES_NAMED)
        own.count += 1

    @contextmanager
    def gathered(self) -> Iterator["Warnings"]:
        kinds = self._kinds = {}
        try:
            yield self
        finally:
            self._kinds = None
            for own in kinds.values():
                logger.warning("%s: %s%s", own.places[0], own.first_cause, _others(own))


def _others(kind: _Kind) -> str:
    if kind.count == 1:
        return ""
    more = " and others" * (kind.count > _PLACES_NAMED)
    return f" The same in {kind.count:,} places: also {', '.join(kind.places[1:])}{more}."
