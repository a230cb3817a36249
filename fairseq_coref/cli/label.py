"""Label raw text with a teacher, as training data for a student."""

import logging
from argparse import ArgumentParser, Namespace
from pathlib import Path

from fairseq_coref.cli.options import OUT_HELP, positive, probability
from fairseq_coref.cli.prediction import add_model, job_language, run_job
from fairseq_coref.cli.texts import add_texts, read_texts
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats import FORMATS, output_format
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving.architectures import architecture_of

logger = logging.getLogger(__name__)

_SETTINGS = ("scheme", "language", "document_sentences", "words", "min_confidence")


def add_arguments(parser: ArgumentParser) -> None:
    add_texts(parser, at_least="+")
    parser.add_argument("--out", type=Path, required=True, help=OUT_HELP)
    parser.add_argument(
        "--document-sentences",
        metavar="N",
        type=positive,
        help="regroup the text into documents of N sentences",
    )
    parser.add_argument(
        "--words", metavar="N", type=positive, help="stop after the document that reaches N words"
    )
    parser.add_argument(
        "--min-confidence",
        metavar="P",
        type=probability,
        default=0.0,
        help="leave out the sentences that hold a mention below this",
    )
    parser.add_argument("--resume", action="store_true", help="carry on a run that was killed")
    add_model(parser)


def run(options: Namespace) -> None:
    from fairseq_coref.serving.jobs.labelling import LabelWriter, as_documents, first_words
    from fairseq_coref.text.raw import TextSplitter

    if (written := output_format(options.out)) not in FORMATS:
        raise InputError(
            f"{options.out}: label writes .conll, .conllu, .jsonl or .tags. For an annotation "
            f"tool, use `fairseq-coref resolve --format {written}`."
        )
    writer = LabelWriter(written, resumed=options.resume, min_confidence=options.min_confidence)
    size = options.document_sentences
    texts = read_texts(options, in_pieces=bool(size))
    model = locate_model(options.model)
    options.language = job_language(options, model)
    architecture = architecture_of(model)
    if options.min_confidence and not architecture.gives_confidences:
        raise InputError(
            f"--min-confidence needs confidences, which a {architecture.name} model does not give."
        )
    documents = as_documents(texts, TextSplitter(options.language), size)
    inputs = first_words(documents, options.words) if options.words else documents
    run_job(options, model, inputs, writer, _SETTINGS)
    logger.info("Kept %d of %d sentences.", writer.sentences_kept, writer.sentences_read)
