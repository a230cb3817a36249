"""Print each window of a corpus as a line of JSON, with its words and renumbered tags."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli import run_script
from fairseq_coref.cli.options import CORPUS_HELP, add_reading, positive, reader
from fairseq_coref.losses import Losses
from fairseq_coref.prepared.subset import Layout, Subset
from fairseq_coref.text.aligned_bpe import AlignedBpe


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="PATH", type=Path, help=CORPUS_HELP)
    parser.add_argument("--sentences", metavar="N", type=positive, default=2, help="in a window")
    parser.add_argument("--mention-only", action="store_true", help="tags with no entity numbers")
    add_reading(parser)


def run(options: Namespace) -> None:
    documents, losses = reader(options)(options.corpus), Losses()
    layout = Layout(options.sentences, mention_only=options.mention_only)
    subset = Subset.split("", documents, layout, AlignedBpe(""), losses)
    for document, window, words, _, tags in subset.examples:
        place = {"doc_key": documents[document].key, "sentences": window}
        print(json.dumps(place | {"tokens": words, "tags": tags}))
    losses.warn("A window")


if __name__ == "__main__":
    run_script(__doc__, add_arguments, run)
