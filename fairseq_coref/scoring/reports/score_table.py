"""Scores as tables."""

from collections.abc import Mapping

from rich import box
from rich.console import Console
from rich.table import Column, Table

from fairseq_coref.core.terminal import printable
from fairseq_coref.scoring.scores import METRIC_NAMES, RESAMPLES, Comparison, Scores


def print_table(first_column: str, columns: list[str], rows: list[list[str]]) -> None:
    numbers = (Column(column, justify="right") for column in columns)
    table = Table(first_column, *numbers, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*row)
    Console(width=120, markup=False, emoji=False).print(table)


def print_scores(scores: Scores) -> None:
    rows = [
        [name, *(f"{value:.2f}" for value in scores[metric].values())]
        for metric, name in METRIC_NAMES.items()
    ]
    print_table(
        "", ["Recall", "Precision", "F1"], [*rows, ["CoNLL", "", "", f"{scores['conll']:.2f}"]]
    )


def f1_values(scores: Scores) -> list[float]:
    """Under the headings of `F1_COLUMNS`."""
    return [*(scores[metric]["f1"] for metric in METRIC_NAMES), scores["conll"]]


def f1_cells(scores: Scores) -> list[str]:
    return [f"{value:.2f}" for value in f1_values(scores)]


F1_COLUMNS = [*METRIC_NAMES.values(), "CoNLL"]


def print_ceilings(ceilings: Mapping[int, Scores]) -> None:
    print_table(
        "Sentences", F1_COLUMNS, [[str(n), *f1_cells(scores)] for n, scores in ceilings.items()]
    )


def print_genres(genres: Mapping[str, Scores]) -> None:
    rows = [
        [printable(name), str(own["documents"]), *f1_cells(own), _or_blank(own["others"])]
        for name, own in genres.items()
    ]
    print_table("Genre", ["Documents", *F1_COLUMNS, "Other genres"], rows)


def _or_blank(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def describe_comparison(comparison: Comparison) -> str:
    difference = f"CoNLL F1, second response less first: {comparison.difference:+.2f}"
    if comparison.p_value is None:
        return f"{difference}. One document is too few to test significance."
    low, high = comparison.interval
    verdict = "significant" if comparison.significant else "not significant"
    return (
        f"{difference} (95% interval {low:+.2f} to {high:+.2f}), p = {comparison.p_value:.4f}: "
        f"{verdict} (paired bootstrap over documents, {RESAMPLES:,} resamples)."
    )
