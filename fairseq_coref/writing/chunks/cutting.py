"""Cut a source text into spans of a bounded number of words, between paragraphs or sentences."""

import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from itertools import pairwise
from typing import NamedTuple

from fairseq_coref.core.document import Document
from fairseq_coref.text.markup.html import BLOCKS

Span = tuple[int, int]

_TAG_OR_SPACE = re.compile(r"<(/?)(\w*)[^<>]*>|\s+")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_UNSEEN = frozenset("iframe nav noscript script select style svg template".split())
_LONGEST_HEADING = 12  # words


class _Piece(NamedTuple):
    start: int
    end: int
    size: int  # in words between spaces
    is_heading: bool = False


def cut(document: Document, max_words: int) -> Iterator[Span]:
    """They hold all but white space. Only a single sentence or block of code is ever longer."""
    text = document.text or ""
    for group in _groups(list(_pieces(document, max_words)), max_words):
        start, end = group[0].start, group[-1].end
        own = text[start:end]
        yield end - len(own.lstrip()), start + len(own.rstrip())


def _groups(pieces: Sequence[_Piece], max_words: int) -> Iterator[Sequence[_Piece]]:
    first = size = 0
    for index, piece in enumerate(pieces):
        if size and piece.size and size + piece.size > max_words:
            last = pieces[index - 1]  # a heading goes with what follows it
            moves = last.is_heading and size > last.size and last.size + piece.size <= max_words
            yield pieces[first : index - moves]
            first, size = index - moves, last.size * moves
        size += piece.size
    if size:
        yield pieces[first:]


def _pieces(document: Document, max_words: int) -> Iterator[_Piece]:
    """Each paragraph or, of one that is too long, each sentence."""
    text, paragraphs = document.text or "", set(document.paragraph_starts)

    def piece(start: int, end: int) -> _Piece:
        words = shown(text[start:end], document.markup).split()
        is_heading = 0 < len(words) <= _LONGEST_HEADING and words[-1][-1].isalnum()
        return _Piece(start, end, len(words), is_heading)

    cuts: list[list[int]] = [[0]]  # of each paragraph
    for position in document.sentence_starts[1:-1]:
        start, end = document.offsets[position - 1][1], document.offsets[position][0]
        own = _cut_in_gap(text, start, end, document.markup)
        if position not in paragraphs or _is_in_a_row(text[start:end], document.markup):
            cuts[-1].append(own)
            continue
        blank = _BLANK_LINE.search(text, start, own)
        if blank and text[blank.end() : own].strip() and document.markup == "markdown":
            cuts.append([blank.end()])  # a block of code lies between
        cuts.append([own])
    for own_cuts, (end, *_) in zip(cuts, [*cuts[1:], [len(text)]], strict=True):
        whole = piece(own_cuts[0], end)
        if whole.size <= max_words:
            yield whole
        else:
            yield from (piece(*span) for span in pairwise([*own_cuts, end]))


def _is_in_a_row(gap: str, markup: str | None) -> bool:
    """The model reads each cell of a table apart, but a reader needs the row."""
    if markup == "html":
        return bool(re.search(r"(?i)<t[dh]\b", gap)) and "<tr" not in gap.lower()
    return markup == "markdown" and "\n" not in gap


def _cut_in_gap(text: str, start: int, end: int, markup: str | None) -> int:
    """So that closing marks stay with the sentence before, and opening ones go with the next."""
    parts = list(_TAG_OR_SPACE.finditer(text, start, end))
    if markup == "html":
        if opening := [part for part in parts if not part[1] and (part[2] or "").lower() in BLOCKS]:
            return opening[-1].start()
    elif (line_end := text.rfind("\n", start, end)) >= 0:
        return line_end + 1
    return next((part.end() for part in parts if part[0].isspace()), end)


def shown(source: str, markup: str | None) -> str:
    """A piece of HTML is no document, so it gives only its text. Markdown reads as it is."""
    if markup != "html":
        return source
    reader = _TextReader()
    reader.feed(source + "<hr>")  # a last tag flushes the text before it
    return re.sub(r"[^\S\n]*\n\s*\n", "\n\n", "".join(reader.parts)).strip()


class _TextReader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._inside = ""

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._inside = self._inside or (tag if tag in _UNSEEN else "")
        if tag in ("main", "article"):  # these end a <nav> that was never closed
            self._inside = ""
        self.parts.append("\n\n" if tag in BLOCKS else "\n" * (tag == "br"))

    def handle_endtag(self, tag: str) -> None:
        self._inside = "" if tag == self._inside else self._inside
        self.parts.append("\n\n" * (tag in BLOCKS))

    def handle_data(self, data: str) -> None:
        self.parts.append("" if self._inside else data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        return self.parse_bogus_comment(i)  # the parser's own way raises on "<![x"
