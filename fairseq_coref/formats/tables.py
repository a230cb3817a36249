"""CSV and TSV, with a text in one column."""

import csv
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.rows import said_once, text_input
from fairseq_coref.formats.text_file import Input, Inputs, TextFile
from fairseq_coref.text.given import MAX_CHARACTERS

_DELIMITERS = "\t,;|"
_OFTEN_UNQUOTED = "\t|"  # many programs that write these take a quotation mark for text
_ROWS_TO_TELL = 50
_MAX_TITLE_LINES = 10
_MAX_HEADER_CHARACTERS = 100_000


class _Header(NamedTuple):
    lines: int  # down to it
    delimiter: str
    names: list[str]
    is_spaced: bool  # after each delimiter, as typed by hand
    is_quoted: bool


def has_text_column(file: TextFile) -> bool:
    """For a table under another name, or on standard input, which --text-field announces."""
    lines = file.head.splitlines()[:1] if file.reading.text_field != "text" else []
    return any(_names_field(own.names, file) for own in _headers(lines, file))


def read_table(file: TextFile) -> Inputs:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CHARACTERS))
    lines = file.lines()
    top = list(islice(lines, _MAX_TITLE_LINES))
    header = _find_header(file, top)
    records = _records(file, deque(top[header.lines :]), lines, header)
    return said_once(_row(file, header, *record) for record in records)


def _headers(lines: list[str], file: TextFile) -> Iterator[_Header]:
    """Each line as a header, split at its commonest delimiter."""
    usual = "\t" if ".tsv" in file.path.name.lower() else ","
    for number, line in enumerate(lines, 1):
        delimiter = max(_DELIMITERS, key=line.count) if any(map(line.count, _DELIMITERS)) else usual
        cells = csv.reader([line.strip("\ufeff\r\n")], delimiter=delimiter, skipinitialspace=True)
        names = [name.strip() for name in next(cells)]
        yield _Header(number, delimiter, names, f"{delimiter} " in line, '"' in line)


def _names_field(names: list[str], file: TextFile) -> list[str]:
    field = file.reading.text_field
    return [n for n in names if n == field] or [n for n in names if n.lower() == field.lower()]


def _find_header(file: TextFile, top: list[str]) -> _Header:
    headers = list(_headers([line[:_MAX_HEADER_CHARACTERS] for line in top], file))
    header = next((own for own in headers if _names_field(own.names, file)), None)
    if header is None or _is_data(header, headers):
        names = max((own.names for own in headers), key=_width, default=[])
        listed = ", ".join(repr(name[:40]) for name in names[:20]) or "none"
        raise InputError(
            f"{file.path}: has no column {file.reading.text_field!r}. Name the column of text "
            f"with --text-field. Its first row has: {listed}."
        )
    file.checked(top[header.lines - 1], header.lines - 1)
    if any(any(own.names) for own in headers[: header.lines - 1]):
        file.warn("is the header, and what is above is skipped.", header.lines)
    if twice := [name for name, n in Counter(header.names).items() if name and n > 1]:
        raise InputError(f"{file.path}:{header.lines}: two columns are {twice[0]!r}. Rename one.")
    field = _names_field(header.names, file)[0]
    return header._replace(
        names=[file.reading.text_field if n == field else n for n in header.names]
    )


def _width(names: list[str]) -> int:
    return max((number for number, name in enumerate(names, 1) if name), default=0)


def _is_data(header: _Header, top: list[_Header]) -> bool:
    """Whether a line that names the column is a row under another header, and not under a title."""
    above, below = top[: header.lines - 1], top[header.lines :]
    as_wide = [own for own in above if _width(own.names) >= max(2, _width(header.names))]
    if not any(own.delimiter == header.delimiter for own in as_wide):
        return False
    is_set_off = not any(above[-1].names) and all(any(own.names) for own in below[:1])
    return not is_set_off or any(name.isdecimal() for name in header.names)


def _records(
    file: TextFile, waiting: deque[str], lines: Iterator[str], header: _Header
) -> Iterator[tuple[int, list[str] | None]]:
    """The first line and the cells of each. A broken quotation costs its own line, and no more."""
    taken: list[str] = []
    may_be_unquoted, is_unquoted = header.delimiter in _OFTEN_UNQUOTED, False

    def take() -> str:
        if len(taken) == _ROWS_TO_TELL and may_be_unquoted and _are_rows(taken, header):
            return ""
        taken.append(waiting.popleft() if waiting else next(lines, ""))
        return taken[-1]

    number = header.lines + 1
    dialect: dict[str, Any] = {"delimiter": header.delimiter, "skipinitialspace": header.is_spaced}
    while True:
        cells: list[str] | None
        try:
            cells = next(csv.reader(iter(take, ""), strict=True, **dialect))
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise InputError(
                    f"{file.path}:{number}: a cell has over {MAX_CHARACTERS:,} characters, or its "
                    "quote is not closed. The rest is not read."
                ) from None
            cells = None
        if cells is None or (may_be_unquoted and _is_misread(cells, taken, header, is_unquoted)):
            waiting.extendleft(filter(None, reversed(taken[1:])))
            del taken[1:]
            cells = taken[0].rstrip("\r\n").split(header.delimiter) if may_be_unquoted else None
            is_unquoted = not header.is_quoted
        elif len(taken) > 1 and may_be_unquoted and len(header.names) == 1:
            file.warn(f"quotation marks make one text of {len(taken)} lines.", number)
        if cells is None or any(map(str.strip, cells)):
            yield number, cells
        number += len(taken)
        taken.clear()


def _is_misread(cells: list[str], lines: list[str], header: _Header, is_unquoted: bool) -> bool:
    """Whether quotation marks that are only text were taken to enclose a cell."""
    if not _are_rows(lines, header):
        return False
    if len(lines) > 1:
        return any(header.delimiter in cell for cell in cells)
    is_whole = lines[0].count(header.delimiter) + 1 == len(header.names)
    return is_whole and (len(cells) < len(header.names) or (is_unquoted and '""' not in lines[0]))


def _are_rows(lines: list[str], header: _Header) -> bool:
    """Whether each line could be a row by itself. The lines of one cell at most are indented."""
    rest = [line for line in lines[1:] if line.strip()]
    is_indented = bool(rest) and all(line[0] == "\t" for line in rest) and lines[0][0] != "\t"
    return all(header.delimiter in line for line in [lines[0], *rest]) and not is_indented


def _row(file: TextFile, header: _Header, line: int, cells: list[str] | None) -> Input | InputError:
    place, names = f"{file.name}:{line}", header.names
    if cells is None:
        return InputError(
            f"{place}: a quoted cell is not closed, or has a quote that is not doubled."
        )
    if any(cells[len(names) :]) or file.reading.text_field not in names[: len(cells)]:
        return InputError(
            f"{place}: has {len(cells)} cells, and the header {len(names)}. A cell that holds "
            f"{header.delimiter!r} or a line break must be in quotes."
        )
    padded = enumerate(zip(names, cells + [""] * len(names), strict=False), 1)
    row = {name or f"column {n}": cell for n, (name, cell) in padded if name or cell}
    try:
        file.checked("".join(cells), line - 1)
        return text_input(row, place, file.reading)
    except InputError as error:
        return error
