"""Resolve a part, and write it as jsonlines or Parquet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import whole_file
from fairseq_coref.resolving.pipeline import Pipeline, Resolved, words_in
from fairseq_coref.serving.jobs.ray.parts import Part
from fairseq_coref.serving.jobs.writers import Writer

_SPAN = pa.list_(pa.int32())
_SPANS = pa.list_(pa.list_(_SPAN))
# Stated, so that a part with no entities has the types of the others.
_COLUMNS = {
    "sentences": pa.list_(pa.list_(pa.large_string())),
    "clusters": _SPANS,
    "char_clusters": _SPANS,
    "names": pa.list_(pa.large_string()),
    "types": pa.list_(pa.large_string()),
    "aliases": pa.list_(pa.list_(pa.large_string())),
    "named_once": pa.list_(
        pa.struct({"name": pa.string(), "type": pa.string(), "span": _SPAN, "tokens": _SPAN})
    ),
    "quotations": pa.list_(pa.struct({"span": _SPAN, "speaker": pa.int32()})),
    "confidences": pa.list_(pa.list_(pa.float64())),
}


@dataclass
class Report:
    documents: int = 0
    errors: list[str] = field(default_factory=list)  # one for each document that failed
    replaced: set[str] = field(default_factory=set)  # fields of the input
    language_warning: str | None = None
    fatal: str | None = None  # what would fail in every part


def resolve_part(part: Part, pipeline: Pipeline, folder: Path) -> Report:
    report, writer = Report(len(part.inputs)), Writer("jsonl", language=pipeline.model.language)
    try:
        results = [r for batch in in_batches(part.inputs, words_in) for r in pipeline(batch)]
        report.errors = [str(result) for result in results if isinstance(result, InputError)]
        good = {row: result for row, result in enumerate(results) if isinstance(result, Resolved)}
        warnings = (pipeline.language_watch.warning(own.document) for own in good.values())
        report.language_warning = next(filter(None, warnings), None)
        if good and part.table is not None:
            rows = {row: writer.row(result) for row, result in good.items()}
            _write_parquet(part.table, rows, folder / f"{part.name}.parquet")
            report.replaced = _COLUMNS.keys() & set(part.table.column_names)
        elif good:
            with whole_file(folder / f"{part.name}.jsonl") as draft:
                lines = (writer.write(result, False, 0) for result in good.values())
                draft.write_bytes("".join(lines).encode())
            report.replaced = writer.replaced_fields
    except (InputError, OSError) as error:
        report.fatal = str(error)
    return report


def _write_parquet(table: pa.Table, rows: Mapping[int, dict[str, Any]], path: Path) -> None:
    """`rows` are by their number in `table`."""
    table = pa.concat_tables(table.slice(row, 1) for row in rows)  # `take` lacks some types
    table = table.drop_columns([name for name in _COLUMNS if name in table.column_names])
    for name, kind in _COLUMNS.items():
        table = table.append_column(name, pa.array([row[name] for row in rows.values()], kind))
    with whole_file(path) as draft:
        parquet.write_table(table, draft)
