"""Cut a text into what a page shows as lines and paragraphs: as typed, unless surely wrapped."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import regex

LONGEST = 3000  # characters, since a browser lays out a block whole
_NARROWEST_WRAP = 36  # columns
_SURE_BREAKS = 10  # from which a whole text counts as wrapped
_ENDS = "\r\n\x0b\f\x85\u2028\u2029"
_LINE = re.compile(rf"(?<![^{_ENDS}])[^\S{_ENDS}]*+\S[^{_ENDS}]*")
_OPENER = regex.compile(
    r"""\s*(?: (?:[-*+\u2022\u25e6\u25aa]|\#+|\(?(?:\d{1,3}(?:\.\d+)*|\p{L})[.)]|\d+(?:\.\d+)+)\s
    | [\[(]?\d[\d-]*[ T]?\d*:\d\d  # a time
    | (?P<label>\p{L}[\w.'-]*(?:\ [\p{Lu}\d(][\w.')-]*){0,3}:\s)  # a speaker, or a field
    | [<>|] )""",
    regex.VERBOSE,
)
_CODE_OR_TABLE = re.compile(r"[{}=|\\]|\w\([\w\"')]|\S(?:\t| {4})[ \t]*\S|^\s*(?:```|//|#)")
_ENDS_CLAUSE = regex.compile(r"[\p{Terminal_Punctuation}…—-][\p{P}\s]{0,4}$")
_SMALL_WORD = regex.compile(r"\s*[\p{Ll}\p{Lo}](?!\S{0,80}[@/.:]\w)")  # and no address
_INNER_STOP = regex.compile(r"\p{Ll}{3}[.!?]\S? +\p{Lu}")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}][\p{L}\p{M}]*")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}[\p{L}\p{M}]*")


class Block(NamedTuple):
    start: int  # with its indent
    end: int
    opens_paragraph: bool
    flows: bool  # its line breaks are only where a margin fell
    indent: int  # columns
    direction: str


class _Line(NamedTuple):
    start: int
    text: str
    opens_paragraph: bool

    @property
    def indent(self) -> int:
        return len(self.text[: -len(self.text.lstrip())].expandtabs(4))


def blocks_of(text: str) -> Iterator[Block]:
    """Only white space lies between them."""
    for run in _runs(list(_lines(text))):
        line, last, flows = run[0], run[-1], len(run) > 1
        for start, end in _pieces(text, line.start, last.start + len(last.text)):
            is_cut = start > line.start
            opens, indent = is_cut or line.opens_paragraph, 0 if is_cut else line.indent
            yield Block(start, end, opens, flows, indent, _direction(text[start:end]))


def _lines(text: str) -> Iterator[_Line]:
    end = 0
    for line in _LINE.finditer(text):
        gap = text[end : line.start()]
        yield _Line(line.start(), line[0].rstrip(), gap not in ("\r\n", *"\r\n\x0b\x85\u2028"))
        end = line.end()


def _runs(lines: Sequence[_Line]) -> Iterator[Sequence[_Line]]:
    """Single lines, and those that are one piece of prose.

    The lines of a list or a signature may be of like length too. But they do not both break off
    inside a sentence and end as sentences do.
    """
    width = _wrap_width(lines)
    firsts = [n for n, line in enumerate(lines) if not (n and _wraps(lines[n - 1], line, width))]
    runs = [lines[first:following] for first, following in pairwise([*firsts, len(lines)])]
    prose = [len(run) > 1 and _has_sentences(run) for run in runs]
    breaks = [is_prose and _sure_breaks(run) for run, is_prose in zip(runs, prose, strict=True)]
    is_wrapped = sum(breaks) >= _SURE_BREAKS
    for run, is_prose, sure in zip(runs, prose, breaks, strict=True):
        yield from [run] if sure or (is_prose and is_wrapped) else ([line] for line in run)


def _has_sentences(run: Sequence[_Line]) -> bool:
    """A page may end inside a paragraph, so stops along the way count too."""
    inner_stops = sum(len(_INNER_STOP.findall(line.text)) for line in run)
    return inner_stops > 1 or bool(_ENDS_CLAUSE.search(run[-1].text[-5:]))


def _sure_breaks(run: Sequence[_Line]) -> int:
    """How many lines break off inside a sentence. An item of a list may end in a comma too."""
    return sum(
        line.text[-1].isalnum() or line.text[-1] == "-" or bool(_INNER_STOP.search(line.text))
        for line, following in pairwise(run)
        if _SMALL_WORD.match(following.text)
    )


def _may_run_on(line: _Line, following: _Line) -> bool:
    if following.opens_paragraph or len(line.text) < _NARROWEST_WRAP * 0.7:
        return False
    opened, opens = _OPENER.match(line.text), _OPENER.match(following.text)
    if opens and opens["label"] and not opened and line.text[-1].islower():
        opens = None  # a colon in a sentence
    is_indented = following.indent > line.indent and not opened
    is_code = _CODE_OR_TABLE.search(line.text) or _CODE_OR_TABLE.search(following.text)
    return not (is_indented or is_code or opens)


def _wrap_width(lines: Sequence[_Line]) -> float:
    """How long the lines are that break off inside a sentence, or 0 if none does."""
    lengths = [
        len(line.text)
        for line, following in pairwise(lines)
        if len(line.text) >= _NARROWEST_WRAP
        and (line.text[-1].isalnum() or line.text[-1] in ",;:-")
        and (line.text[-1].islower() or not following.text.lstrip()[0].isupper())
        and _may_run_on(line, following)
    ]
    return median(lengths) if lengths else 0


def _wraps(line: _Line, following: _Line, width: float) -> bool:
    """Whether the line is as full as the others, so that the next word had no room on it."""
    with_next_word = len(line.text) + 1 + len(following.text.split(None, 1)[0])
    is_full = 0.9 * width <= with_next_word and len(line.text) <= 1.3 * width
    return is_full and _may_run_on(line, following)


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A long stretch is cut after a sentence, else after a word, else anywhere."""
    while end - start > LONGEST:
        window = start + LONGEST // 2, start + LONGEST
        gaps = (re.compile(g).search(text, *window) for g in (r"(?<=[.!?]) (?=\w)", r"\s+", ""))
        gap = next(filter(None, gaps))
        yield start, gap.start()
        start = gap.end()
    yield start, end


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and bool(_RIGHT_TO_LEFT.search(text))


def directions_in(text: str) -> str | None:
    """Of its letters: "ltr", "rtl", both of those, or None if it has none."""
    patterns = {"ltr": _LEFT_TO_RIGHT, "rtl": _RIGHT_TO_LEFT}
    return " ".join(name for name, letters in patterns.items() if letters.search(text)) or None


def _direction(text: str) -> str:
    """That of most words. A browser's own guess goes by the first letter alone."""
    backwards = 0 if text.isascii() else len(_RIGHT_TO_LEFT.findall(text))
    return "rtl" if backwards and backwards >= len(_LEFT_TO_RIGHT.findall(text)) else "ltr"
