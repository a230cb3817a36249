import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_coref.core.pieces import gather_tags, spread_tags
from fairseq_coref.core.tags import decode_tags, encode_tags
from fairseq_coref.data.sequences.aligned_bpe import AlignedBpe
from fairseq_coref.data.sequences.vocabulary import source_symbol
from tests.documents import AWKWARD_WORDS, entities_over


def test_tags_spread_over_pieces_as_in_the_paper():
    tags = ["(1", "1)", "_", "(2)"]
    assert " ".join(spread_tags(tags, [2, 2, 1, 2])) == "(1 _ _ 1) _ (2 2)"
    assert gather_tags("(1 _ _ 1) _ (2 2)".split(), [2, 2, 1, 2]) == tags


@given(entities_over(6), st.lists(st.integers(1, 3), min_size=6, max_size=6))
def test_spread_tags_come_back_without_loss(entities, lengths):
    spread = spread_tags(encode_tags(entities, 6), lengths)
    assert len(spread) == sum(lengths)
    assert decode_tags(gather_tags(spread, lengths)) == (entities, [])


def test_frequent_pieces_are_merged():
    bpe = AlignedBpe.learn(["irlak"] * 5 + ["irla"] * 5, merges=2)
    assert bpe.segment(["irlei"]) == (["irl@@", "e@@", "i"], [3])


@pytest.mark.parametrize("words", [[], ["a"], ["ab", "ab"], AWKWARD_WORDS * 3])
def test_any_corpus_can_be_learned_from_and_any_word_split(words):
    bpe = AlignedBpe(AlignedBpe.learn(words, merges=500).codes)
    for word in [*AWKWARD_WORDS, "", " ", "x" * 10_000]:
        assert "".join(bpe.split(word)) == word


def test_source_symbols_are_distinct_and_never_special():
    symbols = [source_symbol(word) for word in [*AWKWARD_WORDS, "", " ", "a\nb", "a%0Ab"]]
    assert len(set(symbols)) == len(symbols)
    assert all(symbol.split() == [symbol] for symbol in symbols)
    assert not {"<s>", "</s>", "<pad>", "<unk>"} & set(symbols)
