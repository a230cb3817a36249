"""Train a model on annotated corpora. Run it again to resume."""

import shlex
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from fairseq_coref.cli.options import (
    add_corpus_reading,
    add_device,
    add_multiwords,
    add_subsets,
    positive,
    subsets,
    whole_number,
)
from fairseq_coref.cli.preparation import add_preparation, preparation, with_split_multiwords
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.terminal import printable
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.networks.settings import DEFAULT_ENCODER
from fairseq_coref.resolving.architectures import TRAINED
from fairseq_coref.training.request import Request


def add_arguments(parser: ArgumentParser, needs_corpus: bool = True) -> None:
    add_subsets(parser, train_required=needs_corpus)
    parser.add_argument("--out", metavar="MODEL", type=Path, required=True, help="folder to write")
    parser.add_argument("--arch", choices=TRAINED, help="(default: pointer)")
    parser.add_argument("--init", metavar="MODEL", help="a model to fine-tune, as for resolve")
    parser.add_argument("--epochs", metavar="N", type=positive, help="(default: by corpus size)")
    parser.add_argument(
        "--folds", metavar="K", type=positive, help="cross-validate first, in K parts"
    )
    parser.add_argument(
        "--seeds",
        metavar="N",
        type=whole_number,
        nargs="+",
        default=[],
        help="train once with each, and report the mean and deviation; MODEL is the first",
    )
    parser.add_argument(
        "--encoder",
        metavar="NAME",
        help=f"Hugging Face name or folder (default for pointer: {DEFAULT_ENCODER})",
    )
    parser.add_argument("--compact", action="store_true", help="store the weights as float16")
    add_device(parser)
    parser.add_argument(
        "--processes",
        metavar="N",
        type=positive,
        help="on a CPU; each takes a batch of every update",
    )
    add_multiwords(parser)
    add_corpus_reading(parser)
    pointer = parser.add_argument_group("pointer")
    pointer.add_argument(
        "--encoder-layers", metavar="N", type=positive, help="drop the encoder's layers above these"
    )
    pointer.add_argument(
        "--adapter-rank", metavar="N", type=positive, help="train adapters, not the whole encoder"
    )
    pointer.add_argument(
        "--frozen-layers", metavar="N", type=positive, help="leave the lowest layers as they are"
    )
    parser.add_argument("--word-vectors", metavar="FILE", help="span_ranker: of GloVe or word2vec")
    parser.add_argument(
        "--given-mentions",
        action="store_true",
        help="learn only to link, where a corpus marks just some of its mentions",
    )
    add_preparation(parser, default_window="2")
    parser.add_argument(
        "fairseq_flags", metavar="-- FLAG", nargs="*", help="passed on to fairseq-train"
    )


def run(options: Namespace) -> None:
    train_and_report(checked_request(options), options)


def checked_request(options: Namespace) -> Request:
    options.fairseq_flags = tuple(options.fairseq_flags)
    if options.fairseq_flags and not options.fairseq_flags[0].startswith("-"):
        raise InputError(
            f"unexpected {options.fairseq_flags[0]!r}. --train, --valid and --test take one path "
            "each: give a folder for many files."
        )
    if options.folds == 1:
        raise InputError("--folds must be 2 or more.")
    if options.seeds:
        _check_seeds(options)
        options.seed = options.seeds[0]
    options.init = options.init and str(locate_model(options.init))
    options.preparation = preparation(options)
    request = Request(**{field.name: getattr(options, field.name) for field in fields(Request)})
    request.architecture()
    return request


def train_and_report(request: Request, options: Namespace) -> None:
    documents, schemes = subsets(options)
    documents = with_split_multiwords(documents) if options.split_multiwords else documents
    job = (request, documents, schemes, options.out, options.command_line)

    from fairseq_coref.scoring.reports.fold_table import fold_rows, seed_tables
    from fairseq_coref.scoring.reports.score_table import F1_COLUMNS, print_scores, print_table
    from fairseq_coref.training.evaluation import noting_given_zeros
    from fairseq_coref.training.folds import cross_validate
    from fairseq_coref.training.pipeline import train
    from fairseq_coref.training.seeds import seed_folder, train_other_seeds

    folds = cross_validate(*job) if options.folds else {}
    others = train_other_seeds(*job, options.seeds[1:]) if options.seeds else {}
    scores = train(*job, folds, others)
    for name, scheme, note, own in noting_given_zeros(scores, documents):
        note += ", with its mentions given" * options.given_mentions
        note += ", which chose the checkpoint" * (name == "valid")
        print(f"\n{name} ({printable(scheme)}){note}:")
        print_scores(own)
    for scheme, by_fold in folds.items():
        print(f"\ncross-validation ({printable(scheme)}):")
        print_table("Fold", F1_COLUMNS, fold_rows(by_fold))
    for name, scheme, rows in seed_tables({options.seed: scores} | others if others else {}):
        print(f"\n{name} ({printable(scheme)}), by seed:")
        print_table("Seed", F1_COLUMNS, rows)
    if others and request.architecture().name == "pointer":
        models = options.out, *(seed_folder(options.out, seed) for seed in others)
        print(f"\nTo resolve with them all: --ensemble {printable(shlex.join(map(str, models)))}")


def _check_seeds(options: Namespace) -> None:
    if len(set(options.seeds)) < max(2, len(options.seeds)):
        raise InputError("--seeds takes two or more different numbers. For one, use --seed.")
    if options.seed != 1 or any(own.partition("=")[0] == "--seed" for own in options.fairseq_flags):
        raise InputError("give --seeds or --seed, and not both.")
