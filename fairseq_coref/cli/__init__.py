"""The `fairseq-coref` command. A module imports what is slow only when its command runs."""

import argparse
import atexit
import gc
import io
import logging
import os
import sys
from collections.abc import Callable, Sequence
from typing import NoReturn

from fairseq_coref import __version__
from fairseq_coref.cli import (
    ceiling,
    convert,
    distil,
    distribute,
    export,
    gather,
    label,
    links,
    merge,
    pairs,
    prepare,
    resolve,
    score,
    serve,
    train,
)
from fairseq_coref.cli.options import input_paths
from fairseq_coref.core.errors import InputError, reported_as_full
from fairseq_coref.core.extras import require
from fairseq_coref.core.overwriting import marking_output
from fairseq_coref.core.terminal import printable

_COMMANDS = (
    resolve,
    serve,
    distribute,
    gather,
    train,
    score,
    convert,
    label,
    distil,
    pairs,
    links,
    export,
    prepare,
    merge,
    ceiling,
)
_NEEDS = {
    "train": ["fairseq"],
    "distil": ["fairseq"],
    "links": ["mwxml", "mwparserfromhell"],
    "serve": ["fastapi", "uvicorn"],
    "distribute": ["ray", "pyarrow"],
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    options = _parser().parse_args(arguments)
    options.command_line = ["fairseq-coref", *arguments]
    return _execute(options, options.command)


def run_script(
    description: str | None,
    add_arguments: Callable[[argparse.ArgumentParser], None],
    run: Callable[[argparse.Namespace], None],
) -> NoReturn:
    """Run a standalone script with the messages and exit status of a command."""
    parser = argparse.ArgumentParser(description=description, allow_abbrev=False)
    add_arguments(parser)
    parser.set_defaults(run=run, out=parser.get_default("out"))
    sys.exit(_execute(parser.parse_args(), parser.prog))


def _execute(options: argparse.Namespace, command: str) -> int:
    _set_up_output()
    atexit.register(gc.freeze)  # or exiting searches all of torch's objects for cycles
    try:
        require(command, *_NEEDS.get(command, ()))
        with (
            reported_as_full(options.out or "standard output"),
            marking_output(options.out, input_paths(options)),
        ):
            options.run(options)
            sys.stdout.flush()
    except InputError as error:
        _drop_unwritable()
        return _fail(str(error))
    except BrokenPipeError:
        _drop_unwritable()
        return 1
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return 0


def _drop_unwritable() -> None:
    """Exiting would try standard output again, and fail too."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="fairseq-coref", description="Coreference resolution with fairseq.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in _COMMANDS:
        name, summary = module.__name__.rpartition(".")[2], module.__doc__
        # An abbreviation that works today could be ambiguous once a flag is added.
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(run=module.run, command=name, out=command.get_default("out"))
    return parser


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        label = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        print(label + printable(record.getMessage()), file=sys.stderr)


def _set_up_output() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Before fairseq is imported, which would otherwise set logging up its own way.
    logging.basicConfig(level=logging.WARNING, handlers=[_Messages()], force=True)
    logging.getLogger("fairseq_coref").setLevel(logging.INFO)


def _fail(message: str) -> int:
    print(f"error: {printable(message)}", file=sys.stderr)
    return 1
