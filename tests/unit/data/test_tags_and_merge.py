import pytest
from hypothesis import given

from fairseq_coref.core.tags import decode_tags, encode_tags, parse_tag
from fairseq_coref.core.windows import Window, even_chunks, passages, sliding_windows, word_range
from fairseq_coref.data.sequences.ceiling import ceiling
from fairseq_coref.data.sequences.merge import Repairs, merge_windows
from tests.documents import document, documents, entities_over

PAPER_EXAMPLE = document(
    "Ni nator . / Hark daki . / Zuk daukazu . / Nik zure anaia jo dut .",
    "(40) _ _ (12) _ _ (8) _ _ (40) (6|(8) 6) _ _ _",
)


def windows_of(source, sentences):
    windows = sliding_windows(source, sentences)
    return windows, list(passages(source, (word_range(source, window) for window in windows)))


def merged(source, sentences):
    windows, parts = windows_of(source, sentences)
    return merge_windows(source, zip(windows, (part.entities for part in parts), strict=True))


def test_windows_renumber_entities_as_in_the_paper():
    _, parts = windows_of(PAPER_EXAMPLE, 3)
    assert [" ".join(encode_tags(part.entities, len(part.words))) for part in parts] == [
        "(1) _ _ (2) _ _ (3) _ _",
        "(1) _ _ (2) _ _ (3) (4|(2) 4) _ _ _",
    ]


def test_merge_loses_a_link_that_no_window_holds():
    tags = encode_tags(merged(PAPER_EXAMPLE, 3), 15)
    assert " ".join(tags) == "(1) _ _ (2) _ _ (3) _ _ (4) (5|(3) 5) _ _ _"


def test_merge_keeps_only_the_last_sentence_of_a_later_window():
    first, second = decode_tags(["(1)", "_"])[0], decode_tags(["(1)", "(1)"])[0]
    entities = merge_windows(document("a / b / c"), [(Window(0, 2), first), (Window(1, 3), second)])
    assert encode_tags(entities, 3) == ["(1)", "_", "(2)"]


@pytest.mark.parametrize("tag", ["(1)|(2", "(2|(1)", "(2(1)"])
def test_the_parts_of_a_tag_read_in_any_order_and_are_written_in_one(tag):
    entities, _ = decode_tags(["(1)", tag, "2)"])
    assert encode_tags(entities, 3) == ["(1)", "(2|(1)", "2)"]


@pytest.mark.parametrize("tag", ["5", "()", "(1))", "word", "|"])
def test_what_is_no_tag_is_refused(tag):
    with pytest.raises(ValueError):
        parse_tag(tag)


@given(entities_over(8))
def test_tags_hold_entities_without_loss(entities):
    assert decode_tags(encode_tags(entities, 8)) == (entities, [])


@given(documents())
def test_one_window_over_everything_loses_nothing(source):
    assert merged(source, 10) == merged(source, None) == source.entities


def test_short_windows_keep_every_mention_but_not_every_link():
    scores = ceiling([PAPER_EXAMPLE], 3)
    assert scores["mentions"]["f1"] == 100
    assert scores["muc"]["recall"] == 50


def test_broken_tags_are_repaired_and_counted():
    repairs = Repairs()
    entities = repairs.read_entities(["(1", "<unk>", "2)", "(3)|(4)"], [1] * 5)
    assert encode_tags(entities, 5) == ["_", "_", "_", "(1)", "_"]
    assert +repairs.counts == {
        "missing tags added": 1,
        "unreadable tags blanked": 1,
        "unmatched brackets removed": 2,
        "repeated spans removed": 1,
    }


@given(documents())
def test_chunks_cover_every_word_once(source):
    assert [i for chunk in even_chunks(source, 4) for i in chunk] == list(range(len(source.words)))


def test_a_sentence_too_long_for_a_chunk_is_cut_outside_mentions():
    source = document("w " * 20, "_ " * 9 + "(1 1) " + "_ " * 9)
    assert [len(part.entities) for part in passages(source, even_chunks(source, 10))] == [0, 1]
