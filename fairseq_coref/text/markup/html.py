"""The prose of HTML."""

import re
from html import unescape
from html.parser import HTMLParser

from fairseq_coref.text.prose import ProseBuilder

CODE_TAGS = frozenset("code kbd samp tt var".split())
_UNREAD = frozenset(
    "iframe math nav noscript pre script select style svg template textarea".split()
)
BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html label "
    "legend li main menu nav ol p pre section summary table tbody td tfoot th thead title "
    "tr ul".split()
)
_ENDS = {"nav": ("main", "article")}
_REFERENCE = re.compile(r"&#?\w{1,32};?")
_AS_SPACES = str.maketrans("\r\n\f", "   ")


def read_html(prose: ProseBuilder, start: int, end: int) -> None:
    reader = _Reader(prose, start, end)
    # A last tag flushes the text before it. `close` takes quadratic time on unfinished tags.
    reader.feed(prose.source[start:end] + "<hr>")


class _Reader(HTMLParser):
    def __init__(self, prose: ProseBuilder, start: int, end: int) -> None:
        super().__init__()
        self._prose, self._end = prose, end
        self._lines = [
            start,
            *(n.end() for n in re.compile("\n").finditer(prose.source, start, end)),
        ]
        self._inside = ""  # the element whose content is not prose
        self._depth = 0
        self._code_start = 0
        self._code: list[str] = []

    def _place(self) -> int:
        line, column = self.getpos()
        return min(self._end, self._lines[line - 1] + column)

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in (BLOCKS if self._inside in CODE_TAGS else _ENDS.get(self._inside, ())):
            self._leave(self._place())  # it was never closed
        if self._inside:
            self._depth += tag == self._inside
            return
        if tag in BLOCKS:
            self._prose.end_paragraph()
        elif tag in ("br", "img"):
            self._prose.add("\n" if tag == "br" else " ", self._place(), self._place())
        if tag in _UNREAD or tag in CODE_TAGS:
            self._inside, self._depth, self._code_start = tag, 1, self._place()

    def handle_endtag(self, tag: str) -> None:
        self._depth -= tag == self._inside
        if self._inside and not self._depth:
            self._leave(self._prose.source.find(">", self._place(), self._end) + 1 or self._end)
        elif self._inside in CODE_TAGS and tag in BLOCKS:
            self._leave(self._place())
        if tag in BLOCKS and not self._inside:
            self._prose.end_paragraph()

    def _leave(self, end: int) -> None:
        self._prose.add_code("".join(self._code), self._code_start, end)
        self._inside, self._code = "", []

    def handle_data(self, data: str) -> None:
        if self._inside:
            self._code += [data] if self._inside in CODE_TAGS else []
            return
        # The parser gives text already decoded, which has lost its length.
        source, start = self._prose.source, self._place()
        tag = (
            start + len(data)
            if source.startswith("<", start)
            else source.find("<", start, self._end)
        )
        end = self._end if tag < 0 else min(tag, self._end)
        for reference in _REFERENCE.finditer(source, start, end):
            self._prose.add(
                source[start : reference.start()].translate(_AS_SPACES), start, reference.start()
            )
            self._prose.add(unescape(reference[0]), *reference.span())
            start = reference.end()
        self._prose.add(source[start:end].translate(_AS_SPACES), start, end)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """As a browser does. The parser's own way raises an AssertionError on "<![x"."""
        return self.parse_bogus_comment(i)
