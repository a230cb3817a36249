"""The table of `--format characters`, read back after an editor or a spreadsheet saved it."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.text.english.closed import PRONOUNS

# A comma parts aliases too, but not the one in "Dunn, Jr."
_BETWEEN_ALIASES = re.compile(r";|,(?!\s*(?:\w{1,3}\.|[JS]r\b|[IV]+\b)\s*(?:[;,]|$))")
_GUARD = re.compile(r"""^'(?=[=+@"-])""")  # which kept a spreadsheet from running the cell


def is_table(lines: Sequence[str]) -> bool:
    return bool(lines) and {"name", "aliases"} <= set(_header(lines[0])[1])


def table_rows(path: Path, lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
    """The line of each row, and its name and aliases. "She" and "her mother" are no names."""
    delimiter, columns = _header(lines[0])
    rows = csv.reader(lines[1:], delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in rows:
            row = dict(zip(columns, cells, strict=False))
            listed = [row.get("aliases", ""), *cells[len(columns) :] * (columns[-1] == "aliases")]
            given = [row.get("name", ""), *_BETWEEN_ALIASES.split(";".join(listed))]
            names = [_GUARD.sub("", name.strip()) for name in given if name.strip()]
            names = [name for name in names if not _is_relative(name)]
            if names and not names[0].startswith("#"):
                yield rows.line_num + 1, names
    except csv.Error as error:
        raise InputError(f"{path}:{rows.line_num + 1}: {error}.") from None


def _header(line: str) -> tuple[str, list[str]]:
    delimiter = max("\t,;", key=line.count)
    return delimiter, [name.strip(' "').lower() for name in line.split(delimiter)]


def _is_relative(name: str) -> bool:
    first, *rest = name.split()
    return first.lower() in PRONOUNS and not (rest and rest[-1].istitle() and first.istitle())
