"""A teacher's probabilities, from its links through a file and a passage to a student's."""

import json
from dataclasses import replace

import pytest

from fairseq_coref.core.document import SoftLabel
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.windows import passages
from fairseq_coref.data.augment.multiwords import split_multiwords
from fairseq_coref.formats import read_corpus, write_corpus
from fairseq_coref.networks.pointer.ensemble import Ensemble
from fairseq_coref.networks.pointer.predictor import PointerPredictor
from fairseq_coref.training.soft_labels import with_soft_labels
from tests.documents import document
from tests.integration.test_pointer_network import fit, small_network

HARD = document("Ana met Eva . / Then she left .", "(1) _ (2) _ _ (1) _ _")
LABELS = (
    SoftLabel(0, 0, 1.0),
    SoftLabel(2, 2, 1.0),
    SoftLabel(4, 4, 0.3),
    SoftLabel(5, 5, 0.9, ((0, 0, 0.6), (2, 2, 0.3))),
)
SOFT = replace(HARD, soft_labels=LABELS)


def test_shares_are_summed_by_entity_and_point_to_its_nearest_mention():
    linked = replace(
        document("Ana said she met Eva before her", "(1) _ (1) _ (2) _ (1)"),
        antecedents=((), ((0, 1.0),), ((0, 0.001),), ((0, 0.5), (1, 0.25), (2, 0.125))),
    )
    assert with_soft_labels(linked, {(0, 0): 0.9, (0, 1): 0.2, (1, 1): 0.001}).soft_labels == (
        (0, 0, 0.9, ()),
        (0, 1, 0.2, ()),
        (2, 2, 1.0, ((0, 0, 1.0),)),
        (4, 4, 1.0, ()),
        (6, 6, 1.0, ((2, 2, 0.75), (4, 4, 0.125))),
    )


@pytest.mark.parametrize("keeps_singletons", [True, False])
def test_a_network_learns_the_probabilities_and_not_the_entities(encoder, keeps_singletons):
    taught = SOFT if keeps_singletons else SOFT.without_singletons()
    network = fit(small_network(encoder, dropout=0.0), [taught], steps=150)
    (reading,) = Ensemble([PointerPredictor(network, None, False)]).read([HARD])
    assert reading.probabilities()[4, 4] == pytest.approx(0.3, abs=0.08)
    assert reading.probabilities()[5, 5] == pytest.approx(0.9, abs=0.08)
    shares = dict(reading.linked(HARD.entities).antecedents[-1])
    assert shares == pytest.approx({0: 0.6, 1: 0.3}, abs=0.08)


def test_certain_labels_cost_what_the_entities_do(encoder):
    network = small_network(encoder).eval()
    labels = *LABELS[:2], SoftLabel(5, 5, 1.0, ((0, 0, 1.0),))
    words = network.encode(HARD)
    assert network(replace(HARD, soft_labels=labels), words) == network(HARD, words)


def test_a_passage_shares_out_what_pointed_before_it():
    (passage,) = passages(SOFT, [range(2, 8)])
    assert passage.soft_labels[:2] == ((0, 0, 1.0, ()), (2, 2, 0.3, ()))
    assert passage.soft_labels[2] == (3, 3, 0.9, ((0, 0, pytest.approx(0.75)),))


def test_they_outlast_a_file_but_not_other_entities_or_words(tmp_path):
    write_corpus([SOFT], tmp_path / "soft.jsonl")
    (read,) = read_corpus(tmp_path / "soft.jsonl")
    assert read.soft_labels == LABELS
    write_corpus([read.with_entities(())], tmp_path / "other.jsonl")
    assert read_corpus(tmp_path / "other.jsonl")[0].soft_labels == ()
    joined = replace(document("Ana_Ruiz left", "(1) _"), soft_labels=LABELS[:1])
    assert split_multiwords(joined, Omissions()).soft_labels == ()


@pytest.mark.parametrize(
    "labels",
    [
        "yes",
        3,
        [[0, 0, 1]],
        [[0, 2, 1, []]],
        [[0, 0, 2, []]],
        [[0, 0, float("nan"), []]],
        [[0.5, 1, 1, []]],
        [[1, 1, 1, [[0, 0]]]],
        [[1, 1, 1, [[0, 0, 0.7], [0, 1, 0.7]]]],
    ],
)
def test_a_damaged_field_is_named(labels, tmp_path):
    row = {"sentences": [["Ana", "left"]], "clusters": [], "teacher_probabilities": labels}
    (tmp_path / "soft.jsonl").write_text(json.dumps(row))
    with pytest.raises(InputError, match=r"soft\.jsonl:1: 'teacher_probabilities' must hold"):
        read_corpus(tmp_path / "soft.jsonl")
