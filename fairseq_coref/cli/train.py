"""Train a model on annotated corpora. Run it again to resume."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from fairseq_coref.cli.options import add_reading, add_subsets, positive, subsets, whole_number
from fairseq_coref.errors import InputError
from fairseq_coref.model_folder import ARCHITECTURES
from fairseq_coref.model_location import locate_model
from fairseq_coref.networks.settings import DEFAULT_ENCODER
from fairseq_coref.render.terminal import printable
from fairseq_coref.training.request import Request


def add_arguments(parser: ArgumentParser) -> None:
    add_subsets(parser, train_required=True)
    parser.add_argument("--out", metavar="MODEL", type=Path, required=True, help="folder to write")
    parser.add_argument("--arch", choices=ARCHITECTURES, help="(default: pointer)")
    parser.add_argument(
        "--init", metavar="MODEL", help="a model to fine-tune: a folder, a hub name, or english"
    )
    parser.add_argument("--epochs", metavar="N", type=positive, help="(default: by corpus size)")
    parser.add_argument("--seed", metavar="N", type=whole_number, default=1, help="(default: 1)")
    parser.add_argument("--compact", action="store_true", help="store the weights as float16")
    add_reading(parser)
    pointer = parser.add_argument_group("pointer")
    pointer.add_argument(
        "--encoder",
        metavar="NAME",
        help=f"Hugging Face name or folder (default: {DEFAULT_ENCODER})",
    )
    pointer.add_argument(
        "--adapter-rank", metavar="N", type=positive, help="train adapters, not the whole encoder"
    )
    pointer.add_argument(
        "--frozen-layers", metavar="N", type=positive, help="leave the lowest layers as they are"
    )
    tex2kor = parser.add_argument_group("tex2kor")
    tex2kor.add_argument("--sentences", metavar="N", type=positive, help="in a window (default: 2)")
    tex2kor.add_argument("--bpe", metavar="MERGES", type=positive, help="use aligned BPE")
    parser.add_argument(
        "fairseq_flags", metavar="-- FLAG", nargs="*", help="passed on to fairseq-train"
    )


def run(options: Namespace) -> None:
    options.fairseq_flags = tuple(options.fairseq_flags)
    if options.fairseq_flags and not options.fairseq_flags[0].startswith("-"):
        raise InputError(
            f"unexpected {options.fairseq_flags[0]!r}. --train, --valid and --test take one path "
            "each: give a folder for many files."
        )
    options.init = options.init and str(locate_model(options.init))
    request = Request(**{field.name: getattr(options, field.name) for field in fields(Request)})
    request.architecture()
    documents, schemes = subsets(options)

    from fairseq_coref.render.score_table import print_scores
    from fairseq_coref.training.pipeline import train

    scores = train(request, documents, schemes, options.out, options.command_line)
    for name, by_scheme in scores.items():
        for scheme, own in by_scheme.items():
            note = ", which chose the checkpoint" if name == "valid" else ""
            print(f"\n{name} ({printable(scheme)}){note}:")
            print_scores(own)
