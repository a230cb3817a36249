"""Text and its marked spans as a well-nested stream of openings, text and closings."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, Literal, NamedTuple


class Marked(NamedTuple):
    start: int
    end: int
    about: Any


class Event(NamedTuple):
    kind: Literal["open", "text", "close", "break"]
    text: str = ""
    about: Any = None
    is_edge: bool = True  # False where a span only pauses, to let another close or a block end


def nest(text: str, spans: Iterable[Marked], breaks: Iterable[int] = ()) -> Iterator[Event]:
    """Spans that partly overlap, or run over a break, are closed and opened again.

    Of spans with the same extent, the earlier holds the later.
    """
    waiting = sorted(spans, key=lambda span: (span.start, -span.end))[::-1]
    breaks = set(breaks)
    edges = {0, len(text), *breaks, *(s.start for s in waiting), *(s.end for s in waiting)}
    stack: list[Marked] = []
    for here, following in pairwise([*sorted(edges), len(text)]):
        paused = []
        while stack and (here in breaks or any(span.end <= here for span in stack)):
            span = stack.pop()
            yield Event("close", about=span.about, is_edge=span.end <= here)
            paused += [span] if span.end > here else []
        if here in breaks:
            yield Event("break")
        for span in reversed(paused):
            stack.append(span)
            yield Event("open", about=span.about, is_edge=False)
        while waiting and waiting[-1].start == here:
            stack.append(waiting.pop())
            yield Event("open", about=stack[-1].about)
        if following > here:
            yield Event("text", text[here:following])
    yield from (Event("close", about=span.about) for span in reversed(stack))
