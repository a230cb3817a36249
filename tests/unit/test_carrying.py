"""Carrying a corpus's links over into another scheme, as the English recipe does."""

from dataclasses import replace
from importlib import import_module

import pytest

from tests.documents import document, spans
from tests.places import ROOT


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/bundled/english")
    return import_module


def linked(text, tags, *antecedents):
    return replace(document(text, tags), antecedents=antecedents)


def test_spans_match_by_head_and_the_likest_wins(recipe):
    # "the mayor of Lund": the corpus marks base phrases, and the teacher whole ones.
    heads = {(0, 1): 1, (0, 3): 1, (3, 3): 3, (2, 3): 3, (5, 5): 5}
    found = recipe("carrying").matched([(0, 1), (3, 3)], [(0, 3), (2, 3), (3, 3), (5, 5)], heads)
    assert found == {(0, 3): (0, 1), (3, 3): (3, 3)}


def test_the_corpus_overrules_the_teacher_and_later_mentions_follow(recipe):
    text, tags = "Ana met Eva and she took her coat", "(1) _ (2) _ (1) _ (1) _"
    teacher = linked(text, tags, (), (), ((0, 1.0),), ((2, 0.75), (0, 0.125)))
    carried = recipe("carrying").corrected(teacher, {(0, 0): 0, (2, 2): 1, (4, 4): 1})
    assert spans(carried) == [[(0, 0)], [(2, 2), (4, 4), (6, 6)]]
    assert carried.antecedents[2:] == (((1, 1.0),), ((2, 0.75), (0, 0.125)))


def test_a_link_that_the_corpus_denies_gives_its_share_to_the_others(recipe):
    teacher = linked("Ana , Eva , she", "(1) _ (2) _ (1)", (), (), ((0, 0.5), (1, 0.375)))
    carried = recipe("carrying").corrected(teacher, {(0, 0): 0, (4, 4): 1})
    assert carried.antecedents[2] == ((1, 0.75),)


@pytest.mark.parametrize(
    ("text", "is_linked"),
    [("Ana , the pilot", True), ("Ana is the pilot", False), ("Ana and a pilot", False)],
)
def test_the_teacher_decides_where_schemes_differ(recipe, text, is_linked):
    teacher = linked(text, "(1) _ (2 2)", (), ())
    carried = recipe("carrying").corrected(teacher, {(0, 0): 0, (2, 3): 0})
    assert len(carried.entities) == 2 - is_linked


def test_a_blank_is_filled_only_where_one_pronoun_fits_both_options(recipe):
    def row(sentence, *options):
        return dict(zip(("option1", "option2"), options, strict=True)) | {
            "qID": "1",
            "sentence": sentence,
            "answer": "2",
        }

    rows = [row("Ana gave Eva her key to keep for _ .", "Ana", "Eva")] * 5 + [
        row("Ana paid Eva because _ asked.", "Ana", "Eva"),
        row("Ana paid Kim because _ asked.", "Ana", "Kim"),
        row("The cup fits the box. The _ is large.", "cup", "box"),
        row("The cups fit the box because the _ is large.", "cups", "box"),
    ]
    people, things = recipe("winogrande").with_pronouns(rows)
    assert people[1:] == (
        "Ana paid Eva because she asked.",
        ((0, 3, "1"), (9, 12, "2"), (21, 24, "2")),
    )
    assert things.text == "The cup fits the box. It is large."
