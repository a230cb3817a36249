"""The text of a PDF, with the page that each stretch of it is on."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from typing import Any

import pypdfium2
from pypdfium2 import raw

from fairseq_coref.core.errors import InputError
from fairseq_coref.text.given import MAX_CHARACTERS
from fairseq_coref.text.office.extracted import Extracted
from fairseq_coref.text.office.pdf_lines import UNKNOWN, Line, characters_of, lines_of
from fairseq_coref.text.office.pdf_margins import Page, find_margins
from fairseq_coref.text.office.pdf_paragraphs import Paragraph, paragraphs_of

_OCR = "Run OCR on it first, as ocrmypdf does."
_A_STAMP = 100  # characters, such as a scanner puts on a page
_BEFORE_BREAK = re.compile(r"([^\W\d_]+)[-\u00ad\u2010]$")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_STAND_ALONE = "self", "well", "non", "half", "cross", "high", "low", "long", "short", "so"


def extract(data: bytes) -> Extracted:
    try:
        pages, scanned = _read_pages(pypdfium2.PdfDocument(data))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            cause = "is locked by a password. Save a copy without it, and give that."
        else:
            cause = "is damaged, or no PDF. Download or export it again."
        raise InputError(cause) from None
    lines = [line for page in pages for line in page.lines]
    if not lines or len(scanned) == len(pages):
        raise InputError(f"has no text, only pictures or blank pages, as a scan has. {_OCR}")
    running, stray = find_margins(pages, _commonest(lines, "size"))
    body = [line for line in lines if line not in running]
    text, places = _written(paragraphs_of(body, stray), _words_of(body))
    listed = ", ".join(map(str, scanned[:5])) + " and others" * (len(scanned) > 5)
    warning = f"{len(scanned)} page(s) are pictures, and are not read: {listed}. {_OCR}"
    return Extracted(text, {"pages": places}, [warning] if scanned else [])


def _read_pages(document: Any) -> tuple[list[Page], list[int]]:
    """With the numbers of those that are scans."""
    pages, scanned, characters, unknown = [], [], 0, 0
    for number, page in enumerate(document, 1):
        with closing(page), closing(page.get_textpage()) as text_page:
            characters += (own := text_page.count_chars())
            if characters > MAX_CHARACTERS:
                raise InputError(f"has more than the limit of {MAX_CHARACTERS:,} characters.")
            scanned += [number] * (own < _A_STAMP and _is_a_picture(page))
            text = characters_of(text_page.raw)
            unknown += len(UNKNOWN.findall(text))
            lines = list(lines_of(text_page.raw, text, number))
            left, foot, right, top = page.get_bbox()
            edges = {90: (-right, -left), 180: (-top, -foot), 270: (left, right)}
            pages.append(Page(lines, *edges.get(_commonest(lines, "angle"), (foot, top))))
    if unknown > 0.2 * characters:
        raise InputError(f"its fonts do not say which letters they draw. {_OCR}")
    return pages, scanned


def _is_a_picture(page: Any) -> bool:
    width, height = page.get_size()
    bounds = (own.get_bounds() for own in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return sum((c - a) * (d - b) for a, b, c, d in bounds) > width * height / 2


def _commonest(lines: Sequence[Line], quality: str) -> Any:
    counts = Counter[float]()
    for line in lines:
        counts[getattr(line, quality)] += len(line.text)
    return max(counts, key=counts.__getitem__, default=0)


def _words_of(lines: Sequence[Line]) -> set[str]:
    """Without the halves of those that a line's end breaks."""
    whole = re.sub(r"(?<!\S)\S+[-\u00ad\u2010]\n\S+", " ", "\n".join(line.text for line in lines))
    return set(_WORD.findall(whole.lower()))


def _written(paragraphs: Iterable[Paragraph], words: set[str]) -> tuple[str, list[dict[str, Any]]]:
    pieces, places, size = [], list[dict[str, Any]](), 0
    for paragraph in paragraphs:
        for line, following in zip(paragraph, [*paragraph[1:], None], strict=True):
            own, gap = (
                _ending(line.text, following.text, words) if following else (line.text, "\n\n")
            )
            if not places or places[-1]["page"] != line.page:
                places.append({"page": line.page, "span": [size, size]})
            places[-1]["span"][1] = size + len(own)
            pieces += [own, gap]
            size += len(own) + len(gap)
    return "".join(pieces[:-1]), places


def _ending(line: str, following: str, words: set[str]) -> tuple[str, str]:
    """A line, less a hyphen that only broke a word, and what parts it from the next."""
    before, after = _BEFORE_BREAK.search(line[-60:]), _WORD.match(following)
    if not before or not after:
        is_unspaced = all(
            unicodedata.east_asian_width(own) in "WF" for own in line[-1] + following[0]
        )
        is_korean = "\uac00" <= line[-1] <= "\ud7a3"
        is_tied = re.search(r"\S[-/\u2013\u2014]$", line[-2:])
        return line, "" if is_tied or (is_unspaced and not is_korean) else " "
    first, rest = before[1].lower(), after[0].lower()
    if line[-1] == "\u00ad" or (first + rest in words and f"{first}-{rest}" not in words):
        return line[:-1], ""
    is_name = after[0][0].isupper() and not (after[0] + before[1]).isupper()
    is_compound = (first in _STAND_ALONE and len(rest) > 4) or (
        {first, rest} <= words and len(first) > 3
    )
    return line if is_name or is_compound or f"{first}-{rest}" in words else line[:-1], ""
