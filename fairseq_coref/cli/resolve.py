"""Find the entities of raw text or of a corpus."""

import os
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path

from fairseq_coref.cli.options import probability, reader
from fairseq_coref.cli.prediction import add_model, run_job
from fairseq_coref.cli.texts import add_texts, read_texts
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats import format_named_by
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.text.language import language_code

_FORMATS = ("text", "jsonl", "conll", "conllu", "tags", "resolved", "html")
_EXTENSIONS = {"txt": "text", "htm": "html", "ndjson": "jsonl"}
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
]


def add_arguments(parser: ArgumentParser) -> None:
    add_texts(parser, at_least="*")
    parser.add_argument("--text", help="a text to resolve")
    model = add_model(parser)
    model.add_argument("--given-mentions", action="store_true", help="link a corpus's own mentions")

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
        type=probability,
        help="resolved text: replace only at or above this (default: 0.5)",
    )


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


def run(options: Namespace) -> None:
    from fairseq_coref.resolving.jobs.writers import Writer

    options.language = language_code(options.language)
    options.format = _choose_format(options)
    _check(options)
    inputs = read_texts(options)
    model = locate_model(options.model)
    rewriting = {"descriptions": options.descriptions, "min_confidence": options.min_confidence}
    writer = Writer(
        options.format,
        language=options.language,
        colour=not options.out and sys.stdout.isatty() and not os.environ.get("NO_COLOR"),
        many=bool(options.paths),
        with_resolved_text=options.resolved_text,
        rewriting={name: value for name, value in rewriting.items() if value is not None},
        key=options.key and {d.key: d for d in reader(options)(options.key)},
    )
    run_job(options, model, inputs, writer, _SETTINGS, options.given_mentions, options.singletons)
