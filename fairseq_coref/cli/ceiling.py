"""Score gold documents after splitting them into windows and merging them again."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import CORPUS_HELP, add_corpus_reading, positive, reader
from fairseq_coref.core.overwriting import check_apart
from fairseq_coref.scoring.settings import Settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="PATH", type=Path, help=CORPUS_HELP)
    parser.add_argument(
        "--sentences",
        metavar="N",
        type=positive,
        nargs="+",
        default=range(2, 15),
        help="window sizes (default: 2 to 14)",
    )
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--plot", metavar="FILE", type=Path, help="draw it as .png, .svg or .pdf")
    add_corpus_reading(parser)


def run(options: Namespace) -> None:
    from fairseq_coref.data.sequences.ceiling import ceiling
    from fairseq_coref.scoring.reports.score_table import print_ceilings

    if options.plot:
        from fairseq_coref.scoring.reports import plots

        plots.check_plot_path(options.plot)
        check_apart(options.plot, options.corpus)
    documents = reader(options)(options.corpus)
    ceilings = {sentences: ceiling(documents, sentences) for sentences in options.sentences}
    if options.plot:
        plots.plot_ceilings(ceilings, options.plot)
    if options.json:
        print(json.dumps(ceilings))
    else:
        print_ceilings(ceilings)
        print(f"\n{Settings().signature}")
