from dataclasses import replace
from random import Random

import pytest

from fairseq_coref.resolving.results import Document
from fairseq_coref.settling.confidence import UNCALIBRATED, calibrated
from fairseq_coref.training.calibration import fitted
from tests.unit.settling.predictions import predicted


def weighed(marked, *antecedents):
    raw = predicted(marked)
    unsure = tuple(tuple(own._replace(confidence=0.01) for own in e) for e in raw.entities)
    return calibrated(replace(raw, entities=unsure, antecedents=antecedents), UNCALIBRATED)


def to_name(document):
    return [own.confidence for own in document.namings if own.source is None]


def test_all_paths_to_the_name_count():
    marked = "[Ana]1 ran. [She]1 sat. [She]1 ate."
    document = weighed(marked, (), ((0, 0.8),), ((0, 0.5), (1, 0.5)))
    assert to_name(document)[1:] == pytest.approx([0.8, 0.5 + 0.5 * 0.8])


def test_a_path_may_lead_through_a_mention_that_went_elsewhere():
    marked = "[Ana]1 met [Eva]2. [She]2 sat. [She]1 ate."
    document = weighed(marked, (), (), ((0, 0.4), (1, 0.6)), ((0, 0.5), (2, 0.5)))
    (last,) = (own for own in document.namings if own.mention.start == 7)
    assert last.confidence == pytest.approx(0.5 + 0.5 * 0.4)


def test_a_pronoun_before_the_name_hangs_on_the_names_link():
    document = weighed("When [he]1 left, [Tom]1 wept.", (), ((0, 0.6),))
    assert to_name(document)[0] == pytest.approx(0.6)


def test_a_sure_description_stands_in_for_a_doubtful_name():
    marked = "We rang [Acme]1. [The firm]1 said [it]1 was shut."
    document = Document(weighed(marked, (), ((0, 0.55),), ((1, 0.99),)), "en")
    assert document.resolved_text().endswith("said the firm was shut.")
    assert document.resolved_text(min_confidence=0.5).endswith("said Acme was shut.")


def test_fitting_finds_how_much_too_sure_a_model_is():
    draw = Random(1)
    logits = [draw.uniform(-8, 8) for _ in range(4000)]
    found = [({"link": own}, draw.random() < 1 / (1 + 2.718 ** (-own / 3))) for own in logits]
    assert fitted(found)["link"] == pytest.approx(1 / 3, abs=0.04)


def test_a_few_verdicts_move_little():
    assert fitted([({"any name": 1}, False)] * 2, {"any name": 2.0})["any name"] > 1.4
