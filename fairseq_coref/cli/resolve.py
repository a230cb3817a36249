"""Find the entities of raw text or of a corpus."""

import os
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import Any

from fairseq_coref.cli.options import positive, probability, reader
from fairseq_coref.cli.prediction import add_model, job_language, run_job
from fairseq_coref.cli.texts import add_texts, read_texts
from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import reported_as_not_utf8
from fairseq_coref.core.walking import identity
from fairseq_coref.formats import format_named_by
from fairseq_coref.formats.inputs import Inputs
from fairseq_coref.formats.tool_files import TOOL_OF_EXTENSION, TOOLS, ToolFiles, one_document_only
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.text.language import AUTO, code_or_auto

_FORMATS: tuple[str, ...] = (
    "text",
    "jsonl",
    "conll",
    "conllu",
    "tags",
    "resolved",
    "chunks",
    "characters",
    "profiles",
    "network",
    "html",
)
_FORMATS += tuple(TOOLS)
_EXTENSIONS = {
    "txt": "text",
    "htm": "html",
    "ndjson": "jsonl",
    "graphml": "network",
    **TOOL_OF_EXTENSION,
}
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
# Old journals lack these.
_SETTINGS_IF_GIVEN = (
    "first_person",
    "annotate",
    "chunk_words",
    "chunk_names",
    "model_alone",
    "zeros",
)


def add_arguments(parser: ArgumentParser) -> None:
    add_texts(parser, at_least="*")
    parser.add_argument("--text", help="a text to resolve")
    model = add_model(parser)
    model.add_argument("--given-mentions", action="store_true", help="link a corpus's own mentions")
    model.add_argument(
        "--zeros", action="store_true", help="propose and link dropped pronouns, in jsonl or conllu"
    )
    settling = model.add_mutually_exclusive_group()
    settling.add_argument(
        "--model-alone", action="store_true", help="apply no rules for names and speakers"
    )
    settling.add_argument(
        "--characters",
        metavar="FILE",
        type=Path,
        help="a cast to obey: on each line a name and its aliases, between commas",
    )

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
        "--first-person", action="store_true", help='resolved text: replace "I" and "you" too'
    )
    output.add_argument(
        "--annotate",
        action="store_true",
        help="resolved text: keep the pronoun and add the name in brackets, in any language",
    )
    output.add_argument(
        "--chunk-words", metavar="N", type=positive, help="chunks: at most so many (default: 200)"
    )
    output.add_argument(
        "--chunk-names",
        choices=("before", "inside", "both"),
        help="chunks: list names before the text, or put them in for pronouns (default: before)",
    )
    output.add_argument(
        "--min-confidence",
        metavar="P",
        type=probability,
        help="resolved text: replace only at or above this (default: 0.75)",
    )


def _choose_format(options: Namespace) -> str:
    if options.format or not options.out:
        return options.format or ("text" if sys.stdout.isatty() and not options.zeros else "jsonl")
    extension = format_named_by(options.out)
    if _EXTENSIONS.get(extension, extension) not in _FORMATS:
        raise InputError(f"{options.out}: its extension names no format. Give --format.")
    return _EXTENSIONS.get(extension, extension)


def _rewriting(options: Namespace) -> dict[str, Any]:
    """The arguments of `resolved_text` that were given."""
    given = {
        name: True for name in ("descriptions", "first_person", "annotate") if vars(options)[name]
    }
    confidence = options.min_confidence
    return given if confidence is None else {**given, "min_confidence": confidence}


def _check(options: Namespace) -> None:
    rewrites = options.format == "resolved" or options.resolved_text
    faults = {
        "give a text with --text, or files, or - for standard input.": (
            options.text is None and not options.paths
        ),
        "--format brat needs --out: a new folder, or a file that ends in .ann.": (
            options.format == "brat" and not options.out
        ),
        "--zeros needs --format jsonl or conllu, since no other holds them.": (
            options.zeros and options.format not in ("jsonl", "conllu")
        ),
        "--zeros proposes mentions, and --given-mentions only links a corpus's own. Give one.": (
            options.zeros and options.given_mentions
        ),
        "--format profiles reads English grammar. For another --language, use characters.": (
            options.format == "profiles" and options.language not in (None, "en", AUTO)
        ),
        "--resume needs --out.": options.resume and not options.out,
        "--key needs --format html. `fairseq-coref score` gives the figures.": (
            options.key and options.format != "html"
        ),
        "--resolved-text is for jsonl. For the text alone, use --format resolved.": (
            options.resolved_text and options.format != "jsonl"
        ),
        "--descriptions needs --format resolved, or --resolved-text.": (
            options.descriptions and not rewrites
        ),
        "--min-confidence, --first-person and --annotate need --format resolved or chunks, or "
        "--resolved-text.": _rewriting(options) and not rewrites and options.format != "chunks",
        "--chunk-words and --chunk-names need --format chunks.": (
            (options.chunk_words or options.chunk_names) and options.format != "chunks"
        ),
        "resolved text follows English grammar. For another --language, give --annotate, and no "
        "--descriptions.": (
            rewrites
            and options.language not in (None, "en", AUTO)
            and (options.descriptions or not options.annotate)
        ),
        "--text is not valid text in this terminal's encoding.": any(
            "\ud800" <= character <= "\udfff" for character in options.text or ""
        ),
    }
    for message, applies in faults.items():
        if applies:
            raise InputError(message)


def _for_tool(options: Namespace, inputs: Inputs) -> tuple[ToolFiles | None, Inputs]:
    """Where an annotation tool's files go. The inputs are refused now if they cannot go there."""
    if options.format not in TOOLS:
        return None, inputs
    if options.out and not options.out.name:  # the working files of `.` must lie beside it
        options.out = options.out.resolve()
    files = ToolFiles(options.format, options.out) if options.out else None
    if files:
        files.check()
    if files and files.is_folder:
        return files, inputs
    if len(first := list(islice(inputs, 2))) > 1:
        raise one_document_only(options.format)
    return files, iter(first)


def _key(options: Namespace) -> dict[str, Document]:
    """--encoding is for the texts alone, so it holds for the key only if that is one of them."""
    is_text = identity(options.key) in map(identity, options.paths)
    reading = options if is_text else Namespace(**vars(options) | {"encoding": "utf-8"})
    with nullcontext() if is_text else reported_as_not_utf8():
        return {own.key: own for own in reader(reading)(options.key)}


def run(options: Namespace) -> None:
    from fairseq_coref.serving.jobs.writers import Writer

    options.language = options.language and code_or_auto(options.language)
    options.format = _choose_format(options)
    _check(options)
    tool_files, inputs = _for_tool(options, read_texts(options, options.text))
    model = locate_model(options.model)
    options.language = job_language(options, model)
    to_terminal = not options.out and sys.stdout.isatty()
    writer = Writer(
        options.format,
        language=options.language,
        colour=to_terminal and not os.environ.get("NO_COLOR"),
        to_terminal=to_terminal,
        many=bool(options.paths),
        with_resolved_text=options.resolved_text,
        with_zeros=options.zeros,
        rewriting=_rewriting(options),
        tool_files=tool_files,
        chunk_words=options.chunk_words or Writer.chunk_words,
        chunk_names=options.chunk_names,
        key=options.key and _key(options),
    )
    settings = [*_SETTINGS, *(name for name in _SETTINGS_IF_GIVEN if vars(options)[name])]
    run_job(
        options,
        model,
        inputs,
        writer,
        settings,
        options.given_mentions,
        options.singletons,
        characters=options.characters,
        zeros=options.zeros,
        settles=not options.model_alone,
    )
