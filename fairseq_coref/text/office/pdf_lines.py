"""The lines of a PDF's page, in the order in which it draws them. A cell is a line of its own."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double
from functools import partial
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from pypdfium2 import raw

from fairseq_coref.text.markup.asides import TAKES_A_NOTE

_MARK = r"[\d*\u2020\u2021]+(?:[,\u2013]\d+)*"
# What a font draws without saying which letter it is, as in the brackets of a formula.
UNKNOWN = re.compile("[\x00\x01\x03-\x08\x0e-\x1b\ue000-\uf000\uf100-\uf8ff\ufffd]")
# PDFium writes a hyphen at a line's end as U+0002, and no line break after it.
_PIECE = re.compile(rf"(?P<mark>{_MARK})|[^\s\d*\u2020\u2021\x02]+\x02?|\x02")
_SPELLED = str.maketrans(
    {"\x02": "-", "\ufffe": "-", "\uf0b7": "\u2022", "\uf0a7": "\u2022"}
    | dict(zip("\ufb00\ufb01\ufb02\ufb03\ufb04", ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
)
ITEM = re.compile(r"(?:[\u2022\u25e6\u25aa\u25cf\u2023*-]|\(?\w{1,2}\)|\d+\.(?:\d+\.?)*)(?: |$)")


class Line(NamedTuple):
    """In points, along and across its own direction of writing."""

    text: str
    left: float
    right: float
    baseline: float  # upwards
    size: float
    angle: int
    page: int
    is_spaced: bool = True  # from what was drawn before it
    is_mark: bool = False  # it is, or starts with, a number or star that may mark a note


def characters_of(text_page: Any) -> str:
    """Each at PDFium's own index, which its functions for whole texts do not keep."""
    count = raw.FPDFText_CountChars(text_page)
    codes = (raw.FPDFText_GetUnicode(text_page, index) for index in range(count))
    return "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)


def lines_of(text_page: Any, text: str, page: int) -> Iterator[Line]:
    row: list[Line] = []
    for piece in _pieces(text_page, text, page):
        last = row[-1] if row else piece
        if piece.is_mark and _is_raised(piece, last):
            if not TAKES_A_NOTE.search(last.text):
                row.append(piece._replace(is_spaced=True, baseline=last.baseline, size=last.size))
            else:
                row[-1] = last._replace(right=piece.right)
        elif piece.angle == last.angle and is_level(piece, last):
            row.append(piece)
        else:
            yield from _cells(row)
            row = [piece]
    yield from _cells(row)


def is_level(one: Line, other: Line) -> bool:
    return abs(one.baseline - other.baseline) < 0.6 * max(one.size, other.size)


def _is_raised(piece: Line, base: Line) -> bool:
    rise, gap = piece.baseline - base.baseline, piece.left - base.right
    is_small = piece.size < 0.9 * base.size
    return is_small and 0.15 * base.size < rise < 0.8 * base.size and abs(gap) < 0.5 * base.size


def _spans(text_page: Any, text: str) -> Iterator[tuple[int, int, bool]]:
    """Of each word and number. A number is two where its digits change in size."""
    for piece in _PIECE.finditer(text):
        if not piece["mark"]:
            yield *piece.span(), False
            continue
        for _, run in groupby(range(*piece.span()), partial(raw.FPDFText_GetFontSize, text_page)):
            indices = list(run)
            yield indices[0], indices[-1] + 1, True


def _pieces(text_page: Any, text: str, page: int) -> Iterator[Line]:
    """Only words and numbers are measured, since a call for each character would be slow."""
    x, y, box, matrix = c_double(), c_double(), raw.FS_RECTF(), raw.FS_MATRIX()
    text = UNKNOWN.sub(" ", text)
    for first, stop, is_mark in _spans(text_page, text):
        raw.FPDFText_GetMatrix(text_page, first, matrix)
        raw.FPDFText_GetCharOrigin(text_page, first, x, y)
        raw.FPDFText_GetLooseCharBox(text_page, stop - 1, box)
        size = abs(raw.FPDFText_GetFontSize(text_page, first)) * math.hypot(matrix.c, matrix.d)
        if not math.isfinite(size + matrix.a + matrix.b + x.value + y.value):
            continue
        angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15) * 15 % 360
        cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        start = x.value * cos + y.value * sin
        ends = box.left * cos + box.bottom * sin, box.right * cos + box.top * sin
        spelled = text[first:stop].translate(_SPELLED).encode("utf-16-le", "surrogatepass")
        yield Line(
            spelled.decode("utf-16-le", "replace"),
            min(start, *ends),
            max(start, *ends),
            y.value * cos - x.value * sin,
            round(size, 1) or 1,
            angle,
            page,
            is_spaced=text[first - 1 : first].isspace(),
            is_mark=is_mark,
        )


def _cells(row: list[Line]) -> Iterator[Line]:
    """A wide gap parts two cells. In a justified line, all gaps are wide alike."""
    gaps = [max(b.left - a.right, a.left - b.right) for a, b in pairwise(row)]
    usual = min((gap for gap, own in zip(gaps, row[1:], strict=True) if own.is_spaced), default=0)
    first = 0
    for index, gap in enumerate(gaps, 1):
        size = row[index].size
        if gap > 3 * size or (gap > 1.4 * size and gap > 2.5 * usual):
            cell = _joined(row[first:index])
            if first or not ITEM.fullmatch(cell.text):
                yield cell
                first = index
    if row:
        yield _joined(row[first:])


def _joined(pieces: list[Line]) -> Line:
    sizes = Counter[float]()
    for piece in pieces:
        sizes[piece.size] += len(piece.text)
    usual = next(own for own in pieces if own.size == max(sizes, key=sizes.__getitem__))
    head, *rest = pieces
    is_note = bool(rest) and head.is_mark and (head.size < 0.9 * usual.size or _is_glued(rest[0]))
    said = "".join(" " * own.is_spaced + own.text for own in rest)
    return usual._replace(
        text=said.lstrip() if is_note else head.text + said,
        left=min(own.left for own in pieces),
        right=max(own.right for own in pieces),
        is_mark=is_note,
    )


def _is_glued(piece: Line) -> bool:
    return (
        not piece.is_spaced
        and len(piece.text) > 1
        and piece.text.istitle()
        and piece.text[0].isalpha()
    )
