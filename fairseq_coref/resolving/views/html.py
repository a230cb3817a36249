"""Resolved documents as one self-contained page, written a document at a time."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader

from fairseq_coref.resolving.results import Document
from fairseq_coref.resolving.views.nesting import Marked, nest

_BLOCK_CHARACTERS = 3000  # a browser lays out only the blocks in view


class Fault(NamedTuple):
    """A mistake against the key, at the characters of one mention."""

    kind: str
    start_char: int
    end_char: int
    note: str


@cache
def _parts() -> Any:
    loader = PackageLoader("fairseq_coref.resolving.views")
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template("page.html").module


def page_start(title: str) -> str:
    return str(_parts().start(title))


def page_end() -> str:
    return str(_parts().end())


def section(
    name: str, document: Document, faults: Sequence[Fault] | None = None, conll: float | None = None
) -> str:
    numbered = list(enumerate(document.entities, 1))
    spans = [
        Marked(m.start_char, m.end_char, {"entity": n, "name": e.name, "confidence": m.confidence})
        for n, e in numbered
        for m in e.mentions
    ]
    marks = [
        Marked(f.start_char, f.end_char, {"fault": f.kind, "note": f.note}) for f in faults or ()
    ]
    counts: Mapping[str, int] = {
        kind: sum(fault.kind == kind for fault in faults or ())
        for kind in sorted({fault.kind for fault in faults or ()})
    }
    by_frequency = sorted(numbered, key=lambda pair: -len(pair[1].mentions))
    events = nest(document.text, [*spans, *marks], _block_starts(document.text))
    return str(_parts().section(name, events, by_frequency, counts, conll))


def _block_starts(text: str) -> Iterator[int]:
    """After each blank line and, where a long text has none, after a sentence now and then."""
    last = 0
    for gap in re.finditer(r"\n\s*\n|(?<=[.!?])\s+", text):
        if gap[0].count("\n") > 1 or gap.end() - last > _BLOCK_CHARACTERS:
            last = gap.end()
            yield last


def notebook_frame(document: Document) -> str:
    """In a frame of its own, so that neither page's styles and scripts reach the other."""
    page = page_start("Entities") + section("", document) + page_end()
    height = min(600, 200 + max(len(document.text) // 2, 32 * len(document.entities)))
    return str(_parts().frame(page, height))
