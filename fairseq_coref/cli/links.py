"""Turn Wikipedia dumps into data for pretraining. Run it again to resume."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import positive
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.overwriting import check_apart
from fairseq_coref.core.processes import usable_cores
from fairseq_coref.core.walking import files_under
from fairseq_coref.formats import NOTES
from fairseq_coref.text.language import language_code


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "dumps",
        metavar="DUMP",
        type=Path,
        nargs="+",
        help="MediaWiki XML, or jsonlines of 'title' and 'text'; plain, bz2 or gzip; or a folder",
    )
    parser.add_argument("--out", metavar="DATA", type=Path, required=True, help="folder to write")
    parser.add_argument(
        "--min-articles",
        metavar="N",
        type=positive,
        default=10,
        help="keep the targets that this many articles link to (default: 10)",
    )
    parser.add_argument(
        "--body-mentions",
        action="store_true",
        help="add unlinked mentions: an article's title, bold names and known anchors",
    )
    parser.add_argument("--language", default="en", help="of jsonlines, as a code (default: en)")
    parser.add_argument(
        "--workers", metavar="N", type=positive, help="(default: one for each core)"
    )
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(options: Namespace) -> None:
    from fairseq_coref.data.wikipedia.folder import build_links

    check_apart(options.out, *options.dumps)
    dumps = files_under(options.dumps, NOTES, options.out)
    if not dumps:
        raise InputError(f"{options.dumps[0]}: holds no dumps.")
    counts = build_links(
        dumps,
        options.out,
        min_articles=options.min_articles,
        with_body=options.body_mentions,
        language=language_code(options.language),
        workers=options.workers or usable_cores(),
    )
    lines = (f"{name:<14}{count:>12,}" for name, count in counts.items())
    print(json.dumps(counts) if options.json else "\n".join(lines))
