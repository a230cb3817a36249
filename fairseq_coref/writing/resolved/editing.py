"""Changes to a source text, which leave its markup whole."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple

from fairseq_coref.core.document import Document

_NOT_LETTERS = re.compile(r"[\s\\\u00ad\u2010-]")
_CODE = re.compile("`[^`]+`")
_MARKDOWN = re.compile(
    r"(?P<code>`[^`|]+`)|(?P<html>[<>]|&(?=#?\w+;))|[\\`*\[\]|~]|(?<![^\W_])_|_(?![^\W_])|^#(?=#* )"
)


class Replacement(NamedTuple):
    start_char: int  # in the text as given
    end_char: int
    text: str


def apply(text: str, replacements: Iterable[Replacement], start: int, end: int) -> str:
    parts = []
    for replacement in replacements:
        parts += [text[start : replacement.start_char], replacement.text]
        start = replacement.end_char
    return "".join([*parts, text[start:end]])


def escaped(text: str, markup: str | None) -> str:
    """A name holds inline code between backticks, as Markdown does and HTML does not."""
    if markup == "html":
        return html.escape(_CODE.sub(lambda code: code[0][1:-1], text), quote=False)
    return _MARKDOWN.sub(_escaped_mark, text) if markup == "markdown" else text


def _escaped_mark(found: re.Match[str]) -> str:
    return found["code"] or (html.escape(found[0]) if found["html"] else f"\\{found[0]}")


def is_unmarked(document: Document, first: int, last: int) -> bool:
    """Whether the source has only these words there, and no tag, code or quoting mark."""
    source = (document.text or "")[document.offsets[first][0] : document.offsets[last][1]]
    words = "".join(word.text for word in document.words[first : last + 1])
    if document.markup and "`" in words:
        return False
    shown = html.unescape(source) if document.markup else source
    return _NOT_LETTERS.sub("", shown) == _NOT_LETTERS.sub("", words)
