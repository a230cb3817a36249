"""From counts per document to the scores of a corpus, and whether two of them differ."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fairseq_coref.core.document import Document
from fairseq_coref.scoring.matching import match_mentions
from fairseq_coref.scoring.metrics import RECALLS
from fairseq_coref.scoring.settings import Settings

METRIC_NAMES = {
    "mentions": "Mentions",
    "muc": "MUC",
    "bcub": "B³",
    "ceafm": "CEAFm",
    "ceafe": "CEAFe",
    "blanc": "BLANC",
    "lea": "LEA",
}
RESAMPLES = 10_000
SIGNIFICANCE_LEVEL = 0.05

_ROW = {name: row for row, name in enumerate(RECALLS)}
_CONLL_ROWS = [_ROW["muc"], _ROW["bcub"], _ROW["ceafe"]]

Counts = NDArray[np.float64]  # [documents, metrics, recall or precision, found or total]
Scores = dict[str, Any]  # percentages, as `score --json` prints them


def count(pairs: Iterable[tuple[Document, Document]], settings: Settings) -> Counts:
    counts = []
    for key, response in pairs:
        overlap = match_mentions(key, response, settings).overlap()
        swapped = overlap.swapped()
        counts.append([(recall(overlap), recall(swapped)) for recall in RECALLS.values()])
    return np.array(counts, dtype=float).reshape(-1, len(RECALLS), 2, 2)


def summarize(counts: Counts) -> Scores:
    totals = counts.sum(axis=0)
    table = _percentages(totals)
    rows = {name: table[row] for name, row in _ROW.items()}
    # BLANC averages only the kinds of pair that the key has.
    halves = [rows[name] for name in ("links", "non_links") if totals[_ROW[name], 0, 1]]
    rows["blanc"] = np.mean(halves, axis=0) if halves else np.zeros(3)
    scores: Scores = {
        name: dict(zip(("recall", "precision", "f1"), rows[name].tolist(), strict=True))
        for name in METRIC_NAMES
    }
    return scores | {"conll": _conll(totals)}


def score(pairs: Iterable[tuple[Document, Document]], settings: Settings | None = None) -> Scores:
    return summarize(count(pairs, settings or Settings()))


def _share(part: Counts, whole: Counts) -> Counts:
    return np.divide(part, whole, out=np.zeros_like(part), where=whole > 0)


def _percentages(totals: Counts) -> Counts:
    """[metrics, recall or precision or F1]"""
    recall, precision = _share(totals[..., 0], totals[..., 1]).T
    f1 = _share(2 * recall * precision, recall + precision)
    return 100 * np.stack([recall, precision, f1], axis=-1)


def _conll(totals: Counts) -> float:
    return float(_percentages(totals)[_CONLL_ROWS, 2].mean())


class Comparison(NamedTuple):
    difference: float  # CoNLL F1 of the second response, less that of the first
    interval: tuple[float, float]  # holds 95% of the resampled differences
    p_value: float | None  # None with one document, where there is nothing to resample

    @property
    def significant(self) -> bool:
        return self.p_value is not None and self.p_value < SIGNIFICANCE_LEVEL


def paired_bootstrap(first: Counts, second: Counts) -> Comparison:
    """Two-sided test of the difference in CoNLL F1, resampling documents."""
    difference = _conll(second.sum(axis=0)) - _conll(first.sum(axis=0))
    documents = len(first)
    if documents < 2:
        return Comparison(difference, (difference, difference), None)
    random = np.random.default_rng(0)
    resampled = np.empty(RESAMPLES)
    for draw in range(RESAMPLES):
        times = np.bincount(random.integers(documents, size=documents), minlength=documents)
        before, after = (_conll(np.tensordot(times, counts, 1)) for counts in (first, second))
        resampled[draw] = after - before
    # Centred on zero, the resampled differences are what chance alone would give.
    as_large = np.count_nonzero(abs(resampled - difference) >= abs(difference) - 1e-9)
    low, high = np.percentile(resampled, [2.5, 97.5]).tolist()
    return Comparison(difference, (low, high), (int(as_large) + 1) / (RESAMPLES + 1))
