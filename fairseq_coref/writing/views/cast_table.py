"""A document's people as a table: aligned on a terminal, and else separated by tabs."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from fairseq_coref.core.terminal import printable

if TYPE_CHECKING:
    from fairseq_coref.resolving.results import Document

_COLUMNS = "name", "aliases", "mentions", "quotations"
HEADER = "\t".join([*_COLUMNS, "document"]) + "\n"


def tab_separated(name: str, document: "Document") -> str:
    return "".join("\t".join(map(_cell, [*row, name])) + "\n" for row in _rows(document))


def aligned(name: str, document: "Document") -> str:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(*_COLUMNS, title=Text(printable(name)), title_justify="left", box=None)
    for column in table.columns:
        column.overflow = "fold"
    for row in _rows(document):
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console()
    with console.capture() as captured:
        console.print(table)
    return captured.get()


def _rows(document: "Document") -> Iterator[tuple[str, ...]]:
    """Most mentioned first. A body, such as a ministry, is listed if it speaks."""
    spoken = Counter(id(quotation.speaker) for quotation in document.quotations)
    for entity in sorted(document.entities, key=lambda own: -len(own.mentions)):
        quotations = spoken[id(entity)]
        if quotations or entity.profile:
            yield entity.name, "; ".join(entity.aliases), str(len(entity.mentions)), str(quotations)


def _cell(text: str) -> str:
    """A spreadsheet would run a formula, and would read on past an opening quotation mark."""
    return "'" * text.startswith(tuple('=+-@"')) + printable(text)
