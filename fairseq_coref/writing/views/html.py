"""Resolved documents as one self-contained page, written a document at a time.

A resumed run adds sections to a page that an older release began. So a section holds only data and
plain markup that the older script and styles can work on, and all controls belong to the start.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from fairseq_coref.writing.characters.profiles import Use
from fairseq_coref.writing.views.blocks import (
    LONGEST,
    Block,
    blocks_of,
    directions_in,
    has_right_to_left,
)
from fairseq_coref.writing.views.nesting import Marked, nest
from fairseq_coref.writing.views.shown import Entity, Shown

_HUES = 8
_PROFILE_WORDS = 8
_LONGEST_LABEL = 60  # characters
_CHARACTERS_IN_A_LINE = 70


class Fault(NamedTuple):
    """A mistake against the key, at the characters of one mention."""

    kind: str
    start_char: int
    end_char: int
    note: str
    key_entity: int | None = None  # where it stands for a mention of the key that we lack
    key_wording: str | None = None


class Comparison(NamedTuple):
    faults: Sequence[Fault]
    key_entities: Mapping[tuple[int, int], int]  # by the characters of our mentions, from 1
    key_names: Sequence[str]


class _Listed(NamedTuple):
    number: int
    entity: Entity
    colour: str
    profile: str | None  # a line for each role


@cache
def _parts() -> Any:
    from jinja2 import Environment, PackageLoader

    loader = PackageLoader("fairseq_coref.writing.views")
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    return environment.get_template("page.html").module


def page_start(title: str, language: str = "en") -> str:
    return str(_parts().start(title, language))


def page_end() -> str:
    return str(_parts().end())


def warning(message: str | None) -> str:
    return str(_parts().warning(message)) if message else ""


def section(
    name: str, document: Shown, comparison: Comparison | None = None, conll: float | None = None
) -> str:
    faults, key_entities, key_names = comparison or Comparison((), {}, ())
    by_size = sorted(enumerate(document.entities, 1), key=lambda pair: -len(pair[1].mentions))
    listed = [
        _Listed(number, entity, f"hue{rank % _HUES}" + " minor" * (rank > _HUES), _profile(entity))
        for rank, (number, entity) in enumerate(by_size, 1)
    ]
    mentions = _mentions(listed, key_entities, has_right_to_left(document.text))
    spans = [*_quotations(document), *map(_fault, faults), *mentions]
    text, counts = document.text, Counter(fault.kind for fault in faults)
    sheets = _sheets(text, spans)
    return str(
        _parts().section(name, text, sheets, listed, counts, conll, key_names, document.language)
    )


def notebook_frame(document: Shown, language: str = "en") -> str:
    """In a frame of its own, so that neither page's styles and scripts reach the other."""
    page = page_start("Entities", language) + section("", document) + page_end()
    lines = len(document.text) // _CHARACTERS_IN_A_LINE + document.text.count("\n")
    height = min(640, 280 + 32 * max(lines, len(document.entities)))
    return str(_parts().frame(page, height))


def shortened(label: str) -> str:
    label = " ".join(label.split())
    return label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"


def _profile(entity: Entity) -> str | None:
    lines = (
        f"{role.capitalize()}: " + ", ".join(map(_counted, uses[:_PROFILE_WORDS]))
        for role, uses in (entity.profile.words if entity.profile else {}).items()
        if uses
    )
    return "\n".join(lines) or None


def _counted(use: Use) -> str:
    return use.word + f" ({use.count})" * (use.count > 1)


def _marked(start: int, end: int, look: str, title: str, **data: object) -> Marked:
    attributes = {f"data-{name}": value for name, value in data.items()}
    return Marked(start, end, (look, attributes | {"data-span": f"{start}-{end}", "title": title}))


def _mentions(
    listed: Iterable[_Listed], key: Mapping[tuple[int, int], int], with_directions: bool
) -> Iterator[Marked]:
    for number, entity, colour, _ in listed:
        name = shortened(entity.name)
        for index, mention in enumerate(entity.mentions):
            title, span = name, (mention.start_char, mention.end_char)
            if mention.confidence is not None:
                claim = "in this link" if index else "that it is new"
                title = f"{name} (confidence {claim}: {mention.confidence:.2f})"
            runs = directions_in(mention.text) if with_directions else None
            look = f"mention {colour}"
            yield _marked(*span, look, title, chain=number, key=key.get(span), runs=runs)


def _fault(fault: Fault) -> Marked:
    kind, start, end, note, key, wording = fault
    return _marked(start, end, f"fault {kind}", note, chain=kind, key=key, wording=wording)


def _quotations(document: Shown) -> Iterator[Marked]:
    numbers = {entity.mentions[0]: number for number, entity in enumerate(document.entities, 1)}
    for own in document.quotations:
        title = f"Said by {shortened(own.speaker.name)}" if own.speaker else "Speaker unknown"
        speaker = own.speaker and numbers[own.speaker.mentions[0]]
        yield _marked(own.start_char, own.end_char, "quotation", title, speaker=speaker)


class _Filled(NamedTuple):
    gap: str  # the white space before it
    block: Block
    pieces: list[Any]  # text, an opening as (classes, attributes), or None for a closing


def _sheets(text: str, spans: Iterable[Marked]) -> Iterator[list[_Filled]]:
    """Blocks by the screenful or so, since a browser can skip those that are out of view."""
    sheet: list[_Filled] = []
    size = 0
    for filled in _filled(text, spans):
        if size > LONGEST:
            yield sheet
            sheet, size = [], 0
        sheet.append(filled)
        size += max(filled.block.end - filled.block.start, _CHARACTERS_IN_A_LINE)
    yield sheet


def _filled(text: str, spans: Iterable[Marked]) -> Iterator[_Filled]:
    blocks = list(blocks_of(text))
    events = nest(text, spans, (block.end for block in blocks))
    position = 0
    for block in blocks:
        filled = _Filled(text[position : block.start], block, [])
        open_classes = []
        for kind, words, about, is_edge in events:
            if kind == "break":
                break
            if kind == "text":
                filled.pieces.append(words[max(0, block.start - position) :])
                position += len(words)
            elif kind == "open":
                open_classes.append([about[0]] if is_edge else [about[0], "continued"])
                filled.pieces.append((open_classes[-1], about[1]))
            else:
                open_classes.pop().extend(() if is_edge else ["paused"])
                filled.pieces.append(None)
        yield filled
