"""Split the tokens of chunk_documents.py's windows into pieces, and spread their tags."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli import run_script
from fairseq_coref.cli.options import positive
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_lines
from fairseq_coref.core.pieces import spread_tags
from fairseq_coref.data.sequences.aligned_bpe import AlignedBpe


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("windows", type=Path, help="their file, or - for standard input")
    merges = parser.add_mutually_exclusive_group(required=True)
    merges.add_argument("--codes", type=Path, help="a subword-nmt codes file, as DATA/bpe.codes")
    merges.add_argument("--merges", type=positive, help="or learn this many from the windows")
    parser.add_argument("--unaligned", action="store_true", help="leave one tag for each word")


def run(options: Namespace) -> None:
    try:
        rows = [json.loads(line) for line in read_lines(options.windows) if line.strip()]
        if options.codes:
            bpe = AlignedBpe("\n".join(read_lines(options.codes)))
        else:
            bpe = AlignedBpe.learn((word for row in rows for word in row["tokens"]), options.merges)
        for row in rows:
            row["tokens"], row["lengths"] = bpe.segment(row["tokens"])
            if not options.unaligned:
                row["tags"] = spread_tags(row["tags"], row["lengths"])
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{options.windows}: not from chunk_documents.py ({error}).") from None
    for row in rows:
        print(json.dumps(row))


if __name__ == "__main__":
    run_script(__doc__, add_arguments, run)
