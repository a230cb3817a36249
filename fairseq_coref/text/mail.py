"""The prose of a mail, without its quoting marks, and who wrote each part of it."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import regex

from fairseq_coref.text.given import Turn
from fairseq_coref.text.prose import Prose, ProseBuilder

_LINE = re.compile(r"\ufeff?((?: {0,3}>)*)([^\r\n]*(?:\r\n?|\n|$))")
_FIELD = re.compile(r"[ \t]?([A-Za-z][\w-]{0,60}):[ \t]")
_MAY_BE_MAIL = re.compile(r"(?:^\ufeff?|\r)(?: {0,3}>|From:)", re.MULTILINE | re.IGNORECASE)
_TECHNICAL = re.compile(r"received|references|importance|\w+-[\w-]+", re.IGNORECASE)
_ADDRESS = re.compile(r"[ \t]?[<\[]\s*(?:mailto:)?[^\s<>\[\]@]{1,64}@[^\s<>\[\]]{1,255}[>\]]")
_WROTE = re.compile(r"(?<=\s)(wrote|writes):\s*$")
_LAST_NAME = regex.compile(
    r"(?:.*(?:\d|\d,|\b[AP]M\b|\bUTC\b|,(?![^\"]*\"\s*$)))?(.*)", regex.DOTALL
)
_MAX_ATTRIBUTION = 300


class _Line(NamedTuple):
    depth: int
    start: int  # after its quoting marks
    text: str


class _Part(NamedTuple):
    lines: list[_Line]
    kind: str = "body"  # or "headers", or "attribution"


def may_be_mail(text: str) -> bool:
    return bool(_MAY_BE_MAIL.search(text))


def read_mail(text: str) -> tuple[Prose, list[Turn]]:
    """A turn starts at the headers, or at the "... wrote:", that name its writer."""
    prose, turns = ProseBuilder(text), list[Turn]()
    writers: dict[int, str] = {}  # by depth of quoting
    lines = [_Line(own[1].count(">"), own.start(2), own[2]) for own in _LINE.finditer(text)]
    parts = [part for _, run in groupby(lines, lambda own: own.depth) for part in _parts(list(run))]
    for number, (own, kind) in enumerate(parts):
        depth, start, end = own[0].depth, own[0].start, own[-1].start + len(own[-1].text)
        if kind == "attribution" and number + 1 < len(parts):
            depth = max(depth, parts[number + 1].lines[0].depth)
        if kind != "body":
            writers = {d: name for d, name in writers.items() if d < depth}
            writers[depth] = _writer(own, kind)
        if writer := writers.get(depth):
            goes_on = kind == "body" and number and turns and turns[-1].speaker == writer
            is_next = goes_on and turns[-1].end_char > parts[number - 1].lines[0].start
            turns.append(Turn(turns.pop().start_char if is_next else start, end, writer))
        _add(prose, own, kind)
    finished = prose.finish()
    return finished, list(map(finished.turn_within, turns))


def _parts(lines: list[_Line]) -> Iterator[_Part]:
    """Of lines that are quoted equally deep."""
    body: list[_Line] = []
    index = 0
    while index < len(lines):
        line, fields = lines[index], _fields_from(lines, index)
        names = {field[1].lower() for own in fields if (field := _FIELD.match(own.text))}
        if "from" in names and (names & {"subject", "cc"} or any("@" in f.text for f in fields)):
            part = _Part(fields, "headers")
        elif len(line.text) < _MAX_ATTRIBUTION and _WROTE.search(" " + line.text):
            is_wrapped = body and re.match(r"\s?On .{0,200}\d.{0,200}[^.?!\s]\s*$", body[-1].text)
            part = _Part([body.pop(), line] if is_wrapped else [line], "attribution")
        else:
            body += fields or [line]
            index += len(fields) or 1
            continue
        yield from _unless_blank(body)
        yield part
        body, index = [], index + (len(fields) if part.kind == "headers" else 1)
    yield from _unless_blank(body)


def _unless_blank(lines: list[_Line]) -> list[_Part]:
    return [_Part(lines)] if any(line.text.strip() for line in lines) else []


def _fields_from(lines: list[_Line], index: int) -> list[_Line]:
    """The run of "Name: value" lines that starts there, with their indented sequels."""
    end = index
    while end < len(lines) and (
        _FIELD.match(lines[end].text) or (end > index and _is_sequel(lines[end]))
    ):
        end += 1
    return lines[index:end]


def _is_sequel(line: _Line) -> bool:
    return bool(re.match(r" ?\t|  +\S" if line.depth else r"[ \t]+\S", line.text))


def _writer(lines: list[_Line], kind: str) -> str:
    """A name, else an address. Nothing for "She wrote:", which is no attribution of a mail."""
    if kind == "headers":
        fields = (line.text.strip().partition(":") for line in lines)
        given = next(value for name, _, value in fields if name.lower() == "from")
    else:
        given = _WROTE.sub("", " " + "".join(line.text for line in lines))
    name = _ADDRESS.sub("", given)
    if kind != "headers":
        is_dated = name.lstrip().startswith("On ") and re.search(r"\d", name)
        name = _LAST_NAME.match(name)[1] if is_dated else name if "@" in given else ""
    address = _ADDRESS.search(given)
    return " ".join(
        (name.strip(" \t\r\n\"'") or (address[0] if address else "")).strip(" <>[]").split()
    )


def _add(prose: ProseBuilder, lines: list[_Line], kind: str) -> None:
    is_read = True
    for _, start, text in lines:
        if kind == "headers" and (field := _FIELD.match(text)):
            is_read = not _TECHNICAL.fullmatch(field[1])
            prose.end_paragraph()
        if not is_read:
            continue
        done = 0
        for address in _ADDRESS.finditer(text) if kind != "body" else ():
            prose.copy(start + done, start + address.start())  # or it would be part of the name
            done = address.end()
        prose.copy(start + done, start + len(text))
    prose.end_paragraph()
