from itertools import pairwise, permutations, product

import numpy as np

from fairseq_coref.settling.speech.chain import MOVES, posteriors

# By what the new speaker and the new hearer were: the speaker, the hearer or neither.
MOVE = {"--": 0, "sh": 1, "hs": 2, "s-": 3, "h-": 4, "-s": 5, "-h": 6}


def test_posteriors_equal_a_sum_over_every_path():
    chance = np.random.default_rng(1)
    people = np.array([[0, 1, 2], [2, 0, 3], [3, 2, 0], [4, 3, 2]])
    weights, moves = chance.random((4, 3, 3)) * (1 - np.eye(3)), chance.random((4, MOVES))
    expected = np.zeros_like(weights)
    for path in product(permutations(range(3), 2), repeat=4):
        weight = np.prod([weights[index][pair] for index, pair in enumerate(path)])
        for index, (last, pair) in enumerate(pairwise(path), 1):
            was = dict(zip(people[index - 1, list(last)], "sh", strict=True))
            weight *= moves[index, MOVE["".join(was.get(people[index, own], "-") for own in pair)]]
        for index, pair in enumerate(path):
            expected[index][pair] += weight
    same = np.roll(people, 1, 0)[:, :, None] == people[:, None, :]
    assert np.allclose(posteriors(weights, same.astype(float), moves), expected / expected[0].sum())
