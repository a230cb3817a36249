"""A paragraph as a reader sees it, with a map back to the text as it was given."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

import regex

from fairseq_coref.text.cues import normalize

LINE_END = r"(?:\r\n|[\n\x0b\x85\u2028]|\r(?!\n))"
BROKEN_WORD = regex.compile(rf"(?<=\p{{L}})([-\u00ad\u2010])[ \t]*{LINE_END}[ \t]*(?=\p{{L}})")

_PARAGRAPH_END = re.compile(rf"{LINE_END}[^\S\r\n\x0b\x85\u2028]*{LINE_END}|[\f\u2029]")
# Plain words go through whole, unless an accent or a break follows. That is most of the time saved.
_PIECE = regex.compile(
    rf"(?P<plain>[!-,.-~]+(?: [!-,.-~]+)*(?![^\x00-\x7f]))|(?P<broken>{BROKEN_WORD.pattern})|\X"
)
_ZERO_WIDTH_SPACE = "\u200b"


class Plain(NamedTuple):
    """One character for each that a reader sees, and where each came from.

    Line wrapping, curly quotes, decomposed accents and invisible marks are all gone from it, so
    none of them can move a boundary.
    """

    text: str
    starts: list[int]
    ends: list[int]


def paragraph_starts(text: str) -> Iterator[int]:
    yield 0
    yield from (gap.end() for gap in _PARAGRAPH_END.finditer(text))


def as_seen(text: str, start: int, stop: int) -> Plain:
    pieces: list[str] = []
    starts: list[int] = []
    ends: list[int] = []
    for piece in _PIECE.finditer(text, start, stop):
        if piece["plain"]:
            pieces.append(piece[0])
            starts += range(*piece.span())
            ends += range(piece.start() + 1, piece.end() + 1)
            continue
        character = "" if piece["broken"] else _stand_in(piece[0])
        if character and (character != " " or (pieces and pieces[-1] != " ")):
            pieces.append(character)
            # A stray accent forms a grapheme with the space before it.
            starts.append(piece.end() - len(piece[0].lstrip() or piece[0]))
            ends.append(piece.end())
    return Plain("".join(pieces), starts, ends)


def _stand_in(grapheme: str) -> str:
    """One character, a space for what separates words, or nothing for what is invisible."""
    if len(grapheme) == 1 and grapheme.isascii():
        return grapheme if grapheme.isprintable() else " "
    if grapheme == _ZERO_WIDTH_SPACE or unicodedata.category(grapheme[0]) == "Cc":
        return " "
    return normalize(grapheme).strip()[:1] or (" " if grapheme[0].isspace() else "")
