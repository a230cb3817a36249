"""The files of `gather`. Each is read twice, so that no document stays in memory."""

import json
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.extras import require
from fairseq_coref.core.files import (
    STANDARD_INPUT,
    check_writable,
    opened,
    whole_folder,
    write_lines,
)
from fairseq_coref.core.progress import ProgressDisplay
from fairseq_coref.formats import format_named_by
from fairseq_coref.settling.across.identities import identify
from fairseq_coref.settling.across.rows import Collection, RowIds, with_ids
from fairseq_coref.settling.across.sightings import Row
from fairseq_coref.settling.across.table import Identity

MAX_ROW_BYTES = 200_000_000


def is_folder_of_parts(out: Path, files: Sequence[Path]) -> bool:
    """Else it is one file. Either is refused now, if it cannot be written."""
    if format_named_by(out) in ("jsonl", "ndjson", "json"):
        check_writable(out)
        return False
    if out.suffix and not out.is_dir():
        raise InputError(f"{out}: give a file that ends in .jsonl, or a folder with no extension.")
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out}: exists already. Give a new folder.")
    if len({file.name for file in files}) < len(files):
        raise InputError(f"{out}: two inputs have one name. Write to a .jsonl file instead.")
    return True


class RowFiles:
    def __init__(self, files: Sequence[Path]) -> None:
        self._sources = {file: file for file in files}
        self._ids: Iterator[RowIds] = iter(())

    def __enter__(self) -> Self:
        self._copies = TemporaryDirectory()
        return self

    def __exit__(self, *_: object) -> None:
        self._copies.cleanup()

    def identify(self, known: Sequence[Identity]) -> list[Identity]:
        collection = Collection()
        with ProgressDisplay("gathering") as display:
            rows = (pair for file in self._sources for pair in self._rows(file))
            for number, (place, row) in enumerate(rows):
                collection.read(row, place)
                display.update(number, None, f"{number:,} rows read")
        ids, table = identify(collection.sightings(), known)
        self._ids = collection.ids(ids)
        return table

    def lines(self) -> Iterator[str]:
        return (line for file in self._sources for line in self._lines(file))

    def write_parts(self, folder: Path) -> None:
        with whole_folder(folder) as draft:
            for file in self._sources:
                if _is_parquet(file):
                    self._write_parquet(file, draft / file.name)
                else:
                    write_lines(draft / file.name, self._lines(file))

    def _lines(self, file: Path) -> Iterator[str]:
        """Parquet has values that JSON lacks, such as dates, and those become strings."""
        for row in self._with_ids(file):
            line = json.dumps(row, ensure_ascii=False, default=str)
            yield line.encode(errors="backslashreplace").decode()

    def _with_ids(self, file: Path) -> Iterator[Row]:
        for place, row in self._rows(file):
            if (ids := next(self._ids, None)) is None:
                raise InputError(f"{place}: the input grew while it was read. Run it again.")
            yield with_ids(row, ids)

    def _rows(self, file: Path) -> Iterator[tuple[str, Row]]:
        if not self._sources[file].is_file() or file == STANDARD_INPUT:
            self._sources[file] = self._copied(file)
        return (_parquet_rows if _is_parquet(file) else _json_rows)(self._sources[file], file)

    def _copied(self, pipe: Path) -> Path:
        copy = Path(self._copies.name, str(list(self._sources).index(pipe)))
        if not copy.exists():
            with opened(pipe) as stream, copy.open("wb") as target:
                shutil.copyfileobj(stream, target)
        return copy

    def _write_parquet(self, file: Path, out: Path) -> None:
        import pyarrow as pa
        from pyarrow import parquet

        added = [(row["entity_ids"], row.get("named_once")) for row in self._with_ids(file)]
        table, kinds = parquet.read_table(file), {"entity_ids": pa.list_(pa.string())}
        if "named_once" in table.column_names:
            fields = {
                own.name: own.type for own in table.schema.field("named_once").type.value_type
            }
            kinds["named_once"] = pa.list_(pa.struct(fields | {"entity_id": pa.string()}))
        table = table.drop_columns([name for name in kinds if name in table.column_names])
        for place, (name, kind) in enumerate(kinds.items()):
            table = table.append_column(name, pa.array([own[place] for own in added], kind))
        parquet.write_table(table, out)


def _is_parquet(path: Path) -> bool:
    return format_named_by(path) == "parquet"


def _json_rows(path: Path, name: Path) -> Iterator[tuple[str, Any]]:
    with opened(path) as stream:
        for number, line in enumerate(iter(partial(stream.readline, MAX_ROW_BYTES), b""), 1):
            if len(line) == MAX_ROW_BYTES:
                raise InputError(f"{name}:{number}: reaches the limit of {MAX_ROW_BYTES:,} bytes.")
            try:
                if text := line.decode("utf-8-sig").strip():
                    yield f"{name}:{number}", json.loads(text)
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{name}:{number}: not JSON on one line in UTF-8 ({error}). Give what "
                    "`resolve` wrote as jsonl or chunks."
                ) from None


def _parquet_rows(path: Path, name: Path) -> Iterator[tuple[str, Any]]:
    require("reading Parquet", "pyarrow")
    import pyarrow as pa
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(path) as file:
            rows = (row for batch in file.iter_batches(64) for row in batch.to_pylist())
            yield from ((f"{name}: row {number}", row) for number, row in enumerate(rows, 1))
    except pa.ArrowException as error:
        raise InputError(f"{name}: cannot be read as Parquet ({error}).") from None
