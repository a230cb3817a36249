"""The texts that `resolve` and `label` read: their options, and their files."""

from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path

from fairseq_coref.cli.options import add_reading, positive
from fairseq_coref.formats.inputs import Input, InputReader, Inputs, input_files
from fairseq_coref.text.given import MARKUPS
from fairseq_coref.text.language import AUTO, code_or_auto


def add_texts(parser: ArgumentParser, at_least: str) -> None:
    parser.add_argument(
        "paths",
        metavar="PATH",
        type=Path,
        nargs=at_least,
        help="text, Markdown, HTML, PDF, Word, mail, subtitles, CSV, JSON, corpus, folder, or -",
    )
    add_text_options(parser)
    parser.add_argument(
        "--workers",
        metavar="N",
        type=positive,
        default=1,
        help="processes, each with a copy of the model (default: 1)",
    )


def add_text_options(parser: ArgumentParser) -> None:
    add_language(parser)
    add_reading(parser)
    parser.add_argument(
        "--text-field",
        metavar="NAME",
        default="text",
        help="the column or field of a row that holds its text (default: text)",
    )
    parser.add_argument(
        "--markup",
        choices=(*MARKUPS, "plain"),
        help="what the texts are written in (default: as a file's extension says, else plain)",
    )
    parser.add_argument(
        "--no-guess-speakers",
        dest="guess_speakers",
        action="store_false",
        help='do not take the "Ana:" that starts a line of raw text for a speaker',
    )


def add_language(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language",
        help="of the text, as a code or auto (default: auto for multilingual, else en)",
    )


def input_reader(options: Namespace, in_pieces: bool = False) -> InputReader:
    form = options.text_field, options.markup, options.guess_speakers
    corpora = {
        "language": code_or_auto(options.language or AUTO),
        "tokenized": options.tokenized,
        "needs_mentions": vars(options).get("given_mentions", False),
    }
    return InputReader(options.encoding, options.lenient, in_pieces, *form, **corpora)


def read_texts(options: Namespace, text: str | None = None, in_pieces: bool = False) -> Inputs:
    """`text`, then the paths. A path that is missing is refused now, and the rest read lazily."""
    reader = input_reader(options, in_pieces)
    given = [] if text is None else [Input("text", reader.written(text))]
    return chain(given, reader.read(input_files(options.paths, options.out)))
