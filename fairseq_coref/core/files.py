"""Read text files, and write files and folders whole or not at all."""

import gzip
import io
import json
import os
import shutil
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, cast

from fairseq_coref.core.errors import InputError, reported_as_full

MAX_FILE_BYTES = 2**30
STANDARD_INPUT = Path("-")
_NAME_IT = "Name the file's encoding with --encoding."
_GZIP_MAGIC = b"\x1f\x8b"


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """The bytes of a file, gzipped or not. `-` is standard input."""
    with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else path.open("rb") as file:
        stream: Any = file
        try:
            yield (
                cast(BinaryIO, gzip.GzipFile(fileobj=stream))
                if stream.peek(2)[:2] == _GZIP_MAGIC
                else stream
            )
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(f"{path}: the gzip data is damaged ({error}).") from None


def check_length(path: Path, max_bytes: int) -> None:
    """Without keeping what is unzipped. A pipe cannot be read twice, and is not checked."""
    if path != STANDARD_INPUT and path.is_file():
        with opened(path) as stream:
            stream.seek(max_bytes)
            if stream.read(1):
                raise too_large(path, max_bytes)


def too_large(path: Path, max_bytes: int) -> InputError:
    return InputError(f"{path}: larger than the limit of {max_bytes:,} bytes. Split it.")


def read_text(path: Path, encoding: str, max_bytes: int = MAX_FILE_BYTES) -> str:
    """A file's text exactly as it is, line ends and byte-order mark included."""
    check_length(path, max_bytes)
    with opened(path) as stream:
        data = stream.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise too_large(path, max_bytes)
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise not_in_encoding(f"{path}:{line}", encoding) from None


def not_in_encoding(place: str, encoding: str) -> InputError:
    return InputError(f"{place}: not valid {encoding}. {_NAME_IT}")


@contextmanager
def reported_as_not_utf8() -> Iterator[None]:
    """For a file that --encoding does not apply to, where that advice would not help."""
    try:
        yield
    except InputError as error:
        advice = "Save it as UTF-8: --encoding is for the texts alone."
        raise InputError(str(error).replace(_NAME_IT, advice)) from None


def read_lines(path: Path, encoding: str = "utf-8") -> list[str]:
    return list(bare_lines(io.StringIO(read_text(path, encoding), newline=None)))


def bare_lines(lines: Iterable[str]) -> Iterator[str]:
    """Without line ends or byte-order marks. Joined files carry a mark at each seam."""
    for number, line in enumerate(lines):
        at_seam = number == 0 or line.startswith(("\ufeff#", '\ufeff{"', "\ufeffbegin document"))
        yield (line.removeprefix("\ufeff") if at_seam else line).removesuffix("\n")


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
    if not path.is_file() and (path.exists() or path.is_symlink()):
        raise InputError(f"{path} is a device, a pipe or a broken link. Give a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.resolve().parent, os.W_OK):
        raise InputError(f"{path}: its folder cannot be written to.")


@contextmanager
def whole_file(path: Path) -> Iterator[Path]:
    """Yield a draft that takes the place of `path` only if the block succeeds.

    Where `path` is a symbolic link, it stays one, and its target is replaced.
    """
    check_writable(path)
    path = path.resolve()
    draft = _beside(path, "draft")
    try:
        with reported_as_full(path):
            start_like(draft, path)
            yield draft
        _copy_access(path, draft)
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
        _copy_access(path, draft, and_owner=stat.S_IRWXU)
        with reported_as_full(path):
            yield draft
        if path.exists():
            for own in [*draft.rglob("*"), draft]:
                _copy_access(path / own.relative_to(draft), own)
            path.rename(old)
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    shutil.rmtree(old, ignore_errors=True)


def start_like(draft: Path, original: Path) -> None:
    """Make an empty file that nobody can read who cannot read `original`, if that exists."""
    if original.is_file():
        draft.touch(mode=0o600)
        _copy_access(original, draft, and_owner=stat.S_IRUSR | stat.S_IWUSR)


def _copy_access(original: Path, draft: Path, and_owner: int = 0) -> None:
    """Its owner, group, mode and access lists, as far as the system allows."""
    if not original.exists() or original.is_dir() != draft.is_dir() or draft.is_symlink():
        return
    old, new = original.stat(), draft.stat()
    for user, group in (-1, old.st_gid), (old.st_uid, -1):
        with suppress(OSError, AttributeError):  # Windows has no owners
            os.chown(draft, user, group)
    with suppress(OSError):  # some file systems have no modes
        shutil.copystat(original, draft)
        os.utime(draft, ns=(new.st_atime_ns, new.st_mtime_ns))
        draft.chmod(stat.S_IMODE(old.st_mode) | and_owner)


def _beside(path: Path, role: str) -> Path:
    return path.with_name(f".{role}-{os.getpid()}-{path.name}")
