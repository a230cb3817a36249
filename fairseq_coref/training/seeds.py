"""One training with several seeds, all scored on the same documents."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.scoring.reports.fold_table import SeedScores
from fairseq_coref.training.pipeline import Subsets, check_input, train
from fairseq_coref.training.request import Request
from fairseq_coref.training.run_folder import HOLD_OUT_SEED, check_out

logger = logging.getLogger(__name__)


def seed_folder(out: Path, seed: int) -> Path:
    return out.resolve().with_name(f"{out.resolve().name}.seeds") / str(seed)


def train_other_seeds(
    request: Request,
    subsets: Subsets,
    schemes: Sequence[str],
    out: Path,
    command: Sequence[str],
    seeds: Sequence[int],
) -> SeedScores:
    """Beside `out`, which is left to the request's own seed."""
    check_input(request, subsets, schemes)
    earlier = check_out(out, request.identity(subsets))
    if "valid" not in subsets and earlier.hold_out_seed(out) != HOLD_OUT_SEED:
        raise InputError(f"{out}: held out other documents than new runs do. Choose another --out.")
    scores = {}
    for seed in seeds:
        logger.info("Seed %d.", seed)
        own = replace(request, folds=None, preparation=replace(request.preparation, seed=seed))
        scores[seed] = train(own, subsets, schemes, seed_folder(out, seed), command)
    logger.info("Seed %d.", request.preparation.seed)
    return scores
