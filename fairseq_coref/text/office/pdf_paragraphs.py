"""Lines of a PDF to paragraphs, which go on past the end of a column, a footnote or a figure."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from fairseq_coref.text.office.pdf_lines import ITEM, Line, is_level

Paragraph = list[Line]

_ENDS_SENTENCE = re.compile(r"[.!?:\u3002\uff01\uff1f][\"')\]\u2019\u201d]*$")
_CAPTION = re.compile(r"(?:Fig(?:ure|\.)|Table|Listing) \d[\d.]*[:.]? [A-Z]")
_NEIGHBOURS = 4  # lines on either side, which tell a column's width
_LEAST_PROSE = 25  # characters of a line that is no cell or label
_MOST_BETWEEN = 200  # paragraphs and cells between the halves of a sentence


def paragraphs_of(lines: Sequence[Line], in_margin: set[Line]) -> Iterator[Paragraph]:
    """What interrupts a sentence comes after the paragraph of that sentence."""
    lines = [own for _, page in groupby(lines, lambda n: n.page) for own in _by_column(list(page))]
    layout = _Layout(lines, in_margin)
    blocks: list[Paragraph] = []
    for before, line in zip([None, *lines], lines, strict=False):
        if before and layout.goes_on_below(before, line):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    taken = set()
    for index, block in enumerate(blocks):
        if index in taken:
            continue
        paragraph, sequel = list(block), layout.sequel(blocks, index)
        while sequel is not None and sequel not in taken:
            paragraph += blocks[sequel]
            taken.add(sequel)
            sequel = layout.sequel(blocks, sequel)
        yield paragraph


def _by_column(lines: list[Line]) -> list[Line]:
    """Most programs draw one column after the other, and some draw across them, row by row."""
    pairs = (pair for pair in pairwise(lines) if is_level(*pair) and all(map(_is_prose, pair)))
    gutters = Counter(round(right.left) for left, right in pairs if right.left > left.right)
    edges = sorted(x - 1 for x, rows in gutters.items() if rows >= max(3, len(lines) / 6))

    def column(x: float) -> int:
        return sum(x > edge for edge in edges)

    runs = groupby(lines, lambda line: column(line.left) == column(line.right))
    return [line for _, run in runs for line in sorted(run, key=lambda own: column(own.left))]


def _is_prose(line: Line) -> bool:
    return len(line.text.encode()) >= _LEAST_PROSE


def _are_alike(one: Line, other: Line) -> bool:
    return one.angle == other.angle and abs(one.size - other.size) < 0.08 * one.size


def _is_below(before: Line, line: Line) -> bool:
    overlaps = line.left < before.right and before.left < line.right
    return line.page == before.page and overlaps and line.baseline < before.baseline


def _usual_leadings(lines: Sequence[Line]) -> Mapping[float, float]:
    """For each size of type, the commonest distance between two lines of a sentence."""
    distances: dict[float, Counter[int]] = defaultdict(Counter)
    for before, line in pairwise(lines):
        if _is_below(before, line) and _are_alike(before, line) and line.text[0].islower():
            distances[line.size][round(before.baseline - line.baseline)] += 1
    return {size: own.most_common(1)[0][0] for size, own in distances.items()}


class _Layout:
    def __init__(self, lines: Sequence[Line], in_margin: set[Line]) -> None:
        self._leadings, self._in_margin = _usual_leadings(lines), in_margin
        self._room: dict[Line, float] = {}  # that a line leaves in its column
        for index, line in enumerate(lines):
            near = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
            column = [n for n in near if _is_below(n, line) or _is_below(line, n)]
            rights = (own.right for own in column if own.size <= 1.08 * line.size)
            self._room[line] = max([line.right, *rights]) - line.right

    def goes_on_below(self, before: Line, line: Line) -> bool:
        if not (_is_below(before, line) and _are_alike(before, line)) or _starts_anew(before, line):
            return False
        leading = self._leadings.get(line.size, 1.5 * line.size)
        distance = before.baseline - line.baseline
        if not _ENDS_SENTENCE.search(before.text):
            if line.text[0].islower() or before.text.endswith("-"):
                return distance < max(1.4 * leading, 2.5 * line.size) and self._is_wide(before, 0.5)
            return distance < 1.25 * leading and self._breaks_off(before)
        first_word = (line.right - line.left) * (len(line.text.split()[0]) + 2) / len(line.text)
        is_indented = line.left > before.left + 0.7 * line.size and not ITEM.match(before.text)
        is_full = self._room[before] < first_word and _is_prose(before)
        return distance < 1.2 * leading and is_full and not is_indented

    def _is_wide(self, line: Line, share: float) -> bool:
        return (1 - share) * (line.right - line.left) >= share * self._room[line]

    def _breaks_off(self, line: Line) -> bool:
        """Whether it ends inside a sentence, for want of room."""
        is_open = not _ENDS_SENTENCE.search(line.text) or _ends_in_a_title(line)
        return is_open and (
            line.text.endswith("-") or (_is_prose(line) and self._is_wide(line, 0.75))
        )

    def sequel(self, blocks: Sequence[Paragraph], index: int) -> int | None:
        """The block, in a later column or below a figure, that ends this one's last sentence."""
        last, is_one_line = blocks[index][-1], len(blocks[index]) == 1
        if not self._breaks_off(last) or (is_one_line and last in self._in_margin):
            return None
        is_next = True  # so far, only asides lie between
        for later in range(index + 1, min(len(blocks), index + _MOST_BETWEEN)):
            first = blocks[later][0]
            if first.page > last.page + 1:
                break
            if self._is_aside(blocks[later], last):
                continue
            is_beside = first.left > last.right and first.baseline > last.baseline + last.size
            is_overleaf = first.page > last.page or is_beside
            if _are_alike(last, first) and (_is_prose(first) or _ENDS_SENTENCE.search(first.text)):
                if first.text[0].islower():
                    goes_on = is_overleaf if is_next else not is_one_line
                    return later if goes_on or (is_next and later > index + 1) else None
                return later if is_overleaf and is_next and not ITEM.match(first.text) else None
            is_next = False  # a heading, or a cell
        return None

    def _is_aside(self, block: Paragraph, body: Line) -> bool:
        first = block[0]
        is_stray = len(block) == 1 and first in self._in_margin and not _is_of_a_sentence(first)
        is_other = first.angle != body.angle or first.size <= 0.92 * body.size
        return is_stray or is_other or first.is_mark or bool(_CAPTION.match(first.text))


def _is_of_a_sentence(line: Line) -> bool:
    return line.text[0].islower() or line.text.endswith((".", "?", "!"))


def _ends_in_a_title(line: Line) -> bool:
    return bool(re.search(r"\b(?:Mrs?|Ms|Dr|Prof|St)\.$", line.text))


def _starts_anew(before: Line, line: Line) -> bool:
    """A number or dash after a lower-case word is only where a line happened to break."""
    is_item = ITEM.match(line.text) and (
        not line.text[0].isascii() or ITEM.match(before.text) or not before.text[-1].isalnum()
    )
    return bool(is_item) or line.is_mark
