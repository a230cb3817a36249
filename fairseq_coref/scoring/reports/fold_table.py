"""The scores of cross-validation, with their mean and deviation."""

from collections.abc import Sequence
from statistics import mean, stdev

from fairseq_coref.scoring.reports.score_table import f1_cells, f1_values
from fairseq_coref.scoring.scores import Scores

FoldScores = dict[str, list[Scores]]  # by scheme


def fold_rows(folds: Sequence[Scores]) -> list[list[str]]:
    """Under "Fold" and the headings of `F1_COLUMNS`. The deviation is that of a sample."""
    columns = list(zip(*map(f1_values, folds), strict=True))
    return [
        *([str(number), *f1_cells(scores)] for number, scores in enumerate(folds, 1)),
        ["mean", *(f"{mean(column):.2f}" for column in columns)],
        ["deviation", *(f"{stdev(column):.2f}" for column in columns)],
    ]
