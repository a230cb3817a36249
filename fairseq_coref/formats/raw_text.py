"""A file of plain text, Markdown or HTML."""

from itertools import chain

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.charsets import page_text
from fairseq_coref.formats.text_file import Input, Inputs, TextFile

_PIECE_CHARACTERS = 20_000


def read_text(file: TextFile, markup: str | None = None) -> Inputs:
    if file.reading.in_pieces and (file.reading.markup or markup) in (None, "plain"):
        yield from _pieces(file)
    else:
        text = page_text(file) if "html" in (markup, file.reading.markup) else file.whole()
        yield file.as_input(file.reading.written(text, markup))


def _pieces(file: TextFile) -> Inputs:
    """Cut between paragraphs or, where none ends for long, between lines."""
    piece, size, first = [], 0, 0
    for number, line in enumerate(chain(file.lines(), [""]), 1):
        piece.append(line)
        size += len(line)
        if not line or size > _PIECE_CHARACTERS * (10 if line.strip() else 1):
            try:
                text = file.checked("".join(piece), first)
                yield Input(f"{file.name}:{first + 1}", file.reading.written(text))
            except InputError as error:
                yield InputError(f"{error} Lines {first + 1} to {number} are left out.")
            piece, size, first = [], 0, number
