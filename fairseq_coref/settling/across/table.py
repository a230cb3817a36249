"""The table of a collection's entities, which a user may correct and give back."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_text, whole_file

_COLUMNS = "id", "name", "aliases", "type", "documents", "mentions", "found_as", "context"
_DELIMITERS = ",;\t"
_MAX_TITLE_LINES = 10
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


@dataclass(frozen=True)
class Identity:
    """One person, body or place of a collection: a row of the table."""

    id: str
    name: str
    aliases: tuple[str, ...] = ()
    type: str | None = None
    documents: int = 0
    mentions: int = 0
    found_as: tuple[str, ...] = ()  # the names before any correction
    context: str = field(default="", repr=False)  # what tells it from its namesakes
    notes: dict[str, str] = field(default_factory=dict, hash=False)  # the user's own columns


def write_table(path: Path, identities: Iterable[Identity]) -> None:
    """With a byte-order mark, without which Excel misreads UTF-8."""
    identities = list(identities)
    notes = list(dict.fromkeys(name for own in identities for name in own.notes))
    with whole_file(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(_cell, [*_COLUMNS, *notes]))
        for own in identities:
            cells = [*map(vars(own).get, _COLUMNS), *map(own.notes.get, notes)]
            writer.writerow(map(_cell, cells))


def _cell(value: object) -> str:
    """An apostrophe keeps a spreadsheet from running it."""
    if isinstance(value, tuple):
        value = "; ".join(name.replace(";", ",") for name in value)
    text = "" if value is None else str(value)
    return "'" * bool(_FORMULA.match(text)) + text


def read_table(path: Path, encoding: str = "utf-8") -> list[Identity]:
    """Only the column `name` is needed."""
    identities, lines = [], dict[str, int]()
    for line, cells in _rows(path, read_text(path, encoding).removeprefix("\ufeff")):
        own_id, name = cells.get("id", ""), cells["name"]
        if not name:
            raise InputError(f"{path}:{line}: has no name. Give it one, or remove the row.")
        if own_id and lines.setdefault(own_id, line) != line:
            raise InputError(
                f"{path}:{line}: line {lines[own_id]} has the id {own_id!r} too. To join two "
                "entities, keep one row and list all their names in its aliases."
            )
        identities.append(
            Identity(
                own_id,
                name,
                _names(cells.get("aliases", "")),
                cells.get("type") or None,
                found_as=_names(cells.get("found_as", "")),
                context=cells.get("context", ""),
                notes={key: value for key, value in cells.items() if key not in _COLUMNS},
            )
        )
    return identities


def _names(cell: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, re.split(r"[;\n]", cell))))


def _rows(path: Path, text: str) -> Iterator[tuple[int, dict[str, str]]]:
    lines = io.StringIO(text, newline=None).readlines()
    above, delimiter, header = _header(path, lines)
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True, strict=True)
    line = above + 1
    try:
        for cells in reader:
            cells = [_text(cell.strip()) for cell in cells]
            if any(cells[len(header) :]):
                raise csv.Error(f"a cell that holds {delimiter!r} must be in quotes")
            if any(cells):
                padded = enumerate(zip(header, cells + [""] * len(header), strict=False), 1)
                yield line, {key or f"column {n}": own for n, (key, own) in padded if key or own}
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}:{line}: does not fit the header: {error}.") from None


def _text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The lines down to it, its delimiter, and its names."""
    for number, line in enumerate(lines[:_MAX_TITLE_LINES], 1):
        delimiter = max(_DELIMITERS, key=line.count)
        cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
        names = [_text(cell.strip()) for cell in cells]
        names = [name.lower() if name.lower() in _COLUMNS else name for name in names]
        if len(given := list(filter(None, names))) > len(set(given)) and "name" in names:
            raise InputError(f"{path}:{number}: two columns have one heading. Rename one.")
        if "name" in names:
            return number, delimiter, names
    raise InputError(
        f"{path}: expected a header with the column 'name', and maybe 'id', 'aliases'."
    )
