"""Several pointer models as one."""

import shutil
from dataclasses import replace

import pytest
import torch

from fairseq_coref import Resolver
from fairseq_coref.core.document import Mention
from fairseq_coref.core.files import read_json, write_json
from fairseq_coref.networks.pointer import ensemble
from tests.documents import document, spans
from tests.places import SAMPLE, STORED

VALID = SAMPLE / "valid.jsonl"


@pytest.mark.parametrize("flags", [[], ["--given-mentions"]])
def test_a_model_with_itself_predicts_what_it_does_alone(cli, pointer_model, flags):
    run = "resolve", VALID, "--full-precision", *flags
    alone = cli(*run, "--model", pointer_model).rows
    twice = cli(*run, "--ensemble", pointer_model, pointer_model).rows
    assert [row["clusters"] for row in twice] == [row["clusters"] for row in alone]
    assert twice[0]["confidences"][0] == pytest.approx(alone[0]["confidences"][0], abs=0.002)


def test_two_good_models_outvote_a_poor_one_of_other_sizes(cli, pointer_model, tmp_path):
    def conll(*models):
        out = tmp_path / f"{len(models)}.jsonl"
        cli("resolve", VALID, "--ensemble" if models[1:] else "--model", *models, "--out", out)
        return cli("score", VALID, out, "--json").json["conll"]

    poor = STORED / "1/pointer"
    assert conll(poor, pointer_model, pointer_model) > conll(poor) + 40


def test_a_span_is_a_mention_by_its_mean_logit():
    def likely(**margins):
        places = {"a": [0, 0], "b": [2, 3], "c": [5, 5]}
        heights = torch.tensor(list(margins.values())) + ensemble._FLOOR
        return torch.tensor([places[name] for name in margins]), heights

    margins = ensemble._mean_margins([likely(a=3.0, b=1.0, c=4.0), likely(a=-1.0, b=-2.0)])
    agreed = ensemble._agreed_mentions(*margins)
    assert agreed == [Mention(0, 0)]


def test_a_link_is_made_by_its_mean_probability():
    text = document("Ana Eva she", "(1) (2) (3)")

    def linked(to_ana, to_eva, kind):
        typed = text.with_entities([m._replace(kind=kind)] for m in text.mentions)
        return replace(typed, antecedents=((), (), ((0, to_ana), (1, to_eva))))

    agreed = ensemble._agreed_links(text, [linked(0.5, 0.4, None), linked(0.1, 0.8, "person")])
    assert spans(agreed) == [[(0, 0)], [(1, 1), (2, 2)]]
    assert agreed.mentions[2][4:] == (pytest.approx(0.6), "person")


def test_python_takes_a_list(pointer_model):
    text = "Ana met Tom. She waved."
    one, two = (Resolver.load([pointer_model] * n, full_precision=True) for n in (1, 2))
    assert two(text).to_dict()["clusters"] == one(text).to_dict()["clusters"]
    assert two("").entities == two(".").entities == []


def test_a_member_that_does_not_fit_is_named(cli, pointer_model):
    run = "resolve", "--text", "a", "--ensemble", pointer_model
    assert "rules: is a rules model" in cli(*run, "rules", status=1).err
    error = cli(*run, STORED / "1/pointer", "--scheme", "sample", status=1).err
    assert "1/pointer: the model has no scheme 'sample'" in error
    with pytest.raises(SystemExit):
        cli(*run)


@pytest.fixture
def partnered(pointer_model, tmp_path):
    """A poor model that always predicts with a good one."""
    folder = shutil.copytree(STORED / "1/pointer", tmp_path / "partnered")
    shutil.copytree(pointer_model, folder / "partners/good")
    write_json(folder / "config.json", read_json(folder / "config.json") | {"partners": ["good"]})
    return folder


def test_a_model_predicts_with_its_partner_and_so_does_its_export(cli, partnered, tmp_path):
    def clusters(*models):
        return [row["clusters"] for row in cli("resolve", VALID, *models).rows]

    poor, good = STORED / "1/pointer", partnered / "partners/good"
    together = clusters("--ensemble", poor, good)
    assert clusters("--model", partnered) == together != clusters("--model", poor)
    assert clusters("--ensemble", partnered, good) == together
    cli("export", partnered, tmp_path / "copy")
    shutil.rmtree(partnered)
    assert clusters("--model", tmp_path / "copy") == together


@pytest.mark.parametrize(
    ("partners", "message"),
    [
        (["gone"], "its partner 'gone' is not in"),
        ([".."], "its partner '..' is not in"),
        ("good", "config.json: partners must be a list of names"),
        (["rules"], "rules: is a rules model"),
        (["nested"], "its partner 'nested' has partners"),
    ],
)
def test_a_wrong_partner_is_named(cli, partnered, partners, message):
    config = partnered / "config.json"
    write_json(partnered / "partners/nested/config.json", read_json(config))
    write_json(config, read_json(config) | {"partners": partners})
    assert message in cli("resolve", "--text", "a", "--model", partnered, status=1).err


def test_a_partner_that_lacks_its_encoder_is_named(cli, partnered, tmp_path):
    shutil.rmtree(partnered / "partners/good")
    shutil.copytree(STORED / "2/typed", partnered / "partners/good")
    for command in (
        ("export", partnered, tmp_path / "copy"),
        ("resolve", VALID, "--model", partnered),
    ):
        assert "the partner 'good' (which takes no --encoder)" in cli(*command, status=1).err
