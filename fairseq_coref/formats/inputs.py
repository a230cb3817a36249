"""The documents of files, folders and standard input, read only as they are needed."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import (
    STANDARD_INPUT,
    bare_lines,
    not_in_encoding,
    opened,
    read_text,
)
from fairseq_coref.core.walking import files_under
from fairseq_coref.formats import document_readers, format_named_by, jsonlines
from fairseq_coref.formats.corpus_file import CorpusFile
from fairseq_coref.text.intake import MAX_CHARACTERS, Text

_RAW_EXTENSIONS = ("txt", "text", "md", "markdown")
_MAX_TEXT_BYTES = 4 * MAX_CHARACTERS + 4
_MAX_ROW_CHARACTERS = 20 * MAX_CHARACTERS
_PIECE_CHARACTERS = 20_000
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass(frozen=True)
class Input:
    """Raw text, tokens, or a corpus document with its own tokens."""

    name: str
    content: Text | Document
    fields: dict[str, Any] = field(default_factory=dict)  # of its jsonlines row


Inputs = Iterator[Input | InputError]


@dataclass(frozen=True)
class InputReader:
    encoding: str = "utf-8"
    lenient: bool = False
    in_pieces: bool = False  # a text file is no document, and may be of any size

    def read(self, files: Iterable[Path]) -> Inputs:
        """Each document or, in its place, why it cannot be read."""
        for path in files:
            try:
                yield from self._read_file(path)
            except InputError as error:
                yield error
            except OSError as error:
                yield InputError(f"{path}: {error.strerror}.")

    def _read_file(self, path: Path) -> Inputs:
        extension = format_named_by(path)
        if extension in _RAW_EXTENSIONS and not self.in_pieces:
            yield from self._read_whole(path, read_text(path, self.encoding, _MAX_TEXT_BYTES), True)
            return
        may_be_raw = extension in ("", *_RAW_EXTENSIONS)
        with opened(path) as stream:
            # Bytes that do not decode are kept apart, so that only their own row fails.
            text = io.TextIOWrapper(stream, self.encoding, "surrogateescape", newline="")
            lines = iter(lambda: text.readline(_MAX_ROW_CHARACTERS), "")
            try:
                head = list(islice(lines, 3))
                if extension == "jsonl" or re.match(r'[\s\ufeff]*\{\s*"', "".join(head)):
                    yield from self._read_rows(path, chain(head, lines))
                elif self.in_pieces and may_be_raw and not _starts_like_a_corpus("".join(head)):
                    yield from self._read_pieces(path, chain(head, lines))
                else:
                    whole = "".join(head) + text.read(_MAX_ROW_CHARACTERS * 10)
                    if text.read(1):
                        raise InputError(f"{path}: larger than the limit of 1 GB. Split it.")
                    yield from self._read_whole(path, whole, may_be_raw)
            except UnicodeError:
                raise not_in_encoding(str(path), self.encoding) from None

    def _read_pieces(self, path: Path, lines: Iterable[str]) -> Inputs:
        """Cut between paragraphs or, where none ends for long, between lines."""
        piece, size, first = [], 0, 0
        for number, line in enumerate(chain(lines, [""]), 1):
            piece.append(line)
            size += len(line)
            if not line or size > _PIECE_CHARACTERS * (10 if line.strip() else 1):
                text = "".join(piece)
                try:
                    self._check_decoded(path, text, first)
                    yield Input(f"{_readable(path)}:{first + 1}", text)
                except InputError as error:
                    yield InputError(f"{error} Lines {first + 1} to {number} are left out.")
                piece, size, first = [], 0, number

    def _check_decoded(self, path: Path, text: str, lines_before: int = 0) -> None:
        if undecoded := _UNDECODED.search(text):
            line = lines_before + text.count("\n", 0, undecoded.start()) + 1
            raise not_in_encoding(f"{path}:{line}", self.encoding)
        if "\0" in text:
            raise not_in_encoding(str(path), f"text in {self.encoding}")

    def _read_whole(self, path: Path, text: str, may_be_raw: bool) -> Inputs:
        self._check_decoded(path, text)
        if may_be_raw and not _starts_like_a_corpus(text):
            yield Input("stdin" if path == STANDARD_INPUT else _readable(path), text)
            return
        lines = list(bare_lines(io.StringIO(text, newline=None)))
        try:
            readers = document_readers(path, lines, self.lenient)
        except InputError as error:
            raise InputError(f"{error} Raw text is read from .txt and .md files.") from None
        for read in readers:
            try:
                document = read()
                yield Input(document.key, document)
            except InputError as error:
                yield error

    def _read_rows(self, path: Path, lines: Iterable[str]) -> Inputs:
        file = CorpusFile(path, [], "jsonl", self.lenient)
        for number, line in enumerate(bare_lines(lines)):
            file.lines, file.lines_before = [line], number
            if len(line) >= _MAX_ROW_CHARACTERS - 1:
                raise file.error(0, f"a row may have {_MAX_ROW_CHARACTERS:,} characters. Split it.")
            try:
                yield from [self._read_row(file)] if line.strip() else []
            except InputError as error:
                yield error

    def _read_row(self, file: CorpusFile) -> Input:
        place = f"{_readable(file.path)}:{file.lines_before + 1}"
        if _UNDECODED.search(file.lines[0]) or "\0" in file.lines[0]:
            raise not_in_encoding(place, self.encoding)
        row = jsonlines.parse_row(file, 0)
        if jsonlines.has_tokens(row) and (row["sentences"] or not row.get("text")):
            document = jsonlines.read_row(file, 0, row)
            return Input(document.key, document, row)
        key = next(
            (row[name] for name in ("doc_key", "id") if row.get(name) not in (None, "")), None
        )
        if not isinstance(row.get("text"), str):
            named = "" if key is None else f"document {key!r}: "
            raise file.error(0, f"{named}expected a string in 'text', or tokens in 'sentences'.")
        return Input(place if key is None else str(key), row["text"], row)


def _starts_like_a_corpus(text: str) -> bool:
    comment = r"#\s*(begin document|newdoc[ \t]*(id\s*=|\r?\n)|(sent_id|global\.\w+)\s*=)"
    header = rf"{comment}|begin document .*\n\S+\t"
    return bool(re.match(rf"[\s\ufeff]*({header})", text))


def _readable(path: Path) -> str:
    """A file's name may hold bytes that are no text, and could not be written."""
    return str(path).encode(errors="backslashreplace").decode()


def input_files(paths: Sequence[Path], out: Path | None) -> list[Path]:
    """Every file to read. The output is never one, even when it lies in an input folder."""
    for path in paths:
        if path != STANDARD_INPUT and not path.exists():
            raise InputError(f"{path}: no such file or folder. For a text itself, use --text.")
    return files_under(paths, out=out)
