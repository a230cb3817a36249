"""Turn corpora into data for fairseq-train and fairseq-generate."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import add_corpus_reading, add_multiwords, add_subsets, subsets
from fairseq_coref.cli.preparation import add_preparation, preparation, with_split_multiwords
from fairseq_coref.core.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add_subsets(parser, train_required=False)
    parser.add_argument("--out", metavar="DATA", type=Path, required=True, help="folder to write")
    parser.add_argument(
        "--like", metavar="DATA", type=Path, help="reuse its dictionaries, BPE and settings"
    )
    add_multiwords(parser)
    add_corpus_reading(parser)
    add_preparation(parser, default_window="whole documents")


def run(options: Namespace) -> None:
    from fairseq_coref.data.folder import PreparedData, check_replaceable, prepare

    check_replaceable(options.out)
    choices = preparation(options)
    like = PreparedData.open(options.like) if options.like else None
    if like:
        like.encoding.check_agrees(choices, "the data of --like")
        if not (options.train or options.valid or options.test):
            raise InputError("give the documents to prepare with --train, --valid or --test.")
        if options.like.resolve() == options.out.resolve():
            raise InputError("--out would replace the data of --like. Give it a new folder.")
        if not options.train and (choices.sentence_pairs or choices.self_pairs is not None):
            raise InputError("only training documents are paired. Give --train.")
    elif not options.train:
        raise InputError("give --train, or --like to reuse the dictionaries of earlier data.")

    documents, schemes = subsets(options, like.schemes if like else ())
    split = options.split_multiwords or bool(like and like.split_multiwords)
    if split:
        documents = with_split_multiwords(documents)
    prepare(options.out, documents, schemes, choices, like.encoding if like else None, split)
