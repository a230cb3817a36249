"""Read text files, and write files and folders whole or not at all."""

import gzip
import io
import json
import os
import shutil
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from fairseq_coref.errors import InputError

MAX_FILE_BYTES = 2**30
_GZIP_MAGIC = b"\x1f\x8b"


def read_lines(path: Path, encoding: str = "utf-8") -> list[str]:
    """The lines of a file, gzipped or not, without line ends or byte-order marks."""
    with path.open("rb") as file:
        stream = gzip.open(file) if file.peek(2)[:2] == _GZIP_MAGIC else file  # noqa: SIM115
        try:
            data = stream.read(MAX_FILE_BYTES + 1)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path}: the gzip data is damaged ({error}).") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(
            f"{path}: larger than the limit of 1 GiB. Split it into a folder of files."
        )
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{path}:{line}: not valid {encoding}. Name the file's encoding with --encoding."
        ) from None
    # Joined files carry a mark at each seam, before a comment, a header or a JSON object.
    return [
        line.removesuffix("\n").removeprefix("\ufeff")
        if number == 0 or line.startswith(("\ufeff#", '\ufeff{"', "\ufeffbegin document"))
        else line.removesuffix("\n")
        for number, line in enumerate(io.StringIO(text, newline=None))
    ]


def stream_lines(path: Path) -> Iterator[str]:
    """The lines of a gzipped file that `write_lines` made, of any size."""
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        yield from file


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_text(encoding="utf-8-sig"))
    except ValueError as error:
        raise InputError(f"{path}: damaged, it is not valid JSON ({error}).") from None


def write_json(path: Path, value: Any) -> None:
    write_lines(path, [json.dumps(value, ensure_ascii=False, indent=2)])


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write UTF-8, gzipped if the name ends in .gz."""
    opener: Any = partial(gzip.open, compresslevel=3) if path.suffix.lower() == ".gz" else open
    with whole_file(path) as draft, opener(draft, "wt", encoding="utf-8", newline="\n") as file:
        file.writelines(f"{line}\n" for line in lines)


def check_writable(path: Path) -> None:
    """Refuse an output path now, rather than after the work."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: its folder cannot be written to.")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a draft that takes the name `path` only if the block succeeds."""
    check_writable(path)
    path = path.resolve()
    draft = _beside(path, "draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces `path` only if the block succeeds."""
    path = path.resolve()
    draft, old = _beside(path, "draft"), _beside(path, "old")
    draft.mkdir(parents=True)
    try:
        yield draft
        if path.exists():
            path.rename(old)
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)


def _beside(path: Path, role: str) -> Path:
    return path.with_name(f".{role}-{os.getpid()}-{path.name}")
