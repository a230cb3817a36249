"""The prose of Markdown, with GitHub's tables, footnotes and task lists."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, NamedTuple

from pyromark import Options, events_with_range

from fairseq_coref.text.markup.asides import is_aside
from fairseq_coref.text.markup.html import CODE_TAGS, UNREAD, VOID, attributes_of, read_html
from fairseq_coref.text.prose import ProseBuilder

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_GFM
)
# The parser's own option would take any text between two rules for front matter.
_FRONT_MATTER = re.compile(
    r"\ufeff?(?:\+\+\+[ \t]*\r?\n.*?\n\+\+\+"
    r"|---[ \t]*\r?\n(?P<yaml>\S.*?)\n(?:---|\.\.\.))[ \t]*(?:\r?\n|$)",
    re.DOTALL,
)
_KEY = re.compile(r"""["']?([\w$@][\w.:/-]{0,99}(?: [\w-]{1,40}){0,2})["']? ?:(?: |$)""")
_INLINE = ("Emphasis", "Strong", "Strikethrough", "Link", "Image")
_TAG = re.compile(r"<(/?)(\w+)")
_PRONOUN = re.compile(r"\b(he|him|his|she|hers?|its?|they|them|theirs?|i|me|my|your?)\b", re.I)


class _Event(NamedTuple):
    kind: str
    element: str  # that starts or ends
    value: Any
    start: int
    end: int


def read_markdown(prose: ProseBuilder, start: int, end: int) -> None:
    read_to = _after_front_matter(prose.source, start, end)
    code: list[_Event] = []  # from an inline <code> on
    for event in _without_asides(prose.source, _events(prose.source, read_to, end)):
        if _is_edge_of_block(event):
            prose.end_paragraph()
            code = []
        if event.start < read_to:
            continue
        tag = _tag_of(event)
        if tag and tag[2].lower() in CODE_TAGS and tag[1] and code:
            text = "".join(own.value for own in code if own.kind == "Text")
            prose.add_code(text, code[0].start, event.end)
            code = []
        elif code or (tag and tag[2].lower() in CODE_TAGS and not tag[1]):
            code.append(event)
        elif event.kind == "Start" and _read_whole(prose, event):
            read_to = event.end
        elif event.kind in ("Text", "Code"):
            (prose.add if event.kind == "Text" else prose.add_code)(*event[2:])
        elif tag and event.value == "<sup>" and prose.source[event.end : event.end + 1].isdigit():
            prose.add(" ", event.start, event.end)
        elif event.kind in ("SoftBreak", "HardBreak") or (tag and tag[2].lower() == "br"):
            prose.add("\n", event.start, event.end)


def _after_front_matter(source: str, start: int, end: int) -> int:
    """Between two rules there may as well be paragraphs, or the turns of a dialogue."""
    front = _FRONT_MATTER.match(source, start, end)
    if front and front["yaml"]:
        lines = front["yaml"].strip().splitlines()
        keys = [_KEY.match(line) for line in lines if line.strip() and line[0] not in " \t#-]}"]
        is_in_paragraphs = "" in lines and all(key and key[1][0].isupper() for key in keys)
        if not keys or not all(keys) or is_in_paragraphs:
            front = None
    return front.end() if front else start + source.startswith("\ufeff", start, end)


def _is_edge_of_block(event: _Event) -> bool:
    return event.kind in ("Start", "End") and event.element not in _INLINE


def _tag_of(event: _Event) -> re.Match[str] | None:
    return _TAG.match(event.value) if event.kind == "InlineHtml" else None


def _without_asides(source: str, events: Iterator[_Event]) -> Iterator[_Event]:
    """Less the inline HTML that is not read, as long as it is closed within its paragraph."""
    name, depth, held = "", 0, list[_Event]()
    for event in events:
        tag = _tag_of(event)
        if held:
            held.append(event)
            depth += (-1 if tag[1] else 1) if tag and tag[2].lower() == name else 0
            if _is_edge_of_block(event) or not depth:
                yield from held if depth else ()
                held = []
        elif tag and not tag[1] and _is_unread(name := tag[2].lower(), event, source):
            depth, held = 1, [event]
        else:
            yield event


def _is_unread(name: str, event: _Event, source: str) -> bool:
    if name in VOID:
        return False
    return name in UNREAD or is_aside(name, attributes_of(event.value), source, event.start)


def _read_whole(prose: ProseBuilder, event: _Event) -> bool:
    """Whether the element that starts is done with, so that its content is to be passed over."""
    _, element, details, start, end = event
    if element == "HtmlBlock":
        read_html(prose, start, end)
    elif element == "Image":
        prose.add(" ", start, end)
    elif element == "Link" and _text_is_address(details):
        prose.add_code(details["id"] or details["dest_url"], start, end)
    else:
        return element == "CodeBlock"
    return True


def _text_is_address(link: dict[str, str]) -> bool:
    """A link such as [its manual] is found by its words, and would break if they changed."""
    by_words = link["link_type"] in ("Shortcut", "Collapsed") and _PRONOUN.search(link["id"])
    return bool(by_words) or link["link_type"] in ("Autolink", "Email")


def _events(source: str, start: int, end: int) -> Iterator[_Event]:
    text = re.sub(r"\r(?!\n)", "\n", source[start:end])  # the parser ends no fence at a bare CR
    # The parser counts bytes of UTF-8.
    later_bytes = [byte.start() for byte in re.finditer(rb"[\x80-\xbf]", text.encode())]
    for event, place in events_with_range(text, options=_OPTIONS):
        kind, value = _named(event)
        element, value = _named(value) if kind in ("Start", "End") else ("", value)
        first, last = (
            start + n - bisect_left(later_bytes, n) for n in (place["start"], place["end"])
        )
        yield _Event(kind, element, value, first, last)


def _named(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))
