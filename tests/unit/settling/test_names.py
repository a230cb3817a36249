import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_coref.resolving.results import Document
from fairseq_coref.settling.settling import settle
from tests.unit.settling.predictions import predicted, settled, texts

CHAPTERS = "The rain fell on the roof all day. " * 300


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Mr. Orr", "Mrs. Orr"),
        ("Mrs. Orr", "Miss Orr"),
        ("Peter Dunn", "Peter Marsh"),
        ("Paul Orr", "Emma Orr"),
        ("Henry Dunn Sr.", "Henry Dunn Jr."),
        ("Dr. Orr", "Dr. Pell"),
        ("Figure 2", "Figure 3"),
    ],
)
def test_names_that_conflict_are_parted(one, other):
    assert settled(f"We saw [{one}]1 today. We saw [{other}]1 later.") == [[one], [other]]


def test_pronouns_do_not_join_names_that_conflict():
    marked = "[Ana Ruiz]1 sang. [She]1 bowed. [Eva Pell]1 rose, and [she]1 left."
    assert settled(marked) == [["Ana Ruiz", "She"], ["Eva Pell", "she"]]


def test_a_barred_entity_leaves_its_probability_to_the_rest_but_not_its_certainty():
    document = settle(predicted("[Eva]1 met [Mr. Orr]2. [She]2/1 waved."))
    assert texts(document) == [["Eva", "She"], ["Mr. Orr"]]
    assert 0.08 < document.entities[0][1].confidence < 0.8


def test_what_conflicts_with_nothing_stays_with_its_confidences():
    raw = predicted(
        "[The nurse]1 lost [[his]1 keys]2 in [America]3. [The pilot]4 found [them]2, as [she]4 "
        "knew [the United States]3. [Rowan]5 left [their]5 scarf."
    )
    document = settle(raw)
    assert texts(document) == texts(raw)
    confidences = [[mention.confidence for mention in own.mentions] for own in (document, raw)]
    assert confidences[0] == pytest.approx(confidences[1])


def test_names_that_agree_are_gathered_across_a_book():
    names = "Miss Elizabeth Bennet", "Elizabeth", "Lizzy", "Elizabeth Bennet"
    marked = CHAPTERS.join(
        f"Then [{name}]{n} smiled, and [she]{n} sat. " for n, name in enumerate(names)
    )
    assert settled(marked) == [[word for name in names for word in (name, "she")]]


def test_a_rare_form_does_not_bar_a_nickname():
    names = [*["Elizabeth"] * 30, "Eliza", "Lizzy"]
    marked = " ".join(
        f"Then [{own}]{own.count('z')} sat, and [she]{own.count('z')} read." for own in names
    )
    assert len(settled(marked)) == 1


def test_a_name_that_the_model_saw_no_mention_in_is_found_again():
    marked = f"We met Ottoline Verhaegen at noon. {CHAPTERS} We lost Ottoline Verhaegen at dusk."
    assert settled(f"[It] rained. {marked}")[1:] == [["Ottoline Verhaegen"] * 2]


def test_a_shared_surname_is_decided_by_its_context():
    entities = settled(
        "[Miss Jane Bennet]1 sat. [Miss Mary Bennet]2 read. Then [Miss Bennet]1 rose. "
        f"{CHAPTERS} [Miss Mary Bennet]3 sang. All thanked [Miss Bennet]3."
    )
    assert entities == [
        ["Miss Jane Bennet", "Miss Bennet"],
        ["Miss Mary Bennet", "Miss Mary Bennet", "Miss Bennet"],
    ]


def test_one_who_answers_another_is_not_the_same_person():
    entities = settled(
        '[Mr. George Orr]1 came.\n\n"Is it late?" asked [George]1.\n\n"It is," said [Mr. Orr]1.'
    )
    assert entities == [["Mr. George Orr", "George"], ["Mr. Orr"]]


@pytest.mark.parametrize("statement", [", born", ", née", " (formerly"])
def test_a_stated_change_of_name_links(statement):
    marked = f"[Ana Ruiz]{statement} [Ana Soler], paints. Few knew [Ana Soler]."
    assert settled(marked) == [["Ana Ruiz", "Ana Soler", "Ana Soler"]]


def test_a_defined_term_is_one_with_what_it_defines():
    marked = (
        'It binds [[Norte Ltd] ([the "Seller"]) and [Sur Foods] ([the "Buyer"])]. '
        "[The Seller] ships, and [the Buyer] pays."
    )
    assert settled(marked)[1:] == [
        ["Norte Ltd", 'the "Seller"', "The Seller"],
        ["Sur Foods", 'the "Buyer"', "the Buyer"],
    ]


def test_a_party_is_named_by_the_company_and_not_by_its_term():
    marked = '[Norte Ltd]1 ([the "Seller"]1) ships. [The Seller]1 pays. We thank [the Seller]1.'
    (entity,) = Document(predicted(marked), "en").entities
    assert (entity.name, entity.aliases) == ("Norte Ltd", ("the Seller", "Norte Ltd"))


def test_nobody_is_he_and_her_in_one_sentence():
    assert settled("[Kim]1 came. [He]1 will write to [her]1.") == [["Kim", "He"], ["her"]]
    assert settled("[Kim]1 came. Ask [him]1 or [her]1.") == [["Kim", "him", "her"]]


def test_no_one_is_their_own_sister():
    assert settled("[Ana]1 sat. [[Her]1 sister]1 stood.") == [["Ana", "Her"], ["Her sister"]]


def test_models_without_doubts_keep_their_entities():
    marked = "[Peter Dunn]1 came in. [Peter Marsh]1 left."
    assert settled(marked, has_doubts=False) == [["Peter Dunn", "Peter Marsh"]]


def test_an_entity_has_its_usual_name_in_its_fullest_form():
    names = ["Mrs. Long", *["Holmes"] * 3, "MY DEAR HOLMES", "HOLMES", "Sherlock Holmes"]
    raw = predicted(" ".join(f"We saw [{name}]1 there." for name in names))
    (entity,) = Document(raw, "en").entities
    assert entity.name == "Sherlock Holmes"
    assert entity.aliases[:2] == ("Holmes", "Mrs. Long")
    assert "HOLMES" not in entity.aliases


PIECES = [
    *'" " \' ( ) , . ? : said told born of Mr. Ana: Ben: \n \n\n'.split(" "),
    *(f"[{own}]{n}" for own in ("I", "you", "she", "Ana", "Mr. Orr", "Sir", "_") for n in (1, 2)),
    "[[her]1 aunt]2",
]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=25), st.booleans())
def test_no_mention_is_lost_or_doubled(pieces, has_doubts):
    raw = predicted(" ".join(pieces), has_doubts)
    document = settle(raw, cast=(("Ana",), ("Orr",)))
    spans = [mention.span for mention in document.mentions]
    assert len(spans) == len(set(spans))
    assert {mention.span for mention in raw.mentions} <= set(spans)
    assert all(own.speaker in (None, *document.mentions) for own in document.quotations)
    assert all(0 <= (mention.confidence or 0) <= 1 for mention in document.mentions)
