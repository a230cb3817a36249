"""What the commands that run a model share."""

import sys
from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairseq_coref.cli.options import add_device, add_encoder, input_paths, positive
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.overwriting import check_apart
from fairseq_coref.core.processes import usable_cores
from fairseq_coref.networks.model_folder import weights_digest
from fairseq_coref.networks.model_location import (
    DEFAULT_MODEL,
    MODEL_HELP,
    default_language,
    encoder_location,
    locate_model,
    model_files,
)
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.text.language import AUTO, code_or_auto

if TYPE_CHECKING:
    from fairseq_coref.formats.inputs import Input
    from fairseq_coref.serving.jobs.writers import Writer


class _Ensemble(Action):
    """Its first model takes the place of --model, and `ensemble` holds the rest."""

    def __call__(self, parser: Any, options: Namespace, names: Any, _: Any = None) -> None:
        if len(names) < 2 or options.ensemble:
            parser.error("give --ensemble once, with two or more models.")
        options.model, *options.ensemble = names


def add_model(parser: ArgumentParser) -> Any:
    model = parser.add_argument_group("model")
    which = model.add_mutually_exclusive_group()
    which.add_argument("--model", default=DEFAULT_MODEL, help=f"{MODEL_HELP} (default: english)")
    which.add_argument(
        "--ensemble",
        metavar="MODEL",
        nargs="+",
        action=_Ensemble,
        default=(),
        help="several pointer models, whose scores are averaged",
    )
    model.add_argument("--scheme", help="annotation rules; english has ontonotes, gum and litbank")
    model.add_argument("--full-precision", action="store_true", help="compute in float32 alone")
    add_encoder(model)
    add_device(model)
    model.add_argument("--threads", metavar="N", type=positive, help="of each process, on a CPU")
    return model


def chosen_language(options: Namespace, model: Path) -> str:
    return default_language(model) if options.language is None else code_or_auto(options.language)


def job_language(options: Namespace, model: Path) -> str:
    """`multilingual` once took all for English, and a run that began so goes on so."""
    from fairseq_coref.serving.jobs.output_file import earlier_settings

    language = chosen_language(options, model)
    if language == AUTO and options.language is None and options.resume and options.out:
        return "en" if earlier_settings(options.out).get("language") == "en" else AUTO
    return language


def model_choice(
    options: Namespace, model: Path, given_mentions: bool, threads: int | None, zeros: bool = False
) -> ModelChoice:
    return ModelChoice(
        model.absolute(),
        scheme=options.scheme,
        given_mentions=given_mentions,
        encoder=encoder_location(options.encoder),
        full_precision=options.full_precision,
        device=options.device,
        threads=threads,
        language=chosen_language(options, model),
        ensemble=tuple(locate_model(name).absolute() for name in options.ensemble),
        zeros=zeros,
    )


def run_job(
    options: Namespace,
    model: Path,
    inputs: Iterable["Input | InputError"],
    writer: "Writer",
    settings: Sequence[str],
    given_mentions: bool = False,
    singletons: bool | None = None,
    *,
    characters: Path | None = None,
    settles: bool = True,
    zeros: bool = False,
) -> None:
    """The output depends on the options named in `settings`, so resuming needs the same ones."""
    from fairseq_coref.core.progress import ProgressDisplay
    from fairseq_coref.resolving.pipeline import Pipeline
    from fairseq_coref.serving.jobs.job import Job
    from fairseq_coref.serving.jobs.meter import WordMeter
    from fairseq_coref.serving.jobs.output_file import open_output
    from fairseq_coref.settling.cast import cast_of

    workers = options.workers
    threads = options.threads or (max(1, usable_cores() // workers) if workers > 1 else None)
    cast = cast_of(characters)
    choice = model_choice(options, model, given_mentions, threads, zeros)
    pipeline = Pipeline(choice, singletons, cast, settles)
    record = {name: str(vars(options)[name]) for name in (*settings, "full_precision")}
    record |= {"tokenized": "True"} if options.tokenized else {}
    record |= {"characters": str(cast)} if cast else {}
    record["model"] = weights_digest(model) if options.out else ""
    if options.out and choice.is_ensemble:
        record["ensemble"] = " ".join(map(weights_digest, choice.members[1:]))
    if options.out:
        _check_inputs_are_kept(options, model, *choice.members[1:])
    with (
        open_output(options.out, record, options.resume, writer.tool_files) as output,
        ProgressDisplay("resolving") as display,
    ):
        shares_terminal = not options.out and sys.stdout.isatty()
        meter = WordMeter(display, output.progress, shares_terminal)
        Job(pipeline, workers, writer, output, meter).run(inputs)
    writer.omissions.warn(f"The {writer.format} format")
    report_failures(output.progress.failures, output.progress.inputs)


def _check_inputs_are_kept(options: Namespace, *models: Path) -> None:
    from fairseq_coref.serving.jobs.output_file import working_files

    of_models = [file for model in models for file in model_files(model, options.encoder)]
    for file in *working_files(options.out), options.out:
        check_apart(file, *input_paths(options), *of_models)


def report_failures(failures: int, total: int) -> None:
    if failures:
        rest = ", and the rest were written" if failures < total else ""
        raise InputError(f"{failures} of {total} document(s) failed{rest}.")
