"""Write a corpus with tokens such as Euskal_Herria split, and their tags moved to match."""

from argparse import ArgumentParser

from fairseq_coref.cli import convert, run_script


def add_arguments(parser: ArgumentParser) -> None:
    convert.add_arguments(parser)
    parser.set_defaults(split_multiwords=True)


if __name__ == "__main__":
    run_script(__doc__, add_arguments, convert.run)
