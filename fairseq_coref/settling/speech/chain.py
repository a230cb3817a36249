"""Who speaks to whom over a run of quotations, as a chain whose states are such pairs.

`carried` takes batches of torch's tensors too, so that training differentiates this same code.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

Array = Any
# From one pair to the next: both are new, both stay, they swap, the speaker speaks to another,
# the hearer speaks to another, another speaks to the speaker, or another speaks to the hearer.
MOVES = 7
_TINY = 1e-12


def carried(belief: Array, same: Array, moves: Sequence[Array]) -> Array:
    """To the next quotation's pairs. `same` is 1 where an old candidate is a new one."""
    new, stay, swap, goes_on, answers, to_speaker, to_hearer = moves
    speakers = (belief.sum(-1)[..., None] * same).sum(-2)
    hearers = (belief.sum(-2)[..., None] * same).sum(-2)
    kept = same.swapaxes(-1, -2) @ belief @ same
    # Each term counts pairs that a narrower move covers too, so that move takes them off again.
    total = (
        new * belief.sum((-2, -1))[..., None, None]
        + ((goes_on - new) * speakers[..., None] + (answers - new) * hearers[..., None])
        + ((to_speaker - new) * speakers[..., None, :] + (to_hearer - new) * hearers[..., None, :])
        + (stay - goes_on - to_hearer + new) * kept
        + (swap - answers - to_speaker + new) * kept.swapaxes(-1, -2)
    )
    return abs(total) + _TINY


def posteriors(weights: Array, same: Array, moves: Array) -> Array:
    """Of each quotation's pairs, from their own `weights` and from the whole chain."""
    ahead, behind = np.ones_like(weights), np.ones_like(weights)
    forwards, backwards = moves.tolist(), moves[:, [0, 1, 2, 3, 5, 4, 6]].tolist()
    for index in range(1, len(weights)):
        belief = ahead[index - 1] * weights[index - 1]
        ahead[index] = carried(belief / belief.sum(), same[index], forwards[index])
    for index in range(len(weights) - 1, 0, -1):
        belief = behind[index] * weights[index]
        behind[index - 1] = carried(belief / belief.sum(), same[index].T, backwards[index])
    joint = ahead * weights * behind
    return joint / joint.sum((-2, -1), keepdims=True)
