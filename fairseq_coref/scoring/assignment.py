"""The best one-to-one pairing, in memory that grows with the candidate pairs alone."""

from collections.abc import Mapping

import numpy as np

_RESOLUTION = 2**36


def best_assignment(weights: Mapping[tuple[int, int], float]) -> list[tuple[int, int]]:
    """The pairs of greatest total weight that use no row or column twice."""
    if not weights:
        return []
    # Late, since `resolve` imports this module and seldom calls it.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    pairs = np.array(list(weights))
    rows, row_of = np.unique(pairs[:, 0], return_inverse=True)
    columns, column_of = np.unique(pairs[:, 1], return_inverse=True)
    gains = np.array(list(weights.values()), dtype=float)
    # Whole numbers, since rounding errors can keep scipy's solver from ever ending.
    gains = np.round(gains / gains.max() * _RESOLUTION)
    # The solver must pair every row, so each gets a spare column that is worth nothing.
    spare = np.arange(len(rows))
    costs = np.concatenate([_RESOLUTION + 1 - gains, np.full(len(rows), _RESOLUTION + 1)])
    places = np.stack([np.r_[row_of, spare], np.r_[column_of, len(columns) + spare]])
    chosen = min_weight_full_bipartite_matching(csr_array((costs, places.astype(np.int32))))
    return [
        (int(rows[row]), int(columns[column]))
        for row, column in zip(*chosen, strict=True)
        if column < len(columns)
    ]
