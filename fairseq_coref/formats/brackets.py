"""Texts with their mentions in brackets, as people write them: `[Ana]1 lost [[her]1 keys]`."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_lines
from fairseq_coref.core.tags import without_repeats
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import TextSplitter

_PIECE = re.compile(r"\\(?P<escaped>.)|(?P<opens>\[)|\](?P<entity>\d*)|[^\\\[\]]+|\\")


class Span(NamedTuple):
    start_char: int
    end_char: int
    entity: str  # empty for a mention that is alone


class Bracketed(NamedTuple):
    name: str
    text: str  # without the brackets
    spans: tuple[Span, ...]

    def to_document(self, splitter: TextSplitter) -> Document:
        """In the words and sentences that raw text gets. A mention takes each word it touches."""
        document = take_in(self.name, self.text, splitter)
        starts, ends = zip(*document.offsets, strict=True)
        entities = defaultdict(list)
        for number, (start, end, entity) in enumerate(self.spans):
            mention = Mention(bisect_right(ends, start), bisect_left(starts, end) - 1)
            entities[entity or number].append(mention)
        return document.with_entities(without_repeats(entities.values())[0])


def read_bracketed(path: Path) -> Iterator[Bracketed]:
    lines = read_lines(path)
    headings = [index for index, line in enumerate(lines) if line.startswith("## ")]
    if any(line.strip() for line in lines[: min(headings, default=None)]):
        raise InputError(f"{path}:1: a text starts with a line such as '## its-name'.")
    for first, stop in zip(headings, [*headings[1:], len(lines)], strict=False):
        yield parse(lines[first][3:].strip(), "\n".join(lines[first + 1 : stop]), path, first + 2)


def parse(name: str, marked: str, path: Path = Path("text"), first_line: int = 1) -> Bracketed:
    def error(offset: int, cause: str) -> InputError:
        line = first_line + marked.count("\n", 0, offset)
        return InputError(f"{path}:{line}: {cause}. A real bracket takes a backslash.")

    pieces, length, spans, opened = [], 0, [], []
    for piece in _PIECE.finditer(marked.rstrip()):
        if piece["opens"]:
            opened.append((length, piece.start()))
        elif piece["entity"] is None:
            pieces.append(piece["escaped"] or piece[0])
            length += len(pieces[-1])
        elif opened and opened[-1][0] < length:
            spans.append(Span(opened.pop()[0], length, piece["entity"]))
        else:
            raise error(piece.start(), "this bracket closes no mention")
    if opened:
        raise error(opened[0][1], "a mention is opened but never closed")
    if not "".join(pieces).strip():
        raise error(0, f"the text {name!r} is empty")
    return Bracketed(name, "".join(pieces), tuple(spans))
