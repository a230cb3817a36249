"""Resolve a large collection of jsonlines or Parquet on a Ray cluster."""

import logging
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_coref.cli.options import positive
from fairseq_coref.cli.prediction import add_model, model_choice, report_failures
from fairseq_coref.cli.texts import add_text_options, input_reader
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import STANDARD_INPUT, whole_folder
from fairseq_coref.networks.model_location import locate_model

if TYPE_CHECKING:
    from fairseq_coref.serving.jobs.ray.worker import Report

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        metavar="PATH",
        type=Path,
        nargs="+",
        help="jsonlines or .parquet with 'text', or a folder; every machine must see it",
    )
    parser.add_argument("--out", metavar="FOLDER", type=Path, required=True, help="a new folder")
    add_text_options(parser)
    parser.add_argument("--singletons", action=BooleanOptionalAction, help="as for resolve")
    parser.add_argument(
        "--part-words",
        metavar="N",
        type=positive,
        default=100_000,
        help="about this many in each output file (default: 100000)",
    )
    add_model(parser).add_argument(
        "--workers", metavar="N", type=positive, help="(default: as many as the cluster holds)"
    )


def run(options: Namespace) -> None:
    from fairseq_coref.resolving.pipeline import Pipeline
    from fairseq_coref.serving.jobs.ray.cluster import connected, plan_workers, resolve_files

    if options.device not in (None, "cpu", "cuda"):
        raise InputError("--device must be cpu or cuda. The cluster gives each worker its GPU.")
    files, threads = _files(options), options.threads or 1
    model = model_choice(options, locate_model(options.model), False, threads)
    pipeline = Pipeline(model, options.singletons, warns_of_language=False)  # its reports do
    reader = input_reader(options)
    with connected(), whole_folder(options.out) as draft:
        workers, gpus = plan_workers(options.workers, threads, options.device)
        job = files, reader, options.part_words, pipeline, draft
        failures, total = _follow(resolve_files(*job, workers=workers, threads=threads, gpus=gpus))
        if not total:
            raise InputError("the input holds no documents.")
        if failures == total:
            report_failures(failures, total)
        for leftover in draft.glob(".*"):  # of a worker that was killed as it wrote
            leftover.unlink()
    report_failures(failures, total)


def _files(options: Namespace) -> list[Path]:
    from fairseq_coref.formats.inputs import input_files
    from fairseq_coref.serving.jobs.ray.parts import is_parquet

    if STANDARD_INPUT in options.paths:
        raise InputError("a cluster cannot read standard input. Give files.")
    if options.out.exists() and (not options.out.is_dir() or any(options.out.iterdir())):
        raise InputError(f"{options.out}: exists already. Give a new folder.")
    files = [file.absolute() for file in input_files(options.paths, options.out)]
    if not files:
        raise InputError("the input holds no documents.")
    if len(set(map(is_parquet, files))) > 1:
        other = next(file for file in files if not is_parquet(file))
        raise InputError(f"{other}: is not Parquet, and other inputs are. Give one kind.")
    return files


def _follow(reports: Iterable["Report"]) -> tuple[int, int]:
    """The number of documents that failed, and of all."""
    from fairseq_coref.core.progress import ProgressDisplay

    failures, total, replaced, has_warned = 0, 0, set[str](), False
    with ProgressDisplay("resolving") as display:
        for report in reports:
            if report.fatal:
                raise InputError(report.fatal)
            for error in report.errors:
                logger.error("%s", error)
            for name in sorted(report.replaced - replaced):
                logger.warning("the input's field %r is replaced.", name)
            replaced |= report.replaced
            if report.language_warning and not has_warned:
                logger.warning("%s", report.language_warning)
                has_warned = True
            failures, total = failures + len(report.errors), total + report.documents
            display.update(total, None, f"{total:,} documents")
    return failures, total
