"""The scores of cross-validation or of several seeds, with their mean and deviation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from statistics import mean, stdev

from fairseq_coref.scoring.reports.score_table import f1_cells, f1_values
from fairseq_coref.scoring.scores import Scores

FoldScores = dict[str, list[Scores]]  # by scheme
SeedScores = dict[int, dict[str, dict[str, Scores]]]  # by seed, subset and scheme


def fold_rows(folds: Sequence[Scores], numbers: Iterable[int] = ()) -> list[list[str]]:
    """Under "Fold" and the headings of `F1_COLUMNS`. The deviation is that of a sample."""
    columns = list(zip(*map(f1_values, folds), strict=True))
    return [
        *([str(n), *f1_cells(own)] for n, own in zip(numbers or count(1), folds, strict=False)),
        ["mean", *(f"{mean(column):.2f}" for column in columns)],
        ["deviation", *(f"{stdev(column):.2f}" for column in columns)],
    ]


def seed_tables(seeds: SeedScores) -> Iterator[tuple[str, str, list[list[str]]]]:
    """Each subset and scheme, with a row for each seed."""
    for subset, schemes in next(iter(seeds.values()), {}).items():
        for scheme in schemes:
            yield subset, scheme, fold_rows([own[subset][scheme] for own in seeds.values()], seeds)
