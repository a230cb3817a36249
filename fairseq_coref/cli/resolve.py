"""Predict the entities of a corpus with a trained model."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import CORPUS_HELP, OUT_HELP, add_reading, reader
from fairseq_coref.errors import InputError
from fairseq_coref.formats import check_distinct, output_format, write_corpus
from fairseq_coref.model_folder import read_config


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", type=Path, nargs="+", help=CORPUS_HELP)
    parser.add_argument("--model", type=Path, required=True, help="a folder made by train")
    parser.add_argument("--out", type=Path, required=True, help=OUT_HELP)
    parser.add_argument("--scheme", help="whose annotation rules to follow (default: the first)")
    parser.add_argument(
        "--given-mentions", action="store_true", help="link the input's own mentions"
    )
    parser.add_argument("--encoder", help="where the encoder is, for a model with adapters")
    parser.add_argument("--full-precision", action="store_true", help="never use bfloat16")
    add_reading(parser)


def run(options: Namespace) -> None:
    output_format(options.out)
    read_config(options.model)
    if any(path.resolve() == options.out.resolve() for path in options.paths):
        raise InputError(f"{options.out}: is also the input, whose annotation would be lost.")
    documents = [document for path in options.paths for document in reader(options)(path)]
    check_distinct(documents)
    if options.given_mentions and not any(document.entities for document in documents):
        raise InputError("--given-mentions needs mentions in the input, and it has none.")

    from fairseq_coref.prediction import load_predictor
    from fairseq_coref.render.progress import ProgressDisplay

    predict = load_predictor(
        options.model,
        scheme=options.scheme,
        given_mentions=options.given_mentions,
        encoder=options.encoder,
        full_precision=options.full_precision,
    )
    resolved, words = [], 0
    with ProgressDisplay("resolving", sum(len(d.words) for d in documents)) as display:
        for document in predict(documents):
            resolved.append(document)
            words += len(document.words)
            display.update(words, f"{len(resolved)} of {len(documents)} documents")
    write_corpus(resolved, options.out)
