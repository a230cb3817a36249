"""A mail in HTML as the same mail in plain text, with ">" before what it quotes."""

import re
from bisect import bisect_right

from fairseq_coref.text.markup.asides import Attributes
from fairseq_coref.text.markup.html import UNREAD, HtmlReader
from fairseq_coref.text.prose import ProseBuilder

_DEEPEST = 50
_INDENTS_ONLY = re.compile(r"border:\s*none\s*(;(?!.*border-left)|$)")  # as Gmail's button does


def mail_as_plain(html: str) -> str:
    prose = ProseBuilder(html)
    reader = _MailReader(prose, 0, len(html))
    reader.read()
    text, starts, _, _ = prose.finish()
    lines = []
    for line in re.finditer(r"[^\S\n]*(.*)\n?", text):
        words = " ".join(line[1].split())
        depth = reader.depth_at(starts[line.start(1)]) if words else 0
        lines.append(f"{'>' * depth} {words}".lstrip())
        if not words and len(lines) > 1 and lines[-2].startswith(">"):
            lines[-1] = lines[-2].partition(" ")[0]
    plain = re.sub(r"(\n>*)(?:\1)+(?=\n)", r"\1", "\n".join(lines))
    return re.sub(r"\n>+(?=\n[^>]|\n?$)", "\n", plain).strip() + "\n"


class _MailReader(HtmlReader):
    unread = UNREAD - {"pre"} | {"title"}  # mail programs put quoted text in <pre>

    def __init__(self, prose: ProseBuilder, start: int, end: int) -> None:
        super().__init__(prose, start, end)
        self._outer_depths: list[int] = []
        self._places, self._depths = [0], [0]

    def depth_at(self, place: int) -> int:
        return min(_DEEPEST, self._depths[bisect_right(self._places, place) - 1])

    def handle_starttag(self, tag: str, attrs: Attributes) -> None:
        super().handle_starttag(tag, attrs)
        if tag == "blockquote":
            is_quote = not _INDENTS_ONLY.search((dict(attrs).get("style") or "")[:500])
            self._outer_depths.append(self._depths[-1])
            self._go_to(self._depths[-1] + is_quote)

    def handle_endtag(self, tag: str) -> None:
        super().handle_endtag(tag)
        if tag == "blockquote" and self._outer_depths:
            self._go_to(self._outer_depths.pop())

    def _go_to(self, depth: int) -> None:
        self._places.append(self.place())
        self._depths.append(depth)
