"""What the commands that run a model share."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairseq_coref.cli.options import add_encoder, add_reading
from fairseq_coref.errors import InputError
from fairseq_coref.model_folder import weights_digest
from fairseq_coref.model_location import DEFAULT_MODEL, MODEL_HELP

if TYPE_CHECKING:
    from fairseq_coref.batch.inputs import Input
    from fairseq_coref.batch.writers import Writer
    from fairseq_coref.prediction import Predictor


def add_texts(parser: ArgumentParser, at_least: str) -> None:
    parser.add_argument(
        "paths",
        metavar="PATH",
        type=Path,
        nargs=at_least,
        help="a .txt or .md file, jsonlines with 'text', a corpus, a folder, or - for stdin",
    )
    parser.add_argument("--language", default="en", help="of raw text, as a code (default: en)")
    add_reading(parser)


def add_model(parser: ArgumentParser) -> Any:
    model = parser.add_argument_group("model")
    model.add_argument("--model", default=DEFAULT_MODEL, help=f"{MODEL_HELP} (default: english)")
    model.add_argument("--scheme", help="annotation rules; english has ontonotes, gum and litbank")
    model.add_argument("--full-precision", action="store_true", help="never use bfloat16")
    add_encoder(model)
    return model


def load(options: Namespace, model: Path, given_mentions: bool) -> "Predictor":
    from fairseq_coref.prediction import load_predictor

    return load_predictor(
        model,
        scheme=options.scheme,
        given_mentions=given_mentions,
        encoder=options.encoder,
        full_precision=options.full_precision,
    )


def run_job(
    options: Namespace,
    model: Path,
    inputs: Iterable["Input | InputError"],
    writer: "Writer",
    settings: Sequence[str],
    given_mentions: bool = False,
    singletons: bool | None = None,
) -> None:
    """The output depends on the options named in `settings`, so resuming needs the same ones."""
    from fairseq_coref.batch.job import Job
    from fairseq_coref.batch.meter import WordMeter
    from fairseq_coref.batch.output_file import open_output
    from fairseq_coref.render.progress import ProgressDisplay
    from fairseq_coref.text.raw import TextSplitter

    record = {name: str(getattr(options, name)) for name in (*settings, "full_precision")}
    record["model"] = weights_digest(model) if options.out else ""
    with (
        open_output(options.out, record, options.resume) as output,
        ProgressDisplay("resolving") as display,
    ):
        Job(
            partial(load, options, model, given_mentions),
            given_mentions,
            singletons,
            TextSplitter(options.language),
            writer,
            output,
            WordMeter(display, shares_terminal=not options.out and sys.stdout.isatty()),
        ).run(inputs)
    writer.losses.warn(f"The {writer.format} format")
    failures, total = output.progress.failures, output.progress.inputs
    if failures:
        rest = ", and the rest were written" if failures < total else ""
        raise InputError(f"{failures} of {total} document(s) failed{rest}.")
