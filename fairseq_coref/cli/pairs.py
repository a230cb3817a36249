"""Judge the pairs of EpecKorrefBin or GAP, or write EpecKorrefBin's as a corpus."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_coref.cli.options import OUT_HELP, add_encoding
from fairseq_coref.cli.prediction import add_model, model_choice
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.overwriting import check_apart
from fairseq_coref.formats import output_format, write_corpus
from fairseq_coref.networks.model_location import locate_model
from fairseq_coref.resolving.architectures import architecture_of

if TYPE_CHECKING:
    from fairseq_coref.scoring.benchmarks.reading import Benchmark


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="EpecKorrefBin's or GAP's")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print JSON")
    output.add_argument(
        "--to-corpus", metavar="OUT", type=Path, help=f"for `train --given-mentions`: {OUT_HELP}"
    )
    add_encoding(parser)
    add_model(parser)


def run(options: Namespace) -> None:
    from fairseq_coref.scoring.benchmarks import judging
    from fairseq_coref.scoring.benchmarks.reading import read_benchmark

    benchmark = read_benchmark(options.file, options.encoding)
    if options.to_corpus:
        output_format(options.to_corpus)
        check_apart(options.to_corpus, options.file)
        if benchmark.is_gap:
            raise InputError(f"{options.file}: --to-corpus takes EpecKorrefBin, not GAP.")
        write_corpus([p.document for p in benchmark.passages], options.to_corpus)
        return
    asked = [
        (p.document.text or "", question) for p in benchmark.passages for question in p.questions
    ]
    questions, answers = [question for _, question in asked], _answer(benchmark, options)
    scores: dict[str, float | None] = {"pairs": len(questions)}
    scores["accuracy"] = judging.accuracy(questions, answers)
    if benchmark.is_gap:
        scores |= judging.gap_scores(questions, answers)
    else:
        guesses = [judging.share_a_prefix(*pair) for pair in asked]
        scores["prefix_baseline"] = judging.accuracy(questions, guesses)
    lines = (f"{name:<16}{'none' if value is None else value}" for name, value in scores.items())
    print(json.dumps(scores) if options.json else "\n".join(lines))


def _answer(benchmark: "Benchmark", options: Namespace) -> list[bool]:
    from fairseq_coref.core.progress import ProgressDisplay
    from fairseq_coref.formats.inputs import Input
    from fairseq_coref.resolving.pipeline import Pipeline
    from fairseq_coref.scoring.benchmarks.judging import are_linked

    model = locate_model(options.model)
    options.language = "en" if benchmark.is_gap else "eu"
    # GAP's rules hide the two names from a resolver. EpecKorrefBin's give it the spans.
    given = not benchmark.is_gap and "given_mentions" in architecture_of(model).prediction_options
    pipeline = Pipeline(model_choice(options, model, given, options.threads), singletons=given)
    resolved = pipeline.documents(Input(p.document.key, p.document) for p in benchmark.passages)
    answers, total = [], sum(len(passage.questions) for passage in benchmark.passages)
    with ProgressDisplay("judging") as display:
        for (_, questions), document in zip(benchmark.passages, resolved, strict=True):
            answers += [are_linked(document, question) for question in questions]
            display.update(len(answers), total, f"{len(answers):,} pairs")
    return answers
