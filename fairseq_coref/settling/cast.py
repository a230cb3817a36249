"""A cast: the characters that a user knows of, each with the names that the text calls them."""

import csv
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import regex

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_lines, reported_as_not_utf8
from fairseq_coref.formats.cast_table import is_table, table_characters
from fairseq_coref.text.cues import normalize

MAX_NAMES = 100_000
MAX_NAME_LENGTH = 200

Cast = tuple[tuple[str, ...], ...]  # of each character, the name and then the aliases
GivenCast = str | Path | Mapping[str, Iterable[str]] | Iterable[str | Iterable[str]]


def cast_of(given: GivenCast | None) -> Cast:
    """From a file, a mapping of names to aliases, or a list of names or of lists of names."""
    if isinstance(given, str | Path):
        return _read(Path(given))
    return () if given is None else _checked(_rows(given, "characters"))


def spelling(name: str) -> str:
    """What two writings of a name share, however they were spaced, stopped or cut into words."""
    return regex.sub(r"[\s.,_]", "", normalize(name)).casefold()


def _read(path: Path) -> Cast:
    if not path.is_file():
        raise InputError(f"{path}: no such file of characters.")
    with reported_as_not_utf8():
        lines = read_lines(path)
    if "".join(lines).lstrip().startswith(("{", "[")):
        try:
            cast = _checked(_rows(json.loads("\n".join(lines)), str(path)))
        except json.JSONDecodeError as error:
            raise InputError(f"{path}:{error.lineno}: not valid JSON ({error.msg}).") from None
    elif is_table(lines):
        cast = _checked(table_characters(path, lines, spelling))
    else:
        cast = _checked(_lines(path, lines))
    if not cast:
        raise InputError(f"{path}: names no one. Write a line for each: name, alias, alias.")
    return cast


def _lines(path: Path, lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith("#"):
            continue
        delimiter = next((own for own in "\t;" if own in line), ",")
        try:
            names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise InputError(f"{path}:{number}: {error}.") from None
        is_header = number == 1 and "".join(names[:1]).lower() == "name"
        if any(map(str.strip, names)) and not is_header:
            yield f"{path}:{number}", names


def _rows(given: object, place: str) -> Iterator[tuple[str, list[str]]]:
    if isinstance(given, Mapping):
        rows = [[name, *_listed(aliases)] for name, aliases in given.items()]
    else:
        rows = list(map(_listed, _listed(given)))
    for number, row in enumerate(rows, 1):
        if not all(isinstance(name, str) for name in row):
            raise InputError(f'{place}: expected names with their aliases, as {{"Ana": ["Nan"]}}.')
        yield f"{place}, entry {number}", row


def _listed(given: object) -> list:
    is_many = isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)
    return list(given) if is_many else [given]  # type: ignore[call-overload]


def _checked(rows: Iterable[tuple[str, list[str]]]) -> Cast:
    cast, places = [], dict[str, str]()
    for place, row in rows:
        names = tuple(dict.fromkeys(" ".join(name.split()) for name in row if spelling(name)))
        if not names:
            raise InputError(f"{place}: has no name.")
        for name in names:
            if len(name) > MAX_NAME_LENGTH:
                raise InputError(f"{place}: a name may have {MAX_NAME_LENGTH} characters.")
            if (other := places.setdefault(spelling(name), place)) != place:
                raise InputError(
                    f"{place}: {name!r} is also at {other}. Leave out a name that two characters "
                    "share, and its context will decide."
                )
        if len(places) > MAX_NAMES:
            raise InputError(f"{place}: a cast may have {MAX_NAMES:,} names.")
        cast.append(names)
    return tuple(cast)
