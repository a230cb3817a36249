"""Keep a command from writing over anything that it reads."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.walking import files_under, identity


def check_apart(out: Path, *inputs: Path) -> None:
    """Refuse an `out` that is an input, holds one or is a file of one, under any name."""
    written = set(map(identity, [out, *(out.iterdir() if out.is_dir() else ())])) - {None}
    for path in inputs:
        if identity(path) in written:
            alias = "" if path == out else f" {path}"
            verb = "is also" if identity(path) == identity(out) else "holds"
            raise InputError(f"{out}: {verb} the input{alias}, which would be lost.")
    if _lies_in(out, inputs) and not _has_receipt(out):
        raise InputError(
            f"{out}: is also the input, as part of a folder, and would be lost. Write to another "
            "file, or remove this one."
        )


@contextmanager
def writing_apart(out: Path, *inputs: Path) -> Iterator[None]:
    """Around the work that writes the file `out`, which may lie in a folder of `inputs`.

    Resolved text looks like any other, so such an output gets a hidden receipt. Only a file that
    still matches its receipt is replaced.
    """
    check_apart(out, *inputs)
    before = identity(out)
    try:
        yield
    finally:  # a command that fails on some documents still writes the rest
        if identity(out) != before and _lies_in(out, inputs):
            _receipt(out).write_bytes(_digest(out))


def _lies_in(out: Path, inputs: Sequence[Path]) -> bool:
    return out.is_file() and identity(out) in map(identity, files_under(inputs, warn=_ignore))


def _ignore(*_: object) -> None:
    """Whoever reads the files says which were skipped."""


def _has_receipt(out: Path) -> bool:
    return _receipt(out).is_file() and _receipt(out).read_bytes() == _digest(out)


def _receipt(out: Path) -> Path:
    return out.resolve().with_name(f".{out.resolve().name}.written")


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()
