from dataclasses import replace

import pytest

from fairseq_coref.core.document import Mention, Syntax
from fairseq_coref.core.placing import placed
from fairseq_coref.resolving.results import Document
from tests.documents import document
from tests.unit.settling.predictions import predicted
from tests.unit.writing.marked import marked


@pytest.mark.parametrize(
    ("kind", "mention", "name"),
    [
        ("organization", "New Ely Times", None),
        ("organization", "Digital Harbor", None),
        ("organization", "the St. Ives Pilots", None),
        ("organization", "Doctors Without Fences", None),
        ("organization", "Pell and Orr", None),
        ("organization", "The Port Trust (PT)", "The Port Trust"),
        ("organization", "State-owned Brenco", "Brenco"),
        ("place", "Clearwater, Florida,", "Clearwater"),
        ("person", "M. Voss", None),
        ("person", "Vice President Orr", None),
        ("person", "Striker Ana Ruiz", "Ana Ruiz"),
        ("person", "Ana Ruiz of Norrow Labs", "Ana Ruiz"),
        ("person", "Ana Ruiz and Ivo Brandt", None),
        ("person", "Mary-Jane O'Connor", None),
        ("person", "Luiz dos Santos", None),
        ("person", "Attorney General Ivo Orr", "Ivo Orr"),
        ("person", "Chief Executive Officer Lisa Wong", "Lisa Wong"),
        ("person", "Danish Queen Ingrid", "Queen Ingrid"),
        ("organization", "Moody's", None),
        ("abstract", "C++", None),
        ("abstract", "The user_id field", None),
        ("abstract", "The `parse_args` function", None),
        ("abstract", "The script build_all", None),
        ("object", "Most of the files", None),
        ("person", "Ivo Brandt, 42, and his wife", "Ivo Brandt and his wife"),
        ("person", "Mr and Mrs Orr", None),
        ("person", "Ivo Brandt, founder and head of Acme,", "Ivo Brandt"),
        ("time", "May 8, 2009", None),
    ],
)
def test_a_name_is_whole_and_has_nothing_round_it(kind, mention, name):
    raw = predicted(f"[{mention}]1 made the news.")
    typed = replace(raw, entities=((raw.mentions[0]._replace(kind=kind),),))
    assert Document(typed, "en").entities[0].name == (name or mention)


def test_an_owner_loses_its_apostrophe():
    assert marked("{1 Brenco's} fees rose, and {1 it} grew.").entities[0].name == "Brenco"


@pytest.mark.parametrize(
    ("mention", "name"),
    [
        ("Pellam, S.A.", None),
        ("Baden–Württemberg", None),
        ("10:30 Uhr", None),
        ("«Le Monde»", "Le Monde"),
        ("(Ana)", "(Ana)"),
        ("Ana - eine Ärztin -", "Ana"),
        ("Ana, eine Ärztin,", "Ana"),
    ],
)
def test_a_name_with_no_tree_ends_at_its_first_aside(mention, name):
    found = marked(f"Nun kam {{1 {mention}}} und {{1 sie}} ging.", language="de")
    assert found.entities[0].name == (name or mention)


def test_no_aside_starts_before_the_head():
    plain = document("ein großer , dunkler Mann , 31 .", language="de")
    found = Document(placed(plain.with_entities([[Mention(0, 7, head=4)]])), "de")
    assert found.entities[0].name == "ein großer , dunkler Mann"


def test_a_name_inside_a_linked_mention_is_not_named_once():
    found = marked("{1 {2 Brenco}, a bakery in {3 Leeds},} grew. {1 It} hired.")
    assert [entity.name for entity in found.named_once] == ["Leeds"]


def test_a_root_is_in_apposition_to_nothing():
    plain = document("the CFO", grammar=(Syntax("DT", 1, "dep"), Syntax("NNP", 0, "appos")))
    found = Document(placed(plain.with_entities([[Mention(0, 1, kind="person")]])), "en")
    assert found.entities[0].name == "the CFO"


def test_an_invisible_word_may_be_a_mention():
    found = Document(placed(document("Ana saw \u200b", "(1) _ (1)")), "en")
    assert found.entities[0].name == "Ana"
