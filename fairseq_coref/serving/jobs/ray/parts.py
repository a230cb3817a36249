"""Cut files into parts, each of which is resolved into a file of its own.

A part's name depends only on the input. So work that is done twice, after a worker was lost, writes
the same file twice.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from sys import maxsize

import pyarrow as pa
from pyarrow import parquet

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.inputs import Input, InputReader
from fairseq_coref.resolving.pipeline import words_in

_ROWS_AT_ONCE = 16
_MAX_DOCUMENTS = 10_000


@dataclass(frozen=True)
class Part:
    name: str  # in order of name, the parts are in the order of the input
    inputs: Sequence[Input | InputError]
    table: pa.Table | None = None  # of Parquet, a row for each input


def is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet"


def read_parts(number: int, path: Path, reader: InputReader, words: int) -> Iterator[Part]:
    """`number` is the file's place among all the inputs."""
    pieces = (
        _read_parquet(path, reader)
        if is_parquet(path)
        else (([i], None) for i in reader.read([path]))
    )
    groups = in_batches(
        pieces,
        lambda piece: sum(max(words_in(item), words // _MAX_DOCUMENTS) for item in piece[0]),
        max_words=words,
        max_items=maxsize,
    )
    for place, group in enumerate(groups):
        inputs = list(chain.from_iterable(items for items, _ in group))
        rows = [batch for _, batch in group if batch is not None]
        table = pa.Table.from_batches(rows).combine_chunks() if rows else None
        yield Part(f"part-{number:07}-{place:06}", inputs, table)


def _read_parquet(
    path: Path, reader: InputReader
) -> Iterator[tuple[list[Input | InputError], pa.RecordBatch | None]]:
    done, field = 0, reader.text_field
    try:
        with parquet.ParquetFile(path) as file:
            if file.schema_arrow.names.count(field) != 1:
                raise ValueError(f"expected one column named {field!r}, or another --text-field")
            for batch in file.iter_batches(_ROWS_AT_ONCE):
                read = [field, *({"language"} & {*batch.schema.names} - {field})]
                rows = enumerate(batch.select(read).to_pylist(), done + 1)
                yield [_input(f"{path}: row {n}", row, reader) for n, row in rows], batch
                done += len(batch)
    except (OSError, ValueError, pa.ArrowException) as error:
        yield (
            [InputError(f"{path}: cannot be read as Parquet from row {done + 1} ({error}).")],
            None,
        )


def _input(name: str, row: dict[str, object], reader: InputReader) -> Input | InputError:
    if isinstance(text := row.pop(reader.text_field), str):
        return reader.in_language(Input(name, reader.written(text), row))
    return InputError(f"{name}: expected a string in {reader.text_field!r}.")
