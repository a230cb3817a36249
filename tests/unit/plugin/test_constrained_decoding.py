from itertools import product

import pytest
import torch

from fairseq_coref.core.tags import decode_tags
from fairseq_coref.plugin.datasets.dictionaries import TagDictionary
from fairseq_coref.plugin.tex2kor.bracket_masks import BracketMasks, piece_layout
from tests.documents import document

TAGS = ["_", "(1", "1)", "(1)", "(2", "2)", "(1|(2", "2)|1)", "1)|(1"]
DICTIONARY = TagDictionary(dict.fromkeys(TAGS, 1))


def outputs(text, lengths):
    """Every sequence that the masks allow. None may run into a dead end."""
    masks, prefixes = BracketMasks(DICTIONARY), torch.tensor([[DICTIONARY.eos()]])
    for row in piece_layout(document(text), lengths):
        allowed = masks(prefixes, row.expand(len(prefixes), 3))
        assert allowed.any(1).all()
        prefix, tag = allowed.nonzero().T
        prefixes = torch.cat([prefixes[prefix], tag[:, None]], 1)
    assert (prefixes[:, -1] == DICTIONARY.eos()).all()
    return {DICTIONARY.string(tokens) for tokens in prefixes}


def balanced(length):
    return {" ".join(t) for t in product(TAGS, repeat=length) if not decode_tags(t)[1]}


@pytest.mark.parametrize("length", [1, 2, 3])
def test_the_masks_allow_the_balanced_sequences_and_no_other(length):
    allowed = outputs("w " * length, [1] * length)
    assert allowed <= balanced(length)
    assert len(allowed) >= 0.9 * len(balanced(length))


def test_several_brackets_may_close_on_the_last_word():
    assert "(1 (2 2)|1)" in outputs("a b c", [1, 1, 1])


def test_no_mention_crosses_a_sentence():
    assert outputs("a / b", [1, 1]) == {"_ _", "(1) _", "_ (1)", "(1) (1)"}


def test_no_mention_starts_or_ends_inside_a_word():
    assert outputs("a", [3]) == {"_ _ _", "(1 _ 1)", "(2 _ 2)", "(1|(2 _ 2)|1)"}


def test_unseen_tags_are_spelled_without_growing_the_softmax():
    size, ids = len(DICTIONARY), DICTIONARY.spell(["(412|(7)", "_"])
    assert DICTIONARY.string(ids) == "(412|(7) _"
    assert len(DICTIONARY) == size
    assert DICTIONARY.known_only(ids)[0] == DICTIONARY.unk()
