"""Score a response against a key, or compare two responses."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairseq_coref.cli.options import CORPUS_HELP, add_corpus_reading, reader, whole_number
from fairseq_coref.core.terminal import printable
from fairseq_coref.scoring.settings import MATCHES, ZEROS, Settings, chosen_settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("key", metavar="KEY", type=Path, help=f"gold: {CORPUS_HELP}")
    parser.add_argument("response", metavar="RESPONSE", type=Path, help="predicted, in any format")
    parser.add_argument(
        "second", metavar="SECOND", type=Path, nargs="?", help="another response, to compare"
    )
    parser.add_argument(
        "--no-singletons", action="store_true", help="leave out entities of one mention"
    )
    parser.add_argument("--match", choices=MATCHES, help="when mentions match (default: exact)")
    parser.add_argument("--zeros", choices=ZEROS, help="how they match (default: position)")
    parser.add_argument(
        "--crac", action="store_true", help="the shared task's settings for all three above"
    )
    parser.add_argument(
        "--by-characters", action="store_true", help="for two tokenizations of one text"
    )
    parser.add_argument("--errors", action="store_true", help="count and show each kind of error")
    parser.add_argument(
        "--examples", metavar="N", type=whole_number, default=3, help="of each error (default: 3)"
    )
    parser.add_argument("--by-genre", action="store_true", help="score each genre, and the others")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_corpus_reading(parser)


def _settings(options: Namespace) -> Settings:
    singletons = False if options.no_singletons else None
    return chosen_settings(
        options.match, singletons, options.zeros, options.crac, options.by_characters
    )


def run(options: Namespace) -> None:
    from fairseq_coref.scoring.by_genre import score_by_genre
    from fairseq_coref.scoring.mistakes import find_mistakes
    from fairseq_coref.scoring.pairing import pair_documents
    from fairseq_coref.scoring.reports.mistake_report import summarize_mistakes
    from fairseq_coref.scoring.scores import count, paired_bootstrap, summarize

    settings = _settings(options)
    read = reader(options)
    key = read(options.key)
    settings = replace(settings, heads_by_rule=any(document.heads_by_rule for document in key))
    paths = [options.response, *filter(None, [options.second])]
    counts, results = [], []
    for path in paths:
        pairs = pair_documents(key, read(path), options.by_characters)
        counts.append(count(pairs, settings))
        results.append(summarize(counts[-1]))
        if options.by_genre:
            results[-1]["genres"] = score_by_genre(key, counts[-1])
        if options.errors:
            mistakes = find_mistakes(pairs, settings)
            results[-1]["errors"] = summarize_mistakes(mistakes, options.examples)
    comparison = paired_bootstrap(*counts) if options.second else None

    if not options.json:
        _print_report(paths, results, comparison, settings)
    elif comparison:
        verdict = comparison._asdict() | {"significant": comparison.significant}
        print(json.dumps({"responses": results} | verdict))
    else:
        print(json.dumps(results[0]))


def _print_report(
    paths: list[Path], results: list[dict[str, Any]], comparison: Any, settings: Settings
) -> None:
    from fairseq_coref.scoring.reports.mistake_report import mistake_lines
    from fairseq_coref.scoring.reports.score_table import (
        describe_comparison,
        print_genres,
        print_scores,
    )

    for path, result in zip(paths, results, strict=True):
        if comparison:
            print(printable(str(path)))
        print_scores(result)
        if "genres" in result:
            print()
            print_genres(result["genres"])
        for line in mistake_lines(result.get("errors", {})):
            print(line)
        print()
    if comparison:
        print(describe_comparison(comparison))
    print(settings.signature)
