from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_coref.core.document import Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.tags import encode_tags
from fairseq_coref.data.augment.artificial import Grouper, confident_part
from fairseq_coref.data.augment.multiwords import split_multiwords
from fairseq_coref.data.augment.pairing import ALL_PAIRS, self_pairs, sentence_pairs
from fairseq_coref.data.augment.portions import cut_document, sample_words
from fairseq_coref.data.splits import split_into_folds
from fairseq_coref.resolving.rules import predict_by_rules
from tests.documents import document, spans, texts

STORY = document("Ana came / Tom left / She waved", "(1) _ (2) _ (1) _")


def numbers(count, name="story"):
    words = [f"{name}{number}" for number in range(count)]
    return document(" / ".join(words), " ".join(["(1)"] * count), name)


def tags(document):
    return " ".join(encode_tags(document.entities, len(document.words)))


def test_a_pair_keeps_the_links_between_its_sentences():
    pairs = list(sentence_pairs([STORY], ALL_PAIRS, seed=1))
    assert [tags(pair) for pair in pairs] == ["(1) _ (2) _", "(1) _ (1) _", "(1) _ (2) _"]
    assert texts(pairs[1]) == [["Ana", "came"], ["She", "waved"]]


@given(st.integers(1, 9), st.booleans())
def test_every_two_sentences_come_once_in_their_own_order(count, neighbours):
    pairs = sentence_pairs([numbers(count)], ALL_PAIRS, 1, neighbours)
    wanted = [(a, b) for a, b in combinations(range(count), 2) if neighbours or b > a + 1]
    assert sorted(map(texts, pairs)) == [[[f"story{a}"], [f"story{b}"]] for a, b in wanted]


def test_a_book_is_sampled_by_seed_and_refused_whole():
    book = [numbers(3000)]
    first, again, other = ([p.name for p in sentence_pairs(book, 50, seed)] for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) == 50
    with pytest.raises(InputError, match="limit of 2,000,000 pairs"):
        list(sentence_pairs(book, ALL_PAIRS, 1))


def test_a_sentence_corefers_with_its_copy():
    assert [tags(pair) for pair in self_pairs([STORY], 0, 1)] == ["(1) _ (1) _"] * 3
    around = list(self_pairs([STORY], 5, 1))[1]
    assert [sentence[0] for sentence in texts(around)] == ["Tom", "Ana", "She", "Tom"]
    assert tags(around) == "(1) _ (2) _ (2) _ (1) _"


def test_multiwords_split_and_their_brackets_move():
    joined = document("Euskal_Herria eta _ a__b bere_herri txikia", "(1) _ _ _ (2|(1) 2)")
    split = split_multiwords(joined, Omissions())
    assert texts(split) == [["Euskal", "Herria", "eta", "_", "a__b", "bere", "herri", "txikia"]]
    assert tags(split) == "(1 1) _ _ _ (2|(1 1) 2)"


def test_a_split_mention_keeps_its_type():
    joined = document("Euskal_Herria").with_entities([[Mention(0, 0, kind="place")]])
    assert split_multiwords(joined, Omissions()).mentions == [Mention(0, 1, kind="place")]


def test_cutting_keeps_every_sentence_and_counts_a_cut_mention():
    whole, omissions = numbers(41), Omissions()
    pieces = list(cut_document(whole.with_entities([[Mention(19, 20)]]), 20, omissions))
    assert [len(piece.sentences) for piece in pieces] == [20, 21]
    assert [s for piece in pieces for s in texts(piece)] == texts(whole)
    assert omissions.counts["mentions across a cut"] == 1


def test_a_smaller_sample_is_part_of_a_larger():
    corpus = [numbers(10, f"d{n}-") for n in range(20)]
    small, large = ({d.name for d in sample_words(corpus, words, 1)} for words in (25, 100))
    assert (len(small), len(large), small < large) == (3, 10, True)
    with pytest.raises(InputError, match="200 words"):
        sample_words(corpus, 201, 1)


def test_grouping_loses_no_sentence():
    grouper = Grouper(4)
    groups = [*grouper.add(numbers(3)), *grouper.add(numbers(7)), *grouper.rest()]
    assert [len(group.sentences) for group in groups] == [4, 4, 2]


def test_a_sentence_with_a_doubtful_mention_is_left_out():
    sure, doubtful = ({"confidence": value} for value in (0.9, 0.4))
    entities = [[Mention(0, 0, **sure), Mention(4, 4, **sure)], [Mention(2, 2, **doubtful)]]
    kept = confident_part(STORY.with_entities(entities), 0.5)
    assert (texts(kept), tags(kept)) == ([["Ana", "came"], ["She", "waved"]], "(1) _ (1) _")


@given(st.integers(2, 5), st.integers(5, 12))
def test_folds_hold_each_document_once_and_twins_together(folds, count):
    corpus = [
        document(f"text{n} came", "(1) _", f"{scheme}{n}", scheme=scheme)
        for scheme in "ab"
        for n in range(count)
    ]
    parts = split_into_folds(corpus, folds, 1, has_valid=False)
    assert sorted(d.name for _, fold in parts for d in fold) == sorted(d.name for d in corpus)
    for rest, fold in parts:
        assert count // folds <= len(fold) / 2 <= -(-count // folds)
        assert not {d.words for d in rest} & {d.words for d in fold}


def test_rules_link_repeated_names_and_strings():
    text = "I met Ana Ruiz at the harbour / Ruiz likes the harbour / Then Tom called Ruiz"
    predicted = document(text).with_entities(predict_by_rules(document(text)))
    assert spans(predicted) == [[(2, 3), (7, 7), (14, 14)], [(5, 6), (9, 10)], [(12, 12)]]
