"""What earlier releases stored must open. Add to tests/stored, and never write it anew."""

import json
import random
import shutil

import pytest

from fairseq_coref.core.document import MASK
from fairseq_coref.data.folder import PreparedData
from fairseq_coref.data.wikipedia.sampling import PairSampler
from fairseq_coref.formats import read_corpus
from tests.documents import spans
from tests.places import STORED
from tests.stock_fairseq import generate


def entities(path):
    return [spans(document) for document in read_corpus(path)]


@pytest.fixture
def stored(monkeypatch):
    monkeypatch.chdir(STORED / "1")  # checkpoints and adapters name folders beside them
    return STORED / "1"


@pytest.mark.parametrize(
    "model", ["pointer", "adapters", "tex2kor", "tex2kor-encoder", "tex2kor-copying", "span_ranker"]
)
def test_a_model_folder_predicts_what_it_did(cli, stored, model, tmp_path):
    out = tmp_path / "out.conllu"
    cli("resolve", "corpus.conllu", "--model", model, "--full-precision", "--out", out)
    assert entities(out) == entities(stored / f"{model}.conllu") != [[]]


@pytest.mark.parametrize("model", ["pointer", "tex2kor"])
def test_data_and_a_checkpoint_predict_what_they_did(cli, stored, model, tmp_path):
    log = generate("data", f"{model}.pt", tmp_path / "log", "--beam", 1, "--full-precision")
    cli("merge", log, "--data", "data", "--subset", "valid", "--out", tmp_path / "out.conllu")
    assert (tmp_path / "out.conllu").read_text() == (stored / f"{model}.conllu").read_text()


def test_version_2_keeps_its_types(cli, stored, tmp_path):
    out, second = tmp_path / "out.conllu", stored.with_name("2")
    flags = "--full-precision", "--model-alone", "--out", out
    cli("resolve", second / "corpus.conllu", "--model", second / "typed", *flags)
    (expected,) = read_corpus(second / "typed.conllu")
    assert read_corpus(out)[0].entities == expected.entities
    (prepared,) = PreparedData.open(second / "data").subset("train").documents
    assert {m.kind for m in prepared.mentions} == {m.kind for m in expected.mentions} != {None}
    log = generate(second / "data", second / "typed.pt", tmp_path / "log", "--full-precision")
    cli("merge", log, "--data", second / "data", "--subset", "valid", "--out", out)
    assert entities(out) == [spans(expected)]


def test_version_3_keeps_its_heads_zeros_and_schemes_by_language(cli, stored, tmp_path):
    out, third = tmp_path / "out.conllu", stored.with_name("3")
    cli("export", third / "zeros.pt", tmp_path / "exported")
    for model in third / "zeros", tmp_path / "exported":
        flags = "--zeros", "--language", "hu", "--full-precision", "--model-alone", "--out", out
        cli("resolve", third / "bare.conllu", "--model", model, *flags)
        assert out.read_text() == (third / "zeros.conllu").read_text()
    assert "1:nsubj" in out.read_text()
    (prepared,) = PreparedData.open(third / "data").subset("train").documents
    assert prepared.empty_nodes == ((7, 6, "nsubj"),)


def test_version_4_keeps_its_partner(cli, stored, tmp_path):
    out, fourth = tmp_path / "out.conllu", stored.with_name("4")
    flags = "--full-precision", "--model-alone", "--out", out
    cli("resolve", "corpus.conllu", "--model", fourth / "partnered", *flags)
    assert out.read_text() == (fourth / "partnered.conllu").read_text()
    assert any(mention.kind for mention in read_corpus(out)[0].mentions)  # the partner's


def test_version_4_keeps_a_teachers_probabilities(stored):
    (prepared,) = PreparedData.open(stored.with_name("4") / "data").subset("train").documents
    (expected,) = read_corpus(stored.with_name("4") / "taught.jsonl")
    assert prepared.soft_labels == expected.soft_labels != ()


def test_dropped_layers_stay_dropped(cli, stored, tmp_path):
    out, fifth = tmp_path / "out.conllu", stored.with_name("5")
    cli("export", stored.with_name("4") / "shallow.pt", tmp_path / "exported")
    for model in fifth / "shallow", tmp_path / "exported":
        flags = "--full-precision", "--model-alone", "--out", out
        cli("resolve", "corpus.conllu", "--model", model, *flags)
        assert entities(out) == entities(fifth / "shallow.conllu") != [[]]


def test_links_give_the_pairs_that_they_did(stored):
    pair = PairSampler(stored / "links", held_out=False).draw(False, random.Random(0))
    assert {" ".join(word.text for word in text.words) for text in pair[:2]} == {
        f"she met {MASK} and Jon",
        f"she met her cousin and {MASK}",
    }


@pytest.fixture
def halfway(tmp_path, monkeypatch):
    """Work that the first release was stopped in, and that has since been moved."""
    shutil.copytree(STORED / "halfway-1", tmp_path, dirs_exist_ok=True)
    shutil.copytree(STORED / "1/encoder", tmp_path / "encoder")
    shutil.copy(STORED / "1/corpus.conllu", tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("command", "out"), [("resolve", "resolved.jsonl"), ("label", "labelled.jsonl")]
)
def test_a_journal_resumes(cli, halfway, command, out):
    begun = (halfway / f"{out}.partial").read_text().splitlines()[:64]
    done = cli(command, "texts.jsonl", "--model", "rules", "--out", out, "--resume")
    assert "Resuming after 64" in done.err
    lines = (halfway / out).read_text().splitlines()
    assert lines[:64] == begun
    assert [json.loads(line)["doc_key"] for line in lines] == list(map(str, range(70)))


def test_a_training_run_resumes(cli, halfway):
    command = (
        "train --train corpus.conllu --valid corpus.conllu --encoder encoder --adapter-rank 2 "
        "--frozen-layers 1 --epochs 4 --out model "
        "-- --encoder encoder --word-size 8 --hidden-size 8"
    )
    assert "epoch 2:" not in cli(*command.split()).err
    history = json.loads((halfway / "model.training/run.json").read_text())["history"]
    assert [point["epoch"] for point in history] == [1, 2, 3, 4]
    assert history[3]["loss"] < history[1]["loss"] == 3.7974
    assert (halfway / "model/model.safetensors").is_file()
