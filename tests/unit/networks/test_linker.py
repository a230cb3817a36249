import torch

from fairseq_coref.networks.pointer.linker import BLOCK, RECENT, Linker
from fairseq_coref.networks.pointer.mention_finder import choose_mentions


def test_candidates_stay_bounded_yet_reach_the_start_of_a_book():
    filler = [(0, word) for word in range(10, 40_000)]
    texts = [(1, 2), (3, 4), *filler, (1, 2), (4,)]
    linker = Linker(texts)
    for first in range(0, len(texts), BLOCK):
        block = range(first, min(first + BLOCK, len(texts)))
        candidates = linker.candidates(block)
        assert len(candidates) < BLOCK + RECENT + 100
        for _ in block:
            linker.link((), new=1.0)
    assert {0, 1} <= set(candidates)


def test_a_mention_joins_the_entity_that_is_likeliest_in_sum():
    linker = Linker([(n,) for n in range(4)])
    linker.link((), new=1.0)
    linker.link(((0, 0.9),), new=0.1)
    linker.link(((0, 0.1), (1, 0.1)), new=0.8)
    linker.link(((0, 0.25), (1, 0.25), (2, 0.4)), new=0.1)
    assert linker.entities == [[0, 1, 3], [2]]
    assert linker.confidences == [1.0, 0.9, 0.8, 0.5]


def test_mentions_may_nest_but_the_weaker_of_two_that_cross_is_dropped():
    spans = torch.tensor([[0, 3], [2, 5], [1, 2], [3, 3], [0, 6]])
    chosen = choose_mentions(spans, torch.tensor([5.0, 4, 3, 2, 1]))
    assert chosen == [(0, 3), (1, 2), (3, 3), (0, 6)]
