"""Print the prose of Wikipedia dumps as plain text, each article once."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli import run_script
from fairseq_coref.data.wikipedia.dumps import read_pages
from fairseq_coref.data.wikipedia.wikitext import read_prose


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("dumps", metavar="DUMP", type=Path, nargs="+", help="XML or jsonlines")


def run(options: Namespace) -> None:
    seen = set()
    for page in (page for dump in options.dumps for page in read_pages(dump)):
        if not page.redirect and page.title not in seen:
            seen.add(page.title)
            for paragraph in read_prose(page.wikitext, page.site).paragraphs:
                print(paragraph.text, end="\n\n")


if __name__ == "__main__":
    run_script(__doc__, add_arguments, run)
