import io

import networkx
import pytest

from fairseq_coref.resolving.results import Document
from fairseq_coref.settling.settling import settle
from fairseq_coref.writing.characters import network
from tests.unit.settling.predictions import predicted


def document(marked):
    return Document(settle(predicted(marked)).without_singletons(), "en")


def words_of(marked):
    profile = document(f"[Ms. Orr]1 {marked}").people[0].profile
    return {role: [use.word for use in uses] for role, uses in profile.words.items() if uses}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("opened [her]1 bag and smiled.", {"does": ["opened", "smiled"], "has": ["bag"]}),
        ("was arrested, and we visited [her]1.", {"undergoes": ["arrested", "visited"]}),
        ("is a doctor. [She]1 is tall and kind.", {"is": ["doctor", "tall", "kind"]}),
        ("sang. The cake was eaten by [her]1.", {"does": ["sang", "eaten"]}),
        ("sang. [She]1 is not happy, and [she]1 never dances.", {"does": ["sang"]}),
        ("sang. [She]1 is in the garden.", {"does": ["sang"]}),
    ],
)
def test_a_profile_has_what_the_text_says_of_a_person(marked, expected):
    assert words_of(marked) == expected


def test_words_have_their_counts_and_places():
    found = document("[Ana]1 ran. [She]1 sang, and [she]1 sang again.")
    profile = found.entities[0].profile
    assert [(use.word, use.count) for use in profile.does] == [("sang", 2), ("ran", 1)]
    assert {found.text[start:end] for start, end in profile.does[0].places} == {"sang"}
    assert profile.to_dict()["pronouns"] == [
        {"word": "she", "count": 2, "places": [[9, 12], [23, 26]]}
    ]


def test_only_single_persons_have_a_profile():
    found = document(
        "[The girls]1 saw [each other]2. [They]1 liked [each other]2. [Dr. Orr]3 has [a car]4. "
        "[He]3 washes [it]4."
    )
    assert [own.name for own in found.people] == ["Dr. Orr"]


def edges(marked):
    found = document(marked)
    names = {n: own.name for n, own in enumerate(found.entities) if own.profile}
    written = network.START + network.graphml(found._namer.text, names, "a<b\x01", 7) + network.END
    graph = networkx.read_graphml(io.StringIO(written))
    label = dict(graph.nodes(data="label"))
    return {
        (label[a], label[b]): (own["speaks"], own["together"])
        for a, b, own in graph.edges(data=True)
    }


def test_the_network_counts_speech_one_way_and_company_both_ways():
    marked = '"[You]2 are late," [Mr. Orr]1 told [Ms. Pell]2.\n\n[He]1 liked [her]2.\n\n[He]1 left.'
    assert edges(marked) == {("Mr. Orr", "Ms. Pell"): (1, 2), ("Ms. Pell", "Mr. Orr"): (0, 2)}


def test_a_turn_is_spoken_to_its_you():
    found = edges("Peter: [I]1 can drive [you]2.\nLaura: [I]2 prefer the train.")
    assert (found["Peter", "Laura"][0], found["Laura", "Peter"][0]) == (1, 0)
