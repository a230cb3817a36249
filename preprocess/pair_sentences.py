"""Write pairs of a corpus's sentences as a corpus: every two, or each with itself."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli import run_script
from fairseq_coref.cli.options import (
    CORPUS_HELP,
    OUT_HELP,
    add_corpus_reading,
    add_seed,
    reader,
    whole_number,
)
from fairseq_coref.cli.preparation import pair_cap
from fairseq_coref.core.document import Document, marks_singletons
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.data.augment.pairing import ALL_PAIRS, self_pairs, sentence_pairs
from fairseq_coref.formats import output_format, write_corpus


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="IN", type=Path, help=CORPUS_HELP)
    parser.add_argument("out", metavar="OUT", type=Path, help=OUT_HELP)
    kind = parser.add_mutually_exclusive_group()
    kind.add_argument("--sentence-pairs", metavar="all|N", type=pair_cap, default=ALL_PAIRS)
    kind.add_argument("--self-pairs", metavar="BETWEEN", type=whole_number)
    add_seed(parser)
    add_corpus_reading(parser)


def run(options: Namespace) -> None:
    output_format(options.out)
    write_corpus(_pairs(options), options.out)


def _pairs(options: Namespace) -> list[Document]:
    omissions = Omissions()
    documents = list(map(omissions.drop_crossing_sentences, reader(options)(options.corpus)))
    if options.self_pairs is None:
        pairs = list(sentence_pairs(documents, options.sentence_pairs, options.seed))
    else:
        pairs = list(self_pairs(documents, options.self_pairs, options.seed))
    if not pairs:
        raise InputError(f"{options.corpus}: no document has enough sentences to pair.")
    if not marks_singletons(documents):
        pairs = list(map(omissions.drop_singletons, pairs))
    omissions.warn("A pair")
    return pairs


if __name__ == "__main__":
    run_script(__doc__, add_arguments, run)
