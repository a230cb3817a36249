from dataclasses import replace

import pytest

from fairseq_coref.resolving.results import Document
from tests.unit.settling.predictions import predicted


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
        ("time", "May 8, 2009", None),
    ],
)
def test_a_name_is_whole_and_has_nothing_round_it(kind, mention, name):
    raw = predicted(f"[{mention}]1 made the news.")
    typed = replace(raw, entities=((raw.mentions[0]._replace(kind=kind),),))
    assert Document(typed, "en").entities[0].name == (name or mention)
