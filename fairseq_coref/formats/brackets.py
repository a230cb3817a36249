"""Texts with their mentions in brackets, as people write them: `[Ana]1 lost [[her]1 keys]`."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import MAX_FILE_BYTES, bare_lines, read_lines
from fairseq_coref.core.tags import without_repeats
from fairseq_coref.formats import corpus_columns, standoff
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.formats.text_file import Input, Inputs, TextFile
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.language import language_code
from fairseq_coref.text.raw import TextSplitter, splitter_of

_LANGUAGE = re.compile(r"#[ \t]*language[ \t]*[=:][ \t]*(\S+)\s*", re.IGNORECASE)
_START = re.compile(rf"({_LANGUAGE.pattern})?## ", re.IGNORECASE)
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
        """In the words and sentences that raw text gets."""
        return with_spans(take_in(self.name, self.text, splitter), self.spans)


def with_spans(document: Document, spans: Sequence[Span]) -> Document:
    """A mention takes each word it touches."""
    starts, ends = zip(*document.offsets, strict=True)
    entities = defaultdict(list)
    for number, (start, end, entity) in enumerate(spans):
        mention = Mention(bisect_right(ends, start), bisect_left(starts, end) - 1)
        entities[entity or number].append(mention)
    return document.with_entities(without_repeats(entities.values())[0])


def read_bracketed(path: Path) -> Iterator[Bracketed]:
    return (text for _, text in _texts(path, read_lines(path)))


def _texts(path: Path, lines: Sequence[str]) -> Iterator[tuple[range, Bracketed]]:
    headings = [index for index, line in enumerate(lines) if line.startswith("## ")]
    before = lines[: min(headings, default=None)]
    if any(line.strip() and not _LANGUAGE.fullmatch(line) for line in before):
        raise InputError(f"{path}:1: a text starts with a line such as '## its-name'.")
    for first, stop in pairwise([*headings, len(lines)]):
        name, marked = lines[first][3:].strip(), "\n".join(lines[first + 1 : stop])
        yield range(first, stop), parse(name, marked, path, first + 2)


def is_corpus(file: TextFile) -> bool:
    """Only where a corpus is asked for: to `resolve`, such a file is raw text."""
    if not file.reading.corpus_only or not _START.match(file.head):
        return False
    heading = re.search(r"^#\s*(begin document|newdoc|sent_id)", file.head, re.MULTILINE)
    return not heading and ("[" in file.head or not corpus_columns.are_columns(file.head))


def read_brackets(file: TextFile) -> Inputs:
    lines = list(bare_lines(file.lines_within(MAX_FILE_BYTES)))
    corpus = file.as_corpus(lines, "brackets")
    texts = list(_texts(file.path, lines))
    # Detected once, as each text alone may be too short to tell.
    splitter = splitter_of(_declared_language(corpus) or file.reading.language)
    language = splitter.for_text("\n".join(own.text for _, own in texts)).language
    for place, (name, text, spans) in texts:
        ends = [end.start() for end in re.finditer("\n", text)]
        marks = [
            standoff.Mark(((a, b),), entity or n, None, place.start + 1 + bisect_left(ends, a))
            for n, (a, b, entity) in enumerate(spans)
        ]
        empty = corpus.document(name, place, ())
        document = standoff.in_words(empty, file.reading.marked(text), language, marks)
        cut = standoff.cut_at(document, marks)
        yield Input(cut.key, standoff.annotated(corpus, cut, marks))


def _declared_language(file: CorpusFile) -> str | None:
    index, line = next((index, line) for index, line in enumerate(file.lines) if line.strip())
    declared = _LANGUAGE.fullmatch(line)
    try:
        return language_code(declared[1]) if declared else None
    except InputError as error:
        raise file.error(index, str(error)) from None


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
