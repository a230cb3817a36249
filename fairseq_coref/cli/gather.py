"""Give each person, body and place one id in all the documents of a collection."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import add_encoding
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import check_writable, write_lines
from fairseq_coref.core.overwriting import check_apart
from fairseq_coref.core.receipts import FOR_CORRECTION, is_as_written, leave_receipt
from fairseq_coref.core.terminal import harmless
from fairseq_coref.core.walking import files_under, identity


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        metavar="ROWS",
        type=Path,
        nargs="+",
        help="jsonl or chunks from resolve, a folder from distribute, or - for standard input",
    )
    parser.add_argument(
        "--out",
        type=Path,
        help="a .jsonl file, or a new folder for a file of each input's (default: standard output)",
    )
    parser.add_argument("--table", metavar="CSV", type=Path, help="write the entities here")
    parser.add_argument(
        "--known",
        metavar="CSV",
        type=Path,
        help="entities that keep their ids: an earlier --table, or a list of your own",
    )
    add_encoding(parser)


def _check(options: Namespace, files: list[Path]) -> None:
    out, table, known = options.out, options.table, options.known
    if not files:
        raise InputError("the input holds no files.")
    if out:
        check_apart(out, *options.paths, *filter(None, [known]))
    if not table:
        return
    if out and (table.resolve() == out.resolve() or out.resolve() in table.resolve().parents):
        raise InputError(f"{table}: would be lost when --out is written. Put it elsewhere.")
    check_apart(table, *files)
    check_writable(table)
    is_read = known and identity(known) == identity(table)
    if table.exists() and not is_read and not is_as_written(table, FOR_CORRECTION):
        raise InputError(
            f"{table}: may hold corrections, which would be lost. Give it as --known too, or "
            "write to another file."
        )


def run(options: Namespace) -> None:
    from fairseq_coref.serving.jobs.gathering import RowFiles, is_folder_of_parts
    from fairseq_coref.settling.across.table import read_table, write_table

    files = files_under(options.paths, out=options.out)
    _check(options, files)
    as_parts = options.out and is_folder_of_parts(options.out, files)
    known = read_table(options.known, options.encoding) if options.known else []
    with RowFiles(files) as rows:
        table = rows.identify(known)
        if as_parts:
            rows.write_parts(options.out)
        elif options.out:
            write_lines(options.out, rows.lines())
        else:
            lines = map(harmless, rows.lines()) if sys.stdout.isatty() else rows.lines()
            sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
    if options.table:
        write_table(options.table, table)
        if not known:  # else it holds the user's work, which only --known may replace
            leave_receipt(options.table, FOR_CORRECTION)
