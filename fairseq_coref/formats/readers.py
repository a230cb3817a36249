"""The one table of readers. The first that knows a file, by extension or content, reads it."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, cast

from fairseq_coref.core.files import opened
from fairseq_coref.core.overwriting import check_apart
from fairseq_coref.core.walking import files_under
from fairseq_coref.formats import (
    brackets,
    brat,
    corpus_columns,
    mail,
    raw_text,
    rows,
    subtitles,
    tables,
    webanno,
)
from fairseq_coref.formats.file_names import without_initial_copies
from fairseq_coref.formats.office import office_kind, read_office
from fairseq_coref.formats.text_file import Inputs, ReadOptions, TextFile, as_text

_HTML = re.compile(r"(<\?xml[^>]*>\s*)?<(!doctype html|html)\b", re.IGNORECASE)
_RAW_EXTENSIONS = ("", "txt", "text")


class Reader(NamedTuple):
    read: Callable[[TextFile], Inputs]
    extensions: str = ""
    knows: Callable[[TextFile], object] = lambda _: False
    of_corpora: bool = False


def _starts(pattern: re.Pattern[str]) -> Callable[[TextFile], object]:
    return lambda file: pattern.match(file.head)


def _is_one_value(file: TextFile) -> bool:
    """Rather than one on each line, which is also saved as .json."""
    extension = format_named_by(file.path)
    if extension == "json":
        return bool(rows.SPREAD_OUT.match(file.head) or not rows.STARTS_ROWS.match(file.head))
    is_spread_out = extension != "jsonl" and rows.SPREAD_OUT.match(file.head)
    return bool(is_spread_out or rows.STARTS_ARRAY.match(file.head))


def _is_bare_corpus(file: TextFile) -> bool:
    if file.reading.corpus_only:
        return True
    return format_named_by(file.path) not in _RAW_EXTENSIONS and corpus_columns.are_columns(
        file.head
    )


READERS = (
    Reader(brat.read_brat, "", lambda file: brat.is_annotation(file.path), of_corpora=True),
    Reader(webanno.read_webanno, "", _starts(webanno.START), of_corpora=True),
    Reader(corpus_columns.read_columns, "", _starts(corpus_columns.HEADER), of_corpora=True),
    Reader(brackets.read_brackets, "", brackets.is_corpus, of_corpora=True),
    Reader(partial(raw_text.read_text, markup="markdown"), "md markdown"),
    Reader(rows.read_json, "", _is_one_value),
    Reader(rows.read_jsonlines, "jsonl ndjson", _starts(rows.STARTS_ROWS), of_corpora=True),
    Reader(corpus_columns.read_columns, "conll conllu tags", _is_bare_corpus, of_corpora=True),
    Reader(partial(raw_text.read_text, markup="html"), "html htm xhtml", _starts(_HTML)),
    Reader(subtitles.read_subtitles, "vtt srt", _starts(subtitles.START)),
    Reader(mail.read_eml, "eml", _starts(mail.START)),
    Reader(tables.read_table, "csv tsv", tables.has_text_column),
    Reader(raw_text.read_text, "", lambda _: True),
)


def read_file(path: Path, reading: ReadOptions) -> Inputs:
    """A corpus is known by its content alone, but for brat's .ann, which may be empty."""
    extension = None if reading.corpus_only else format_named_by(path)
    readers = [own for own in READERS if own.of_corpora or not reading.corpus_only]
    with opened(path) as stream:
        kind = extension is not None and office_kind(extension, cast(Any, stream).peek(16))
        if kind:
            yield read_office(path, stream, kind, reading)
            return
        with as_text(path, stream, reading) as file:
            reader = next(r for r in readers if extension in r.extensions.split() or r.knows(file))
            yield from reader.read(file)


def documents_under(
    paths: Sequence[Path], skipped: re.Pattern[str], out: Path | None
) -> list[Path]:
    """The files to read. Each .ann stands for its text too."""
    files = files_under(paths, skipped, out)
    if out:
        check_apart(out, *(brat.text_beside(file) for file in files if brat.is_annotation(file)))
    return without_initial_copies(brat.without_companions(files))


def format_named_by(path: Path) -> str:
    """The extension, less any .gz, with the other spellings of a format's name undone."""
    extension = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    return "conll" if extension.endswith("_conll") else extension.replace("jsonlines", "jsonl")
