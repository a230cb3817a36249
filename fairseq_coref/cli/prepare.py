"""Turn corpora into data for fairseq-train and fairseq-generate."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import add_reading, add_subsets, positive, subsets
from fairseq_coref.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    add_subsets(parser, train_required=False)
    parser.add_argument("--out", metavar="DATA", type=Path, required=True, help="folder to write")
    parser.add_argument(
        "--sentences", metavar="N", type=positive, help="in a window (default: whole documents)"
    )
    parser.add_argument("--bpe", metavar="MERGES", type=positive, help="learn aligned BPE on train")
    parser.add_argument(
        "--like", metavar="DATA", type=Path, help="reuse its dictionaries, BPE and settings"
    )
    add_reading(parser)


def run(options: Namespace) -> None:
    from fairseq_coref.prepared.folder import PreparedData, check_replaceable, prepare

    check_replaceable(options.out)
    if not options.like:
        if not options.train:
            raise InputError("give --train, or --like to reuse the dictionaries of earlier data.")
        prepare(options.out, *subsets(options), sentences=options.sentences, merges=options.bpe)
        return
    like = PreparedData.open(options.like)
    if options.bpe or options.sentences not in (None, like.encoding.sentences):
        raise InputError("--like brings its own --sentences and --bpe. Leave them out.")
    if not (options.train or options.valid or options.test):
        raise InputError("give the documents to prepare with --train, --valid or --test.")
    if options.like.resolve() == options.out.resolve():
        raise InputError("--out would replace the data of --like. Give it a new folder.")
    prepare(options.out, *subsets(options, like.schemes), like=like.encoding)
