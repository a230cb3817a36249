"""Find the entities of raw text or of a corpus."""

import hashlib
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

from fairseq_coref.cli.options import add_encoder, add_reading, reader
from fairseq_coref.errors import InputError
from fairseq_coref.formats import format_named_by
from fairseq_coref.model_folder import WEIGHTS
from fairseq_coref.model_location import DEFAULT_MODEL, locate_model

_FORMATS = ("text", "jsonl", "conll", "conllu", "tags", "resolved", "html")
_EXTENSIONS = {"txt": "text", "htm": "html", "ndjson": "jsonl"}
# The output depends on these, so a run is resumed only with the same ones.
_SETTINGS = [
    "format",
    "scheme",
    "singletons",
    "language",
    "given_mentions",
    "resolved_text",
    "descriptions",
    "min_confidence",
    "key",
    "full_precision",
]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        metavar="PATH",
        type=Path,
        nargs="*",
        help="a .txt or .md file, jsonlines with 'text', a corpus, a folder, or - for stdin",
    )
    parser.add_argument("--text", help="a text to resolve")
    parser.add_argument("--language", default="en", help="of raw text, as a code (default: en)")
    add_reading(parser)

    model = parser.add_argument_group("model")
    model.add_argument(
        "--model", default=DEFAULT_MODEL, help="english (the default), a folder, or a hub name"
    )
    model.add_argument("--scheme", help="annotation rules; english has ontonotes, gum and litbank")
    model.add_argument("--given-mentions", action="store_true", help="link a corpus's own mentions")
    model.add_argument("--full-precision", action="store_true", help="never use bfloat16")
    add_encoder(model)

    output = parser.add_argument_group("output")
    output.add_argument("--out", type=Path, help="file to write (default: standard output)")
    output.add_argument(
        "--format",
        choices=_FORMATS,
        help="(default: the extension of --out, else text on a terminal, else jsonl)",
    )
    output.add_argument(
        "--singletons",
        action=BooleanOptionalAction,
        help="keep entities of one mention (default: only for a corpus, if the scheme has them)",
    )
    output.add_argument("--resume", action="store_true", help="carry on a run that was killed")
    output.add_argument("--key", type=Path, help="html: show the errors against this gold corpus")
    output.add_argument("--resolved-text", action="store_true", help="jsonl: add the resolved text")
    output.add_argument(
        "--descriptions", action="store_true", help='resolved text: replace "the company" too'
    )
    output.add_argument(
        "--min-confidence",
        metavar="P",
        type=_probability,
        help="resolved text: replace only at or above this (default: 0.5)",
    )


def _probability(text: str) -> float:
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(f"expected a number from 0 to 1, not {text!r}")


def _choose_format(options: Namespace) -> str:
    if options.format or not options.out:
        return options.format or ("text" if sys.stdout.isatty() else "jsonl")
    extension = format_named_by(options.out)
    if _EXTENSIONS.get(extension, extension) not in _FORMATS:
        raise InputError(f"{options.out}: its extension names no format. Give --format.")
    return _EXTENSIONS.get(extension, extension)


def _check(options: Namespace) -> None:
    rewrites = options.format == "resolved" or options.resolved_text
    faults = {
        "give a text with --text, or files, or - for standard input.": (
            options.text is None and not options.paths
        ),
        "--resume needs --out.": options.resume and not options.out,
        "--key needs --format html. `fairseq-coref score` gives the figures.": (
            options.key and options.format != "html"
        ),
        "--resolved-text is for jsonl. For the text alone, use --format resolved.": (
            options.resolved_text and options.format != "jsonl"
        ),
        "--descriptions and --min-confidence need --format resolved, or --resolved-text.": (
            not rewrites and (options.descriptions or options.min_confidence is not None)
        ),
        "resolved text follows English grammar, and needs --language en.": (
            rewrites and options.language != "en"
        ),
        "--text is not valid text in this terminal's encoding.": any(
            "\ud800" <= character <= "\udfff" for character in options.text or ""
        ),
    }
    for message, applies in faults.items():
        if applies:
            raise InputError(message)


def _settings(options: Namespace, model: Path) -> dict[str, Any]:
    with (model / WEIGHTS).open("rb") as weights:
        digest = hashlib.file_digest(weights, "sha256").hexdigest() if options.out else ""
    return {name: str(getattr(options, name)) for name in _SETTINGS} | {"model": digest}


def run(options: Namespace) -> None:
    from fairseq_coref.batch.inputs import Input, InputReader, input_files
    from fairseq_coref.batch.job import Job
    from fairseq_coref.batch.meter import WordMeter
    from fairseq_coref.batch.output_file import open_output
    from fairseq_coref.batch.writers import Writer
    from fairseq_coref.render.progress import ProgressDisplay
    from fairseq_coref.text.raw import TextSplitter

    options.format = _choose_format(options)
    _check(options)
    files = input_files(options.paths, options.out)
    model = locate_model(options.model)
    rewriting = {"descriptions": options.descriptions, "min_confidence": options.min_confidence}
    writer = Writer(
        options.format,
        language=options.language,
        colour=not options.out and sys.stdout.isatty() and not os.environ.get("NO_COLOR"),
        many=bool(files),
        with_resolved_text=options.resolved_text,
        rewriting={name: value for name, value in rewriting.items() if value is not None},
        key=options.key and {d.key: d for d in reader(options)(options.key)},
    )
    given = [] if options.text is None else [Input("text", options.text)]
    inputs = chain(given, InputReader(options.encoding, options.lenient).read(files))

    with (
        open_output(options.out, _settings(options, model), options.resume) as output,
        ProgressDisplay("resolving") as display,
    ):
        Job(
            partial(_load, options, model),
            options.given_mentions,
            options.singletons,
            TextSplitter(options.language),
            writer,
            output,
            WordMeter(display, shares_terminal=not options.out and sys.stdout.isatty()),
        ).run(inputs)
    writer.losses.warn(f"The {options.format} format")
    if output.progress.failures:
        raise InputError(
            f"{output.progress.failures} of {output.progress.inputs} document(s) failed"
            + (
                ", and the rest were written."
                if output.progress.failures < output.progress.inputs
                else "."
            )
        )


def _load(options: Namespace, model: Path) -> Any:
    from fairseq_coref.prediction import Predictor

    return Predictor(
        model,
        scheme=options.scheme,
        given_mentions=options.given_mentions,
        encoder=options.encoder,
        full_precision=options.full_precision,
    )
