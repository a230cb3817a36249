"""Hidden notes beside an output, which tell whether it is still as it was written."""

import hashlib
import os
from pathlib import Path

# An output that lies in an input folder. Its second line is that folder, as seen from the output.
IN_INPUT = "written"
FOR_CORRECTION = "unedited"  # a file for an annotation tool


def leave_receipt(output: Path, kind: str, folder: Path | None = None) -> None:
    source = os.path.relpath(folder.resolve(), output.resolve().parent) if folder else ""
    _receipt(output, kind).write_bytes(_digest(output) + b"\n" + os.fsencode(source))


def is_as_written(output: Path, kind: str) -> bool:
    return _source(output, kind) is not None


def is_made_from(output: Path, folder: Path) -> bool:
    """Whether reading `folder` would read both this output and what it was made from."""
    source = _source(output, IN_INPUT)
    return source is not None and source.is_relative_to(folder.resolve())


def _source(output: Path, kind: str) -> Path | None:
    try:
        digest, _, source = _receipt(output, kind).read_bytes().partition(b"\n")
        is_unchanged = digest == _digest(output)
    except OSError:
        return None
    return (output.resolve().parent / os.fsdecode(source)).resolve() if is_unchanged else None


def _receipt(output: Path, kind: str) -> Path:
    real = output.resolve()
    return real.parent / f".{real.name}.{kind}"


def _digest(output: Path) -> bytes:
    """Of a folder, the names in it: it stays an output when its files are corrected."""
    if output.is_dir():
        names = sorted(os.fsencode(own.name) for own in output.iterdir() if own.name[0] != ".")
        return hashlib.sha256(b"/".join(names)).hexdigest().encode()
    with output.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest().encode()
