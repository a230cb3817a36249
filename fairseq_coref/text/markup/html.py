"""The prose of HTML."""

import re
from collections import Counter
from html import unescape
from html.parser import HTMLParser

from fairseq_coref.text.markup.asides import Attributes, is_aside
from fairseq_coref.text.prose import ProseBuilder

CODE_TAGS = frozenset("code kbd samp tt var".split())
UNREAD = frozenset(
    "datalist iframe math nav noscript pre script select style svg template textarea".split()
)
BLOCKS = frozenset(
    "address article aside blockquote body button caption center dd details dialog div dl dt "
    "fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html label "
    "legend li main menu nav ol p pre section summary table tbody td tfoot th thead title "
    "tr ul".split()
)
VOID = frozenset("area base br col embed hr img input link meta source track wbr".split())
# The tags that end an element which was not closed, unless a list or table inside it is open.
_ENDS = {
    "nav": {"main", "article"},
    "p": BLOCKS - {"button", "label"},
    "li": {"li"},
    "tr": {"tr"},
    **{tag: {"td", "th", "tr"} for tag in ("td", "th")},
    **{tag: {"dd", "dt"} for tag in ("dd", "dt")},
    **{tag: {"rb", "rp", "rt"} for tag in ("rp", "rt")},
    **dict.fromkeys(CODE_TAGS, BLOCKS),
}
_NESTS = "ul", "ol", "dl", "table"
_REFERENCE = re.compile(r"&#?\w{1,32};?")
_AS_SPACES = str.maketrans("\r\n\f", "   ")


def read_html(prose: ProseBuilder, start: int, end: int) -> None:
    HtmlReader(prose, start, end).read()


class HtmlReader(HTMLParser):
    unread = UNREAD

    def __init__(self, prose: ProseBuilder, start: int, end: int) -> None:
        super().__init__()
        self._prose, self._start, self._end = prose, start, end
        self._lines = [
            start,
            *(n.end() for n in re.compile("\n").finditer(prose.source, start, end)),
        ]
        self._open: Counter[str] = Counter()
        self._inside = ""  # the element whose content is not prose
        self._open_inside: Counter[str] = Counter()
        self._code_start = 0
        self._code: list[str] | None = None

    def read(self) -> None:
        # A last tag flushes the text before it. `close` takes quadratic time on unfinished tags.
        self.feed(self._prose.source[self._start : self._end] + "<hr>")

    def place(self) -> int:
        line, column = self.getpos()
        return min(self._end, self._lines[line - 1] + column)

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        if tag in _ENDS.get(self._inside, ()) and not any(self._open_inside[n] for n in _NESTS):
            self._leave(self.place())  # it was never closed
        if self._inside:
            self._open_inside[tag] += 1
            return
        place = self.place()
        is_apart = is_aside(tag, attrs, self._prose.source, place)
        if tag in BLOCKS and not is_apart:
            self._prose.end_paragraph()
        elif tag in ("br", "img") and not is_apart:
            self._prose.add("\n" if tag == "br" else " ", place, place)
        elif tag == "sup" and not is_apart and self._starts_number(place):
            self._prose.add(" ", place, place)  # 10 to the 3rd is not 103
        if tag in VOID:
            return
        if is_apart or tag in self.unread or tag in CODE_TAGS:
            self._inside, self._open_inside, self._code_start = tag, Counter([tag]), place
            self._code = [] if tag in CODE_TAGS and not is_apart else None
        else:
            self._open[tag] += 1

    def _starts_number(self, place: int) -> bool:
        after = place + len(self.get_starttag_text() or "")
        return self._prose.source[after : after + 1].isdigit()

    def handle_endtag(self, tag: str) -> None:
        if self._inside and self._open_inside[tag]:
            self._open_inside[tag] -= 1
            if self._open_inside[self._inside]:
                return
            self._leave(self._prose.source.find(">", self.place(), self._end) + 1 or self._end)
            if tag not in self.unread:
                return
        else:
            ends_outer = self._open[tag] or (self._inside in CODE_TAGS and tag in BLOCKS)
            if self._inside and ends_outer:
                self._leave(self.place())
            self._open[tag] -= self._open[tag] > 0
        if tag in BLOCKS and not self._inside:
            self._prose.end_paragraph()

    def _leave(self, end: int) -> None:
        """Code, a formula or a picture parts the words around it. An aside does not."""
        if self._code is not None or self._inside in self.unread:
            self._prose.add_code("".join(self._code or ()), self._code_start, end)
        self._inside, self._code = "", None

    def handle_data(self, data: str) -> None:
        if self._inside:
            if self._code is not None:
                self._code.append(data)
            return
        # The parser gives text already decoded, which has lost its length.
        source, start = self._prose.source, self.place()
        tag = (
            start + len(data)
            if source.startswith("<", start)
            else source.find("<", start, self._end)
        )
        end = self._end if tag < 0 else min(tag, self._end)
        for reference in _REFERENCE.finditer(source, start, end):
            self._add(start, reference.start())
            self._prose.add(unescape(reference[0]), *reference.span())
            start = reference.end()
        self._add(start, end)

    def _add(self, start: int, end: int) -> None:
        text = self._prose.source[start:end]
        self._prose.add(text if self._open["pre"] else text.translate(_AS_SPACES), start, end)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """As a browser does. The parser's own way raises an AssertionError on "<![x"."""
        return self.parse_bogus_comment(i)


def attributes_of(start_tag: str) -> Attributes:
    found: Attributes = []
    parser = HTMLParser()
    parser.handle_starttag = lambda _, attrs: found.extend(attrs)  # type: ignore[method-assign,assignment]
    parser.feed(start_tag)
    return found
