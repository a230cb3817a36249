"""Write a corpus in another format."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import CORPUS_HELP, OUT_HELP, add_reading, reader
from fairseq_coref.formats import output_format, write_corpus


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN", type=Path, help=CORPUS_HELP)
    parser.add_argument("out", metavar="OUT", type=Path, help=OUT_HELP)
    add_reading(parser)


def run(options: Namespace) -> None:
    output_format(options.out)
    write_corpus(reader(options)(options.source), options.out)
