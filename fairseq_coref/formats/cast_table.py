"""The table of `--format characters`, read back after an editor or a spreadsheet saved it."""

import csv
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.repeats import Warnings
from fairseq_coref.text.english.closed import PRONOUNS

# A comma parts aliases too, but not the one in "Dunn, Jr."
_BETWEEN_ALIASES = re.compile(r";|,(?!\s*(?:\w{1,3}\.|[JS]r\b|[IV]+\b)\s*(?:[;,]|$))")
_GUARD = re.compile(r"""^'(?=[=+@"-])""")  # which kept a spreadsheet from running the cell


def is_table(lines: Sequence[str]) -> bool:
    return bool(lines) and {"name", "aliases"} <= set(_header(lines[0])[1])


def table_characters(
    path: Path, lines: Sequence[str], spelling: Callable[[str], str]
) -> Iterator[tuple[str, list[str]]]:
    """A table has a row for each entity of each document, so names recur in it.

    Rows of one name are one character. So is a row whose names are all among the aliases of
    another. Any other alias that two share is left to its context.
    """
    characters: dict[str, tuple[int, list[str]]] = {}
    for line, names in _rows(path, lines):
        characters.setdefault(spelling(names[0]), (line, names[:1]))[1].extend(names[1:])
    bearers = defaultdict(set)
    for key, (_, names) in characters.items():
        for alias in map(spelling, names):
            bearers[alias].add(key)

    def having(alias: str) -> set[str]:
        return {key for key in bearers[spelling(alias)] if key in characters}

    for key, (_, names) in reversed([*characters.items()]):
        others = [having(name) - {key} for name in names]
        if len(others[0]) == 1 and all(others[0] <= own for own in others):
            del characters[key]
    with Warnings().gathered() as warnings:
        for key, (line, (name, *aliases)) in characters.items():
            own = [name]
            for alias in aliases:
                spelled = spelling(alias)
                if spelled == key or (spelled not in characters and having(alias) == {key}):
                    own.append(alias)
                else:
                    warnings.add(
                        f"{path}:{line}", f"{alias!r} is in another row too, and is no alias here."
                    )
            yield f"{path}:{line}", own


def _rows(path: Path, lines: Sequence[str]) -> Iterator[tuple[int, list[str]]]:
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
