"""The columns of WebAnno TSV 3: chains, or spans and the relations between them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fairseq_coref.formats import standoff
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.formats.standoff import Mark

_LAYER = re.compile(r"#T_(SP|CH|RL)=([^|\s]+)(.*)")
_STACKED = re.compile(r"(?:\\.|[^|\\])+")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[(\d+)\])?")
_LINK = re.compile(r"((?:\\.|[^\\])*?)->(\d+)-(\d+)")
_SOURCE = re.compile(r"(\d+-[\d.]+)(?:\[(\d+)_(\d+)\])?")
_LETTERS = {"\t": "t", "\n": "n", "\r": "r", "\f": "f", "\b": "b"}
_CONTROLS = {letter: control for control, letter in _LETTERS.items()}
# Up to version 3.1, what is not ASCII may be escaped as in Java.
_ESCAPE = re.compile(r"((?:\\u[0-9A-Fa-f]{4})+)|\\([\\\[\]|_;*\"tnrfb\x00-\x1f]|->)")


class Row(NamedTuple):
    id: str  # 1-3 or, for a part of that token, 1-3.1
    start: int
    end: int
    token: str
    cells: Sequence[str]
    line: int


class _Layer(NamedTuple):
    kind: str
    name: str
    features: list[str]
    first: int  # its first cell
    line: int

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]


def escaped_text(text: str) -> str:
    """INCEpTION undoes no other escape in a sentence's text."""
    return re.sub(r"[\\\x00-\n\f-\x1f]", _escape, text)


def escaped_value(value: str) -> str:
    return re.sub(r"[\\\[\]|_;*\t\n\r]|->", _escape, value)


def _escape(match: re.Match[str]) -> str:
    return "\\" + _LETTERS.get(match[0], match[0])


def unescaped(text: str) -> str:
    def plain(escape: re.Match[str]) -> str:
        if escape[1]:
            return bytes.fromhex(escape[1].replace("\\u", "")).decode("utf-16-be", "replace")
        return _CONTROLS.get(escape[2], escape[2])

    return _ESCAPE.sub(plain, text)


def read_marks(file: CorpusFile, rows: Sequence[Row]) -> list[Mark]:
    """Of every chain layer or, with none, of the spans that a coreference relation joins."""
    layers = list(_layers(file))
    width = sum(len(layer.features) for layer in layers)
    for row in rows:
        if len(row.cells) < width or not all(row.cells[:width]):
            raise file.error(row.line, f"the header declares {width} cell(s) after the token.")
    if chains := [layer for layer in layers if layer.kind == "CH"]:
        return [mark for layer in chains for mark in _chains(file, layer, rows)]
    spans = {f"BT_{layer.name}": layer for layer in layers if layer.kind == "SP"}
    for layer in layers:
        base = spans.get(layer.features[-1])
        if layer.kind == "RL" and base and standoff.is_coreference(layer.short_name):
            return _related_spans(file, base, layer, rows)
    if layers:  # INCEpTION leaves out a layer that has no annotation
        names = ", ".join(layer.short_name for layer in layers[:10])
        cause = "no mention is read, as no layer is a chain or a relation named like Coreference"
        file.warn(layers[0].line, f"{cause}. The layers are: {names}.")
    return []


def _layers(file: CorpusFile) -> Iterator[_Layer]:
    first = 0
    for index, line in enumerate(file.lines):
        if declared := _LAYER.match(line):
            features = list(filter(None, declared[3].strip().split("|"))) or [""]
            yield _Layer(declared[1], declared[2], features, first, index)
            first += len(features)


def _values(file: CorpusFile, row: Row, cell: int, form: re.Pattern[str]) -> list[re.Match[str]]:
    """One for each annotation that is stacked on the token."""
    values = []
    for value in [] if row.cells[cell] == "_" else _STACKED.findall(row.cells[cell]):
        if not (match := form.fullmatch(value)):
            raise file.error(row.line, f"{value[:40]!r} is not what the header declares there.")
        values.append(match)
    return values


def _pairs(
    file: CorpusFile, row: Row, first: Sequence[re.Match[str]], second: Sequence[re.Match[str]]
) -> Iterator[tuple[re.Match[str], re.Match[str]]]:
    if len(first) != len(second):
        raise file.error(row.line, "the cells of one layer hold different numbers of values.")
    return zip(first, second, strict=True)


def _extend(marks: dict[str, Mark], key: str, entity: str, label: str, row: Row) -> None:
    start, end = marks[key].pieces[0] if key in marks else (row.start, row.end)
    kind = None if label in ("*", "_", "") else unescaped(label)
    line = marks[key].line if key in marks else row.line
    marks[key] = Mark(((min(start, row.start), max(end, row.end)),), entity, kind, line)


def _chains(file: CorpusFile, layer: _Layer, rows: Sequence[Row]) -> list[Mark]:
    names = "referenceRelation", "referenceType"
    if not set(names) <= set(layer.features):
        raise file.error(layer.line, f"a chain layer has the features {' and '.join(names)}.")
    links, types = (layer.first + layer.features.index(name) for name in names)
    marks: dict[str, Mark] = {}
    for row in rows:
        stacks = _values(file, row, links, _LINK), _values(file, row, types, _NUMBERED)
        for link, kind in _pairs(file, row, *stacks):
            _extend(marks, f"{link[2]}-{link[3]}", f"{layer.name} {link[2]}", kind[1], row)
    return list(marks.values())


def _related_spans(
    file: CorpusFile, spans: _Layer, relations: _Layer, rows: Sequence[Row]
) -> list[Mark]:
    """A span's first feature is its type. One with no number is known by its token."""
    marks: dict[str, Mark] = {}
    on_token: dict[str, str] = {}
    for row in rows:
        for span in _values(file, row, spans.first, _NUMBERED):
            key = span[2] or row.id
            _extend(marks, key, key, span[1], row)
            on_token.setdefault(row.id, key)
    links, unread = [], Counter[str]()
    for row in rows:
        sources = _values(file, row, relations.first + len(relations.features) - 1, _SOURCE)
        labels = _values(file, row, relations.first, _NUMBERED)
        for source, label in _pairs(file, row, sources, labels):
            if standoff.NOT_IDENTITY.search(label[1]):
                unread[f"{label[1][:40]!r} relations"] += 1
                continue
            ends = (source[2], source[1]), (source[3], row.id)
            keys = [n if n and n != "0" else on_token.get(token, token) for n, token in ends]
            links.append((row.line, keys))
    standoff.warn_of_unread(file, unread)
    return standoff.linked(file, marks, links)
