"""The texts that `resolve` and `label` read: their options, and their files."""

from argparse import ArgumentParser, Namespace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_coref.cli.options import add_reading, positive

if TYPE_CHECKING:
    from fairseq_coref.formats.inputs import InputReader, Inputs


def add_texts(parser: ArgumentParser, at_least: str) -> None:
    parser.add_argument(
        "paths",
        metavar="PATH",
        type=Path,
        nargs=at_least,
        help="a .txt or .md file, jsonlines with 'text', a corpus, a folder, or - for stdin",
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


def add_language(parser: ArgumentParser) -> None:
    parser.add_argument("--language", default="en", help="of raw text, as a code (default: en)")


def input_reader(options: Namespace, in_pieces: bool = False) -> "InputReader":
    from fairseq_coref.formats.inputs import InputReader

    return InputReader(options.encoding, options.lenient, in_pieces)


def read_texts(options: Namespace, in_pieces: bool = False) -> "Inputs":
    """--text, then the paths. A path that is missing is refused now, and the rest read lazily."""
    from fairseq_coref.formats.inputs import Input, input_files

    files, text = input_files(options.paths, options.out), getattr(options, "text", None)
    given = [] if text is None else [Input("text", text)]
    return chain(given, input_reader(options, in_pieces).read(files))
