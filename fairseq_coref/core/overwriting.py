"""Keep a command from writing over what it reads, and from reading what it wrote."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.receipts import IN_INPUT, leave_receipt
from fairseq_coref.core.walking import files_under, identity


def check_apart(out: Path, *inputs: Path) -> None:
    """Refuse an `out` that is an input, holds one or is a file of one, under any name."""
    written = set(map(identity, [out, *(out.iterdir() if out.is_dir() else ())])) - {None}
    for path in inputs:
        if identity(path) in written:
            alias = "" if path == out else f" {path}"
            verb = "is also" if identity(path) == identity(out) else "holds"
            raise InputError(f"{out}: {verb} the input{alias}, which would be lost.")
    if _is_read(out, inputs):
        raise InputError(
            f"{out}: is also the input, as part of a folder, and would be lost. Write to another "
            "file, or remove this one."
        )


@contextmanager
def marking_output(out: Path | None, inputs: Sequence[Path]) -> Iterator[None]:
    """Around the work that writes `out`, which may lie in a folder of `inputs`.

    Resolved text looks like any other, so such an output gets a receipt. While it matches that, it
    is not read with the folder, and may be replaced.
    """
    before = out and identity(out)
    try:
        yield
    finally:  # a command that fails on some documents still writes the rest
        if out and identity(out) not in (before, None):
            folders = (path for path in inputs if path.is_dir() and _lies_in(out, path))
            if folder := next(folders, None):
                leave_receipt(out, IN_INPUT, folder)


def _lies_in(out: Path, folder: Path) -> bool:
    return folder.resolve() in out.resolve().parents or _is_read(out, [folder])


def _is_read(out: Path, inputs: Sequence[Path]) -> bool:
    return out.is_file() and identity(out) in map(identity, files_under(inputs, is_quiet=True))
