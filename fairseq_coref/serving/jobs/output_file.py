"""An output that gets its name only when whole, and that a killed run can go on with."""

import gzip
import json
import logging
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from fairseq_coref.core import versions
from fairseq_coref.core.errors import InputError, flag, reported_as_damaged, reported_as_full
from fairseq_coref.core.files import check_writable, read_json, start_like, whole_file
from fairseq_coref.formats.tool_files import ToolFiles

logger = logging.getLogger(__name__)


@dataclass
class Progress:
    inputs: int = 0  # taken so far, those that failed included
    digest: str = ""  # of those inputs
    failures: int = 0
    entities: int = 0
    size: int = 0  # bytes of output that belong to those inputs


class Output:
    """Standard output, which keeps no record."""

    def __init__(self) -> None:
        self.progress = Progress()

    def write(self, text: str) -> None:
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()

    def record(self) -> None:
        """Mark all that was written as belonging to `progress`."""


class _PartialFile(Output):
    def __init__(self, file: BinaryIO, journal: Path, record: dict[str, Any], zipped: bool) -> None:
        self.progress = Progress(**record["progress"])
        self._file, self._journal, self._record, self._zipped = file, journal, record, zipped
        file.truncate(self.progress.size)  # a kill may have left part of the next document

    def write(self, text: str) -> None:
        # gzip members can be joined, so the file may be cut after any of them.
        data = gzip.compress(text.encode(), mtime=0) if self._zipped else text.encode()
        self.progress.size += self._file.write(data)

    def record(self) -> None:
        self._file.flush()
        draft = self._journal.with_name(f".{self._journal.name}")
        start_like(draft, Path(self._file.name))  # its settings may hold a cast
        draft.write_text(json.dumps(self._record | {"progress": asdict(self.progress)}))
        draft.replace(self._journal)


def working_files(path: Path) -> list[Path]:
    return [Path(f"{path}.partial{suffix}") for suffix in ("", ".json", ".lock")]


def earlier_settings(path: Path) -> dict[str, Any]:
    """Of the unfinished run that writes `path`, if there is one."""
    journal = working_files(path)[1]
    with reported_as_damaged(journal):
        return dict(read_json(journal)["settings"]) if journal.is_file() else {}


@contextmanager
def open_output(
    path: Path | None, settings: dict[str, Any], resume: bool, tool_files: ToolFiles | None = None
) -> Iterator[Output]:
    """`settings` are all that must be the same for a run to be resumed.

    With `tool_files`, each line is one document's files in JSON, and they are unpacked at the end.
    """
    if path is None:
        yield Output()
        return
    check_writable(working_files(path)[0] if tool_files else path)
    partial, journal, lock_file = working_files(path)
    try:
        lock = FileLock(lock_file).acquire(blocking=False)
    except Timeout:
        raise InputError(f"{path}: another process is writing it now.") from None
    record = versions.stamp(versions.JOURNAL) | {"settings": settings, "progress": {}}
    try:
        with lock, reported_as_full(path, "run it again with --resume"):
            if resume and journal.is_file() and partial.is_file():
                record = _earlier_record(journal, partial, settings)
            elif journal.is_file():
                logger.warning("%s: starting anew. --resume would have carried it on.", partial)
                journal.unlink()
            start_like(partial, path)
            with partial.open("ab") as file:
                output = _PartialFile(file, journal, record, path.suffix.lower() == ".gz")
                yield output
            if output.progress.inputs > output.progress.failures:
                _deliver(partial, path, tool_files)
            journal.unlink(missing_ok=True)
    finally:
        if not (journal.exists() and partial.is_file() and partial.stat().st_size):
            for leftover in journal, partial:  # nothing to resume
                leftover.unlink(missing_ok=True)
        lock_file.unlink(missing_ok=True)


def _deliver(partial: Path, path: Path, tool_files: ToolFiles | None) -> None:
    if tool_files is None:
        with whole_file(path) as draft:
            shutil.move(partial, draft)  # a link may lead to another disk
        return
    with partial.open("rb") as lines:
        tool_files.write(map(json.loads, lines))


def _earlier_record(journal: Path, partial: Path, settings: dict[str, Any]) -> dict[str, Any]:
    record = read_json(journal)
    versions.check_stamp(record, versions.JOURNAL, journal)
    with reported_as_damaged(partial):
        earlier = record["settings"]
        changed = [key for key in settings | earlier if earlier.get(key) != settings.get(key)]
        if partial.stat().st_size < record["progress"]["size"]:
            raise ValueError("it is shorter than its record says")
    if changed:
        raise InputError(
            f"{partial}: was begun with another {flag(changed[0])}. Repeat that "
            "command, or leave --resume out to start anew."
        )
    return record
