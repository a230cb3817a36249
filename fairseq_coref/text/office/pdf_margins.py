"""Find the running heads, running feet and page numbers of a PDF."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from fairseq_coref.text.office.pdf_lines import Line, is_level

Row = list[Line]

_MARGIN, _OUTER_MARGIN = 0.2, 0.11  # of a page's height, at its top and at its foot
_MOST_ROWS = 3
_PAGE_NUMBER = re.compile(r"\W{0,3}(?:page |p\. ?)?(?:\d{1,4}|[ivx]{1,6})\W{0,3}", re.IGNORECASE)
_NUMBER = re.compile(r"\b\d{1,6}\b")


class Page(NamedTuple):
    lines: list[Line]
    foot: float
    top: float


class Margins(NamedTuple):
    running: set[Line]
    stray: set[Line]  # where a running head would be, though they do not recur


def find_margins(pages: Sequence[Page], body_size: float) -> Margins:
    """A running line stands apart from the body. It recurs at one height, or counts the pages."""
    edges = [(page, _outer_rows(page, step)) for page in pages for step in (1, -1)]
    pages_with = defaultdict(set)
    for line in (line for _, rows in edges for row in rows[:-1] for line in row):
        for key in _wording(line), *_counts(line, True), *_counts(line, False):
            pages_with[key].add(line.page)

    def counts_pages(line: Line) -> bool:
        """Beside changing words, such as a chapter's name, it takes more pages to tell."""
        return any(len(pages_with[key]) > 1 for key in _counts(line, True)) or any(
            len(pages_with[key]) > max(2, len(pages) / 10) for key in _counts(line, False)
        )

    def runs(row: Row) -> bool:
        if any(line.is_mark or line.size > 1.3 * body_size for line in row):
            return False
        return any(map(counts_pages, row)) or all(len(pages_with[_wording(n)]) > 1 for n in row)

    found = Margins(set(), set())
    for page, rows in edges:
        count = len(list(takewhile(runs, rows[:-1])))
        if not count and len(rows) > 1 and len(rows[0]) == 1:
            count = (
                bool(_PAGE_NUMBER.fullmatch(rows[0][0].text)) and rows[0][0].size < 1.3 * body_size
            )
        gaps = [_gap(*pair) for pair in pairwise(rows)]
        cut = max((n + 1 for n in range(count) if gaps[n] > 1.5), default=0)
        found.running.update(line for row in rows[:cut] for line in row)
        cut = next((n + 1 for n, gap in enumerate(gaps) if gap > 1.9), 0)
        outer = (line for row in rows[:cut] for line in row if _depth(line, page) < _OUTER_MARGIN)
        found.stray.update(line for line in outer if line.size < 1.3 * body_size)
    return found


def _wording(line: Line) -> tuple[object, ...]:
    return line.text, round(line.baseline)


def _counts(line: Line, with_words: bool) -> Iterator[tuple[object, ...]]:
    """Alike for numbers that go up with the pages. A sentence holds no page number."""
    words = _NUMBER.sub("", line.text) if with_words else None
    for number in () if line.text.endswith(".") else _NUMBER.findall(line.text):
        yield int(number) - line.page, round(line.baseline), words


def _gap(outer: Row, inner: Row) -> float:
    """In sizes of type."""
    return abs(outer[0].baseline - inner[0].baseline) / min(outer[0].size, inner[0].size)


def _depth(line: Line, page: Page) -> float:
    return min(page.top - line.baseline, line.baseline - page.foot) / (page.top - page.foot or 1)


def _outer_rows(page: Page, step: int) -> list[Row]:
    """Those in the margin at the top or, with a `step` of -1, at the foot. Then one row more."""
    rows: list[Row] = []
    middle = (page.top + page.foot) / 2
    for line in sorted(page.lines, key=lambda own: -step * own.baseline):
        if rows and is_level(line, rows[-1][0]):
            rows[-1].append(line)
            continue
        last = rows[-1][0] if rows else None
        is_past = last and (_depth(last, page) > _MARGIN or step * (last.baseline - middle) < 0)
        if is_past or len(rows) > _MOST_ROWS:
            return rows
        rows.append([line])
    return rows
