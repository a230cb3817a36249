"""The files under folders, each once, however links lead to it."""

import errno
import os
import re
import stat
from collections import deque
from collections.abc import Iterable
from pathlib import Path

from fairseq_coref.core.files import STANDARD_INPUT
from fairseq_coref.core.receipts import is_made_from
from fairseq_coref.core.repeats import Warnings

Identity = tuple[int, int]

NOT_DOCUMENTS = re.compile(
    r"thumbs\.db|desktop\.ini|_SUCCESS|~\$.*|.*\.partial(\.json|\.lock)?", re.I
)
_BESIDE_OUT = "partial", "training", "folds", "seeds", "labels"
_STANDARD_OUTPUT = 1
_LISTABLE = os.R_OK | os.X_OK


def identity(file: Path | int) -> Identity | None:
    """The same under every name of a file. None if there is no such file."""
    try:
        status = os.stat(0 if file == STANDARD_INPUT else file)  # noqa: PTH116
    except OSError:
        return None
    return status.st_dev, status.st_ino


def files_under(
    paths: Iterable[Path],
    skipped: re.Pattern[str] = NOT_DOCUMENTS,
    out: Path | None = None,
    is_quiet: bool = False,
) -> list[Path]:
    """Each path itself or, for a folder, its files in order of name, less the hidden ones.

    What commands write is left out of a folder: `out`, its working folders, standard output, and
    what earlier runs made from that folder.
    """
    written = [out, *(Path(f"{out}.{role}") for role in _BESIDE_OUT)] if out else []
    own = {*map(identity, written), identity(_STANDARD_OUTPUT)} - {None}
    seen: dict[Identity | Path, Path] = {}
    files: list[Path] = []
    with Warnings().gathered() as warnings:
        for root in paths:
            found, waiting = [], deque([root])
            while waiting:
                path = waiting.popleft()
                key = identity(path) or path
                if path != root and key in own:
                    continue
                cause = path != root and _why_skipped(path, root, skipped)
                if cause or key in seen:
                    if not is_quiet:
                        told = cause or f"{seen[key]} again"
                        warnings.add(path, f"skipped, as it is {told}.", cause or "again")
                    continue
                seen[key] = path
                # A folder that cannot be listed is reported by whoever reads it, as a file is.
                if path == STANDARD_INPUT or not path.is_dir() or not os.access(path, _LISTABLE):
                    found.append(path)
                    continue
                for entry in sorted(path.iterdir(), reverse=True):
                    if not entry.name.startswith((".", "__MACOSX")):
                        # Links go last, so that a file is known by its own name.
                        (waiting.append if entry.is_symlink() else waiting.appendleft)(entry)
            files += sorted(found)
    return files


def _why_skipped(path: Path, root: Path, skipped: re.Pattern[str]) -> str | None:
    try:
        mode = path.stat().st_mode
    except OSError as error:  # a file that is missing is reported by whoever reads it
        return "a link to itself" if error.errno == errno.ELOOP else None
    if skipped.fullmatch(path.name) or not (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
        return "not a document"
    if path.is_symlink() and path.parent.resolve().is_relative_to(path.resolve()):
        return "a link to a folder that holds it"
    is_working = stat.S_ISDIR(mode) and path.suffix[1:] in _BESIDE_OUT
    if is_made_from(path.with_suffix("") if is_working else path, root):
        return "the output of an earlier run on this folder"
    return None
