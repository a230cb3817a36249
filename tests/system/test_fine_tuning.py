import json
import re
import shutil
from dataclasses import replace

import pytest
import torch

from fairseq_coref.formats import read_corpus
from fairseq_coref.networks.model_folder import read_config
from fairseq_coref.networks.pointer.folder import load_pointer
from fairseq_coref.plugin.models.inheriting import inherit_schemes, unmarked_mentions
from fairseq_coref.training.biases import fit_biases
from fairseq_coref.training.request import Request
from tests.places import ROOT, SAMPLE

VALID = SAMPLE / "valid.jsonl"


@pytest.fixture
def few(cli, tmp_path):
    """With types, which the starting models have not learned."""
    cli("convert", SAMPLE / "train.jsonl", tmp_path / "few.jsonl", "--words", 200)
    rows = list(map(json.loads, (tmp_path / "few.jsonl").read_text().splitlines()))
    for row in rows:
        row["types"] = [["odd", "even"][number % 2] for number in range(len(row["clusters"]))]
    (tmp_path / "few.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return ["--train", f"mine={tmp_path / 'few.jsonl'}", "--valid", VALID, "--epochs", 1]


def test_training_that_does_harm_leaves_the_starting_model(cli, few, pointer_model, tmp_path):
    model = tmp_path / "model"
    done = cli("train", *few, "--init", pointer_model, "--out", model, "--", "--lr", 0.3)
    assert "before training: dev CoNLL F1" in done.err
    assert "the best so far" not in done.err
    assert "no epoch beat the starting model" in done.err
    assert "No epoch beat" in (model / "README.md").read_text()
    assert "--entity-types" in done.out
    start, kept = load_pointer(pointer_model), load_pointer(model)
    assert torch.equal(start.scorer.pair_input.weight, kept.scorer.pair_input.weight)
    assert not kept.types
    story = read_corpus(VALID)[0]
    assert start.predict(story) == kept.predict(story)


def test_a_few_documents_are_learned_gently_beside_the_schemes_of_the_start(
    cli, few, pointer_model, tmp_path
):
    model = tmp_path / "model"
    flags = ["--", "--validate-after-updates", 1]  # so that the start is no candidate
    done = cli("train", *few, "--init", pointer_model, "--out", model, *flags)
    assert float(re.findall(r"--lr (\S+)", done.out)[0]) < 5e-4
    assert "before training" not in done.err
    (old,) = read_config(pointer_model).settings["schemes"]
    assert read_config(model).settings["schemes"] == ["mine", old]
    start, tuned = load_pointer(pointer_model), load_pointer(model)
    assert not torch.equal(start.scorer.pair_input.weight, tuned.scorer.pair_input.weight)
    assert tuned.has_singletons(old) == start.has_singletons(old)


def test_a_new_scheme_begins_as_the_one_that_fits_its_documents(pointer_model):
    network = load_pointer(pointer_model)
    network.adopt_schemes(dict.fromkeys(("blind", "sound"), network.settings.schemes[0]))
    biases = ("blind", -99.0, 0.0), ("sound", 0.1, 0.2)
    network.settings = replace(network.settings, scheme_biases=biases)
    passages = [replace(document, scheme="mine") for document in read_corpus(VALID)]
    inherit_schemes(network, ["mine"], passages, (), given_mentions=False, keeps_others=True)
    assert network.settings.scheme_biases == (("mine", 0.1, 0.2), *biases)


def test_the_singletons_that_a_corpus_leaves_out_stay_mentions(pointer_model):
    story = next(own for own in read_corpus(VALID) if min(map(len, own.entities)) == 1)
    found = unmarked_mentions(load_pointer(pointer_model), story.without_singletons())
    assert [m[:2] for m in found.mentions] == [e[0][:2] for e in story.entities if len(e) == 1]


def test_dev_moves_a_bias_that_is_off_and_leaves_one_that_is_right(pointer_model, tmp_path):
    shutil.copytree(pointer_model, tmp_path, dirs_exist_ok=True)
    config = json.loads((tmp_path / "config.json").read_text())
    (scheme,) = config["settings"]["schemes"]
    dev = [replace(document, scheme=scheme) for document in read_corpus(SAMPLE / "train.jsonl")]

    def fitted(mentions):
        config["settings"]["scheme_biases"] = [[scheme, mentions, 0]]
        (tmp_path / "config.json").write_text(json.dumps(config))
        fit_biases(tmp_path, dev, Request())
        return read_config(tmp_path).settings["scheme_biases"][0][1]

    assert fitted(0) == 0
    assert fitted(-6) > -6


@pytest.mark.parametrize("arch", ["tex2kor", "span_ranker"])
def test_the_other_architectures_can_keep_their_start_too(arch, cli, tmp_path):
    stored, model = ROOT / "tests/stored/1", tmp_path / "model"
    key = stored / f"{arch}.conllu"  # the start's own output, so nothing can beat it
    flags = ["--epochs", 2, "--out", model, "--", "--lr", 1]
    done = cli("train", "--train", key, "--valid", key, "--init", stored / arch, *flags)
    assert "no epoch beat the starting model" in done.err
    before, after = (cli("resolve", key, "--model", own).rows for own in (stored / arch, model))
    assert before[0]["clusters"] == after[0]["clusters"]
