"""What the words settle where a model has missed it: unlike names, titles and kin."""

from dataclasses import replace

import pytest

from fairseq_coref.settling.settling import settle
from tests.unit.settling.predictions import predicted, settled, texts


def linked(marked, kind=None):
    """The entities of several mentions, where the model gives all one type."""
    raw = predicted(marked)
    typed = tuple(tuple(own._replace(kind=kind) for own in entity) for entity in raw.entities)
    return [own for own in texts(settle(replace(raw, entities=typed))) if len(own) > 1]


@pytest.mark.parametrize(
    ("one", "other", "kind"),
    [
        ("Keiko", "Bruno", "person"),
        ("Lady Ormond", "Captain Reeve", "person"),
    ],
)
def test_unlike_names_in_one_passage_are_two(one, other, kind):
    assert linked(f"We saw [{one}]1 today. We saw [{other}]1 later.", kind) == []


def test_a_thing_may_have_two_unlike_names():
    assert linked("[Russia]1 armed. [Moscow]1 denied it.", "place") == [["Russia", "Moscow"]]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Elizabeth", "Lizzy"), ("Siddy", "Sid"), ("Clara", "Miss Talbot")],
)
def test_names_that_may_be_one_are_left_to_the_model(one, other):
    marked = f"We saw [{one}]1 today. We saw [{other}]1 later."
    assert linked(marked, "person") == [[one, other]]


def test_the_parts_of_a_full_name_and_names_in_apposition_are_no_contrast():
    marked = "[Ivo Brandt]1 came. [Brandt]1 sat. Then [Ivo]1 left."
    assert linked(marked, "person") == [["Ivo Brandt", "Brandt", "Ivo"]]
    marked = "We saw [Holland]1, or [Nederland]1. We liked [Holland]1."
    assert linked(marked, "place") == [["Holland", "Nederland", "Holland"]]


@pytest.mark.parametrize("second", ["[Tom]1", "Tom"])
def test_each_speaker_of_one_paragraph_has_their_own_voice(second):
    marked = f'[Lena]1 said, "[I]1 am cold." {second} said, "[I]1 have a coat."'
    assert linked(marked, "person") == [["Lena", "I"], ["Tom", "I"]]


def test_who_is_turned_to_is_addressed():
    marked = '[Lena]1 met [Tom]2. [She]1 turned to [Ivo] and said, "[You]2 are late."'
    assert ["Ivo", "You"] in linked(marked, "person")


def test_monarchs_differ_by_their_numbers():
    assert linked("[Olaf I]1 ruled Norway. Later [Olaf II]1 ruled it.", "person") == []


def test_a_firm_has_no_title_and_so_no_sex():
    assert linked("[King Foods]1 grew. [She]1 said so.", "organization") == [["King Foods", "She"]]
    assert linked("[King Olaf]1 grew. [She]1 said so.", "person") == []


def test_nobody_is_their_own_brother():
    raw = predicted("[Mr. Orr]1 came. We know [[his]1 brother, Mr. Ian Orr].")
    sure = [[own._replace(confidence=0.99, kind="person") for own in e] for e in raw.entities]
    entities = texts(settle(replace(raw, entities=tuple(map(tuple, sure)))))
    assert entities == [["Mr. Orr", "his"], ["his brother, Mr. Ian Orr"]]


def test_a_stated_nickname_links_a_name_that_the_model_left_out():
    marked = "Dennis Orr was nicknamed Tiny. Few liked [Tiny]1, and [he]1 knew it."
    assert settled(marked) == [["Dennis Orr", "Tiny", "he"]]
