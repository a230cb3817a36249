"""What the words settle where a model has missed it: contrasts, kin, initials and leftovers."""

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


def test_the_names_of_things_are_parted_only_in_parallel_sentences():
    assert linked("[Kyoto]1 is old. [Osaka]1 is big.", "place") == []
    assert linked("[Russia]1 armed. [Moscow]1 denied it.", "place") == [["Russia", "Moscow"]]


@pytest.mark.parametrize(
    ("one", "other"),
    [("Elizabeth", "Lizzy"), ("Siddy", "Sid"), ("Clara", "Miss Talbot"), ("Britain", "UK")],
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


def test_a_wife_s_husband_bears_her_name_if_anyone_does():
    marked = "[Mrs. Orr]1 asked [[her]1 husband]2 about the new tenant, [Mr. Pell]2. {} read on."
    assert ["her husband", "Mr. Orr"] in linked(marked.format("[Mr. Orr]"))
    assert ["her husband", "Mr. Pell"] in linked(marked.format("We"))
    assert linked("[Mr. Orr]1 buried [[his]1 first wife]. [Mrs. Orr] knew.") == [["Mr. Orr", "his"]]


@pytest.mark.parametrize(
    ("marked", "are_one"),
    [
        ("[Ivo]1 left. [[His]1 mother]2 wept. [[His]1 wife]2 laughed.", False),
        ("[Ivo]1 left. [[His]1 mother]2 wept. [[His]1 mum]2 laughed.", True),
        ("[Ana's husband]2 snores. [Eva's husband]2 talks.", False),
        ("[Ana's mother]2 snores. [Eva's mother]2 talks.", True),  # they may be sisters
        ("[Ana's husband]2 snores. [Eva's father]2 talks.", True),
    ],
)
def test_relatives_are_parted_only_where_they_cannot_be_one(marked, are_one):
    assert any(len(own) == 2 and all(" " in m for m in own) for own in linked(marked)) == are_one


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[We] met the Coastal Pilots Union. Then the CPU struck.", "the CPU"),
        ("We met [the Bank of New Ely]. Then [BNE] failed.", "BNE"),
        ("We met [the Bank of New Ely]. Then [BONE] failed.", "BONE"),
        ("Our [CPU] is hot. We met [the Coastal Pilots Union].", None),
        ("We met [the Coastal Pilots Union]. We read [the CPU Handbook].", None),
        ("We met [Ian Todd]. He works in [IT].", None),
    ],
)
def test_initials_stand_for_an_earlier_name(marked, expected):
    assert [own[1] for own in linked(marked)] == [expected] * bool(expected)


def test_initials_of_another_type_are_a_coincidence():
    raw = predicted("[Gail Pia Sutton] got lost. [The GPS] was broken.")
    kinds = zip(raw.mentions, ("person", "object"), strict=True)
    raw = replace(raw, entities=tuple((own._replace(kind=kind),) for own, kind in kinds))
    assert texts(settle(raw)) == [["Gail Pia Sutton"], ["The GPS"]]


def test_two_people_may_share_a_town_but_hardly_a_laptop():
    marked = "[Ana's {0}]1 is new. [Eva's {0}]1 is small."
    assert linked(marked.format("laptop"), "object") == []
    assert linked(marked.format("town"), "place") == [["Ana's town", "Eva's town"]]


def test_names_that_the_model_left_out_do_not_overlap():
    marked = '[We] met the Food and Drug Administration. Then the FDA said, "No."'
    assert settled(marked) == [["We"], ["the Food and Drug Administration", "the FDA"]]


def test_a_stated_nickname_links_a_name_that_the_model_left_out():
    marked = "Dennis Orr was nicknamed Tiny. Few liked [Tiny]1, and [he]1 knew it."
    assert settled(marked) == [["Dennis Orr", "Tiny", "he"]]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Ivo], [you]1 dig. [Eva], [you]1 plant.", [["Ivo", "you"], ["Eva", "you"]]),
        ("So [you] ate the melon, [Ivo].", [["you", "Ivo"]]),
        ("[Lincoln], as [you] can see, was tall.", []),
        ("[[Your] doctor, [Dr. Orr]], will call [you].", []),
        ("[You] will meet [the guide], [Ana].", []),
        ("[You] will meet [the guide, [Ana]].", []),
        ("[Mary] lost a ring. [John] knew it was [hers].", []),
        ("[David] wants one like [hers].", []),
        ("[Ana] said the coat was [hers].", [["Ana", "hers"]]),
        ("[Mr. Orr] told [Ana] the coat was [hers].", [["Ana", "hers"]]),
        ("[Eva] told [Ana] the coat was [hers].", []),
        ("[Ana] took [his] coat.", []),
    ],
)
def test_pronouns_that_the_model_left_alone(marked, expected):
    assert linked(marked, "person") == expected
