"""A file that is open for reading as text, and how the user asked for it to be read."""

import io
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TextIO

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import (
    STANDARD_INPUT,
    check_length,
    not_in_encoding,
    opened,
    too_large,
)
from fairseq_coref.core.repeats import Warnings
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.text.given import MAX_CHARACTERS, Text, Tokenized, Written, written
from fairseq_coref.text.language import AUTO, known_language

MAX_ROW_CHARACTERS = 8 * MAX_CHARACTERS
MAX_TEXT_BYTES = 4 * MAX_CHARACTERS + 4  # a character may take four
_HEAD_CHARACTERS = 4000
_UNDECODED = re.compile("[\udc80-\udcff]")
_UTF_16 = re.compile(rb"\xff\xfe|\xfe\xff|\0?(?:[\t-~]\0){4}")
# By extension, or by first bytes.
_NOT_TEXT = {
    "a PDF or Word file, which holds a text and no corpus.": (".pdf .docx", rb"%PDF-\d"),
    "a spreadsheet. Save it as CSV, and give that.": (".xls .xlsx .ods", rb"(?!)"),
    "an archive, or an office document of another kind. Save it as .docx or PDF, and give that.": (
        ".doc .odt .ppt .pptx .rtf .epub .msg",
        rb"PK\x03\x04|\xd0\xcf\x11\xe0|\{\\rtf",
    ),
    "Parquet, which `fairseq-coref distribute` reads.": (".parquet", rb"PAR1\x15"),
    "not a text file. Leave it out.": ("", rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|\x7fELF|BZh\d1AY"),
}


@dataclass(frozen=True)
class Input:
    """Raw text, tokens, or a corpus document with its own tokens."""

    name: str
    content: Text | Document
    fields: dict[str, Any] = field(default_factory=dict)  # of its row
    language: str | None = None  # that its call names

    def own_language(self, default: str) -> str:
        """That of its call, else of its row. Rows also have a `language` such as "js"."""
        if self.language not in (None, AUTO):
            return self.language
        named = self.fields.get("language")
        if isinstance(named, str) and (code := known_language(named.strip())):
            return code
        if named:
            _warn_once("a row's 'language' is not used where it is no code, such as en or eu.")
        return self.language or default


_warn_once = cache(logging.getLogger(__name__).warning)


Inputs = Iterator[Input | InputError]


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    lenient: bool = False
    in_pieces: bool = False  # a plain text file is no document, and may be of any size
    text_field: str = "text"
    markup: str | None = None  # "plain" overrides an extension too
    guess_speakers: bool = True
    corpus_only: bool = False
    language: str = AUTO  # as the user named it
    needs_mentions: bool = False  # so a text with `char_clusters` is a corpus document
    tokenized: bool = False  # a text has a sentence on each line, and spaces between its tokens
    warnings: Warnings = field(default_factory=Warnings, compare=False)

    def marked(self, text: str) -> str | Tokenized:
        """The text of a corpus, which has its mentions by characters."""
        return Tokenized(text, turns=()) if self.tokenized else text

    def written(self, text: str, markup: str | None = None) -> str | Written:
        markup = self.markup or markup
        if self.tokenized:
            return self.marked(text)
        return written(text, None if markup == "plain" else markup, self.guess_speakers)


class TextFile:
    """Bytes that do not decode are kept apart, so that only their own row fails."""

    def __init__(self, path: Path, stream: TextIO, reading: ReadOptions) -> None:
        self.path, self.reading, self._stream = path, reading, stream
        self._start = stream.read(_HEAD_CHARACTERS)
        self._start += stream.readline(_HEAD_CHARACTERS)
        self.head = self._start.lstrip("\ufeff \t\r\n")

    @property
    def name(self) -> str:
        return _spelled(self.path)

    def as_input(self, content: Text, **fields: Any) -> Input:
        return Input(input_name(self.path), content, fields)

    def as_corpus(self, lines: list[str], format: str) -> CorpusFile:
        reading = self.reading
        return CorpusFile(self.path, lines, format, reading.lenient, warnings=reading.warnings)

    def warn(self, cause: str, line: int | None = None) -> None:
        self.reading.warnings.add(f"{self.path}:{line}" if line else self.path, cause)

    def lines(self) -> Iterator[str]:
        """With their ends."""
        start = io.StringIO(self._start, newline="").readlines()
        if start and not start[-1].endswith("\n"):
            start[-1:] = io.StringIO(start[-1] + self._line(), newline="").readlines()
        yield from start
        yield from iter(self._line, "")

    def lines_within(self, limit: int) -> Iterator[str]:
        """Of a file that fails as a whole. Without their ends."""
        check_length(self.path, limit)
        size = 0
        for number, line in enumerate(self.lines()):
            size += len(line)
            if size > limit:
                raise too_large(self.path, limit)
            yield (line if line.isascii() else self.checked(line, number)).rstrip("\r\n")

    def _line(self) -> str:
        line = self._stream.readline(MAX_ROW_CHARACTERS)
        if len(line) == MAX_ROW_CHARACTERS:
            raise InputError(
                f"{self.path}: a line may have {MAX_ROW_CHARACTERS:,} characters. Split it."
            )
        return line

    def unchecked(self, limit: int = MAX_TEXT_BYTES) -> str:
        check_length(self.path, limit)
        text = self._start + self._stream.read(limit)
        if len(text) > limit:
            raise too_large(self.path, limit)
        return text

    def whole(self, limit: int = MAX_TEXT_BYTES) -> str:
        return self.checked(self.unchecked(limit))

    @staticmethod
    def is_decoded(text: str) -> bool:
        return not _UNDECODED.search(text)

    def checked(self, text: str, lines_before: int = 0) -> str:
        undecoded, null = _UNDECODED.search(text), text.find("\0")
        if not undecoded and null < 0:
            return text
        line = lines_before + text.count("\n", 0, undecoded.start() if undecoded else null) + 1
        if null < 0:
            raise not_in_encoding(f"{self.path}:{line}", self.reading.encoding)
        raise InputError(
            f"{self.path}:{line}: not text, as it holds a null byte. If it is UTF-16, name that "
            "with --encoding."
        )


def input_name(path: Path) -> str:
    return "stdin" if path == STANDARD_INPUT else _spelled(path)


def _spelled(path: Path) -> str:
    """A file's name may hold bytes that are no text, and could not be written."""
    return str(path).encode(errors="backslashreplace").decode()


@contextmanager
def open_text(path: Path, reading: ReadOptions) -> Iterator[TextFile]:
    with opened(path) as stream, as_text(path, stream, reading) as file:
        yield file


@contextmanager
def as_text(path: Path, stream: Any, reading: ReadOptions) -> Iterator[TextFile]:
    _check_is_text(path, stream.peek(16), reading.encoding)
    text = io.TextIOWrapper(stream, reading.encoding, "surrogateescape", newline="")
    try:
        yield TextFile(path, text, reading)
    except UnicodeError:
        raise not_in_encoding(str(path), reading.encoding) from None


def _check_is_text(path: Path, start: bytes, encoding: str) -> None:
    for cause, (extensions, magic) in _NOT_TEXT.items():
        if path.suffix.lower() in extensions.split() or re.match(magic, start):
            raise InputError(f"{path}: is {cause}")
    if _UTF_16.match(start) and b"\0" not in "a".encode(encoding):
        raise InputError(f"{path}: looks like UTF-16. Name that with --encoding utf-16.")
