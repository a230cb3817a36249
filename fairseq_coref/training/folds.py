"""Cross-validation: score each part of a corpus with a model that was trained on the others."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fairseq_coref.data.splits import split_into_folds
from fairseq_coref.scoring.reports.fold_table import FoldScores
from fairseq_coref.training.pipeline import Subsets, check_input, train
from fairseq_coref.training.request import Request
from fairseq_coref.training.run_folder import check_out

logger = logging.getLogger(__name__)


def cross_validate(
    request: Request,
    subsets: Subsets,
    schemes: Sequence[str],
    out: Path,
    command: Sequence[str],
) -> FoldScores:
    """A fold is its model's test set. It never chooses the epoch."""
    folds = request.folds or 0
    check_input(request, subsets, schemes)
    check_out(out, request.identity(subsets))
    folder = out.resolve().with_name(f"{out.resolve().name}.folds")
    parts = split_into_folds(subsets["train"], folds, request.preparation.seed, "valid" in subsets)
    request = replace(request, folds=None)
    scores: FoldScores = {}
    for number, (rest, fold) in enumerate(parts, 1):
        logger.info("Fold %d of %d: %d document(s) to score.", number, folds, len(fold))
        own = train(
            request,
            subsets | {"train": rest, "test": fold},
            schemes,
            folder / f"{number}-of-{folds}",
            command,
        )
        for scheme, scheme_scores in own["test"].items():
            scores.setdefault(scheme, []).append(scheme_scores)
    return scores
