"""Print each window of a corpus as a line of JSON, with its words and renumbered tags."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli import run_script
from fairseq_coref.cli.options import CORPUS_HELP, add_corpus_reading, positive, reader
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.data.sequences.aligned_bpe import AlignedBpe
from fairseq_coref.data.subset import Layout, Subset


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="PATH", type=Path, help=CORPUS_HELP)
    parser.add_argument("--sentences", metavar="N", type=positive, default=2, help="in a window")
    parser.add_argument("--mention-only", action="store_true", help="tags with no entity numbers")
    add_corpus_reading(parser)


def run(options: Namespace) -> None:
    documents, omissions = reader(options)(options.corpus), Omissions()
    layout = Layout(options.sentences, mention_only=options.mention_only)
    subset = Subset.split("", documents, layout, AlignedBpe(""), omissions)
    for document, window, words, _, tags in subset.examples:
        place = {"doc_key": documents[document].key, "sentences": window}
        sizes = list(map(len, documents[document].sentences[slice(*window)]))
        print(json.dumps(place | {"sentence_lengths": sizes, "tokens": words, "tags": tags}))
    omissions.warn("A window")


if __name__ == "__main__":
    run_script(__doc__, add_arguments, run)
