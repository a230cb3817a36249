from dataclasses import replace

import pytest
from hypothesis import given

from fairseq_coref.core.document import Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats import read_corpus, write_corpus
from fairseq_coref.scoring.mistakes import find_mistakes
from fairseq_coref.scoring.pairing import pair_documents
from fairseq_coref.scoring.scores import METRIC_NAMES, count, paired_bootstrap, score
from fairseq_coref.scoring.settings import Settings
from tests.documents import RICH_CONLLU, document, entities_over

WORDS = "a b c d e f g h i"
# Key {a b c} {d e f g}, response {a b} {c d} {f g h i}, worked out by hand.
KEY = document(WORDS, "(1) (1) (1) (2) (2) (2) (2) _ _")
RESPONSE = document(WORDS, "(1) (1) (2) (2) _ (3) (3) (3) (3)")


@pytest.mark.parametrize(
    ("metric", "recall", "precision"),
    [
        ("mentions", 6 / 7, 6 / 8),
        ("muc", 2 / 5, 2 / 5),
        ("bcub", (4 / 3 + 1 / 3 + 1 / 4 + 1) / 7, 4 / 8),
        ("ceafm", 4 / 7, 4 / 8),
        ("ceafe", 1.3 / 2, 1.3 / 3),
        ("blanc", (2 / 9 + 8 / 12) / 2, (2 / 8 + 8 / 20) / 2),
        ("lea", (3 / 3 + 4 / 6) / 7, (2 + 4 / 6) / 8),
    ],
)
def test_each_metric_on_a_worked_example(metric, recall, precision):
    scores = score([(KEY, RESPONSE)])[metric]
    assert (scores["recall"], scores["precision"]) == pytest.approx((100 * recall, 100 * precision))


@given(entities_over(9, bracketable=False), entities_over(9, bracketable=False))
def test_swapping_key_and_response_swaps_recall_and_precision(first, second):
    one, other = KEY.with_entities(first), KEY.with_entities(second)
    forward, backward = score([(one, other)]), score([(other, one)])
    for metric in METRIC_NAMES.keys() - {"blanc"}:
        assert forward[metric]["recall"] == pytest.approx(backward[metric]["precision"])
        assert 0 <= forward[metric]["f1"] <= 100 + 1e-9


def test_singletons_alone_give_muc_zero_and_can_be_removed():
    singles = document("a b", "(1) (2)")
    scores = score([(singles, singles)])
    assert (scores["muc"]["f1"], scores["bcub"]["f1"]) == (0, 100)
    assert score([(singles, singles)], Settings(singletons=False))["conll"] == 0


@pytest.mark.parametrize(
    ("found", "matches"),
    [
        (Mention(0, 2, head=1), {"exact", "partial", "head"}),
        (Mention(0, 2, head=0), {"exact", "partial"}),
        (Mention(1, 2, head=1), {"partial", "head"}),
        (Mention(1, 3, head=1), {"head"}),
        (Mention(2, 2, head=2), set()),
    ],
)
def test_mentions_match_by_corefud_rules(found, matches):
    pairs = [(KEY.with_entities([[Mention(0, 2, head=1)]]), KEY.with_entities([[found]]))]
    settings = (Settings(match) for match in ("exact", "partial", "head"))
    assert {s.match for s in settings if score(pairs, s)["mentions"]["f1"]} == matches


@pytest.mark.parametrize("match", ["partial", "head"])
def test_matching_by_head_refuses_without_one(match):
    with pytest.raises(InputError, match="neither a head nor a dependency tree"):
        score([(KEY, RESPONSE)], Settings(match))


def test_what_the_response_cannot_hold_still_counts_in_the_key(tmp_path):
    (tmp_path / "key").write_text(RICH_CONLLU)
    key = read_corpus(tmp_path / "key")
    write_corpus(key, tmp_path / "response.jsonl")
    mentions = score(pair_documents(key, read_corpus(tmp_path / "response.jsonl")))["mentions"]
    assert (mentions["recall"], mentions["precision"]) == (50, 100)


@pytest.mark.parametrize(
    ("response", "message"),
    [
        ([replace(KEY, name="other")], "the response has no document 'story'"),
        ([KEY, replace(KEY, name="other")], "the key has no document 'other'"),
        ([document("a b d")], "has 9 words .* but 3 .* first differ in 'c'"),
    ],
)
def test_other_documents_are_an_error_that_says_where(response, message):
    with pytest.raises(InputError, match=message):
        pair_documents([KEY], response)


def test_other_spellings_of_words_and_keys_are_accepted(caplog):
    assert len(pair_documents([KEY], [document(WORDS.upper(), name="story_0")])) == 1
    assert "9 word(s) are spelled differently" in caplog.text


def test_only_a_steady_difference_is_significant():
    def compare(first, second):
        return paired_bootstrap(
            *(count([(KEY, r) for r in rs], Settings()) for rs in (first, second))
        )

    assert compare([RESPONSE] * 12, [KEY] * 11 + [RESPONSE]).significant
    assert not compare([RESPONSE, KEY] * 6, [KEY, RESPONSE] * 5 + [KEY] * 2).significant
    assert compare([RESPONSE] * 3, [RESPONSE] * 3).p_value == 1
    assert compare([RESPONSE], [KEY]).p_value is None


def test_each_kind_of_mistake_is_counted():
    key = document(WORDS, "(1) (1) (2) (3) (4 4) (5) _ _")
    response = document(WORDS, "(1) (2) (3) (3) _ (4) _ (5) (6)")
    found = find_mistakes([(key, response)], Settings())
    assert {kind: len(own) for kind, own in found.items()} == {
        "missed_mentions": 1,
        "extra_mentions": 2,
        "wrong_boundaries": 1,
        "split_entities": 1,
        "fused_entities": 1,
    }
