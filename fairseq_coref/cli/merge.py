"""Turn the output of fairseq-generate into annotated documents."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import OUT_HELP, add_encoding
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.overwriting import check_apart
from fairseq_coref.formats import output_format, write_corpus


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("logs", metavar="LOG", type=Path, nargs="+", help="one for each shard")
    parser.add_argument("--data", type=Path, required=True, help="as given to fairseq-generate")
    parser.add_argument("--subset", required=True, help="its --gen-subset")
    parser.add_argument("--out", type=Path, required=True, help=OUT_HELP)
    parser.add_argument("--scheme", help="write only this corpus, of a subset that has several")
    add_encoding(parser)


def run(options: Namespace) -> None:
    from fairseq_coref.data.folder import PreparedData
    from fairseq_coref.data.sequences.generate_log import read_predictions

    output_format(options.out)
    subset = PreparedData.open(options.data).subset(options.subset)
    check_apart(options.out, *options.logs, *options.data.glob("*.*s.jsonl.gz"))
    schemes = sorted({str(document.scheme) for document in subset.documents})
    if options.scheme not in (None, *schemes):
        raise InputError(f"{subset.name!r} has no {options.scheme!r}, only: {', '.join(schemes)}.")
    documents = subset.merge(read_predictions(options.logs, subset, options.encoding))
    write_corpus([d for d in documents if options.scheme in (None, d.scheme)], options.out)
