"""Train a student on raw text that a teacher labels. Run it again to resume."""

import logging
from argparse import ArgumentParser, Namespace
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from fairseq_coref.cli import train
from fairseq_coref.cli.options import positive
from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.data.corpora import Corpus, matched_schemes, training_schemes
from fairseq_coref.formats.inputs import InputReader, input_files
from fairseq_coref.networks.model_location import MODEL_HELP, locate_model, model_language
from fairseq_coref.text.language import AUTO, code_or_auto

logger = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    teaching = parser.add_argument_group("teacher")
    teaching.add_argument("--teacher", metavar="MODEL", required=True, help=MODEL_HELP)
    teaching.add_argument(
        "--co-teacher",
        metavar="MODEL",
        action="append",
        default=[],
        help="a pointer model that labels with it, as an ensemble; repeat it for more",
    )
    teaching.add_argument(
        "--texts",
        action="append",
        required=True,
        type=Corpus.parse,
        metavar="[SCHEME=]PATH",
        help="a file or folder to label, under that scheme of the teacher; repeat it for more",
    )
    teaching.add_argument(
        "--words", metavar="N", type=positive, help="of each --texts, at random (default: all)"
    )
    teaching.add_argument(
        "--labels", metavar="FOLDER", type=Path, help="to keep them in (default: MODEL.labels)"
    )
    teaching.add_argument(
        "--singletons", action="store_true", help="keep them under a scheme that has none, too"
    )
    teaching.add_argument(
        "--hard-labels",
        action="store_true",
        help="teach the entities that resolve gives, and not the teacher's probabilities",
    )
    train.add_arguments(parser, needs_corpus=False)


def run(options: Namespace) -> None:
    request = train.checked_request(options)
    teacher, *others = map(locate_model, [options.teacher, *options.co_teacher])
    if (language := code_or_auto(options.language)) == AUTO:
        language = model_language(teacher) or AUTO
    # Every mistake that can be found is found before the hours of labelling.
    annotated = training_schemes(options.train)
    options.train = _named(options.train, annotated)
    schemes = [_student_scheme(texts, options.train) for texts in options.texts]
    known = list(dict.fromkeys([*annotated, *schemes]))
    options.valid, options.test = (  # now, as the files of labels would shift the positions
        _named(own, matched_schemes(own, known, annotated or schemes))
        for own in (options.valid, options.test)
    )
    for corpus in *options.texts, *options.train, *options.valid, *options.test:
        input_files([corpus.path], options.out)

    from fairseq_coref.resolving.architectures import architecture_of, check_ensemble
    from fairseq_coref.resolving.predictors import ModelChoice
    from fairseq_coref.training.run_folder import began_with_entities_alone
    from fairseq_coref.training.teaching import (
        SoftTeacher,
        Teacher,
        check_schemes,
        drawn_passages,
        labelled_files,
    )

    choice = ModelChoice(teacher, device=options.device, language=language, ensemble=tuple(others))
    check_ensemble(choice)
    for model in choice.members:
        check_schemes(model, (texts.scheme for texts in options.texts))
    folder = options.labels or options.out.resolve().with_name(f"{options.out.name}.labels")
    are_pointers = architecture_of(teacher).name == request.architecture().name == "pointer"
    is_hard = options.hard_labels or began_with_entities_alone(options.out)
    kind = SoftTeacher if are_pointers and not is_hard else Teacher
    labeller = kind(choice, options.singletons or None)
    by_path = defaultdict[Path, dict[str | None, str]](dict)  # the student's name for each scheme
    for texts, scheme in zip(options.texts, schemes, strict=True):
        by_path[texts.path][texts.scheme] = scheme
    for path, names in by_path.items():
        drawn = drawn_passages(_read(path, language, options), options.words, options.seed)
        if not drawn:
            raise InputError(f"{path}: has no words to label.")
        files = labelled_files(labeller, drawn, list(names), folder, options.processes or 1)
        options.train += [Corpus(file, names[scheme]) for scheme, file in files]
    logger.info("The teacher's labels are in %s.", folder)
    if not options.valid:
        logger.warning("With no --valid, the dev score is in part agreement with the teacher.")
    train.train_and_report(request, options)


def _named(corpora: list[Corpus], schemes: list[str]) -> list[Corpus]:
    return [Corpus(own.path, scheme) for own, scheme in zip(corpora, schemes, strict=True)]


def _student_scheme(texts: Corpus, annotated: list[Corpus]) -> str:
    schemes = list({str(corpus.scheme) for corpus in annotated}) or ["default"]
    if not texts.scheme and len(schemes) > 1:
        raise InputError(f"{texts.path}: say which scheme to label it under, as SCHEME=PATH.")
    return texts.scheme or schemes[0]


def _read(path: Path, language: str, options: Namespace) -> Iterator[Document]:
    from fairseq_coref.serving.jobs.labelling import as_documents
    from fairseq_coref.text.raw import TextSplitter

    files = input_files([path], options.out)
    if options.labels and not path.resolve().is_relative_to(labels := options.labels.resolve()):
        files = [file for file in files if not file.resolve().is_relative_to(labels)]
    named, tokenized = code_or_auto(options.language), options.tokenized
    reader = InputReader(options.encoding, options.lenient, language=named, tokenized=tokenized)
    inputs = reader.read(files)
    for item in as_documents(inputs, TextSplitter(language), None):
        if isinstance(item, InputError):
            raise item
        assert isinstance(item.content, Document)
        yield item.content
