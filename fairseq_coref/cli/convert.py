"""Write a corpus in another format."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import CORPUS_HELP, OUT_HELP, add_reading, reader
from fairseq_coref.errors import InputError
from fairseq_coref.formats import output_format, write_corpus


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN", type=Path, help=CORPUS_HELP)
    parser.add_argument("out", metavar="OUT", type=Path, help=OUT_HELP)
    parser.add_argument(
        "--without-genres", metavar="GENRE", nargs="+", default=[], help="leave their documents out"
    )
    add_reading(parser)


def run(options: Namespace) -> None:
    output_format(options.out)
    documents = reader(options)(options.source)
    genres = {document.genre for document in documents if document.genre}
    if unknown := sorted(set(options.without_genres) - genres):
        raise InputError(
            f"{options.source}: has no genre {unknown[0]!r}. "
            f"It has: {', '.join(sorted(genres)) or 'none'}."
        )
    kept = [document for document in documents if document.genre not in options.without_genres]
    if not kept:
        raise InputError(f"{options.source}: --without-genres leaves none of its documents.")
    write_corpus(kept, options.out)
