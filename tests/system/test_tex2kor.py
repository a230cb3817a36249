import json
import re

import pytest

from fairseq_coref.cli import main
from fairseq_coref.formats import read_corpus
from tests.documents import AWKWARD_WORDS, texts
from tests.places import SAMPLE
from tests.stock_fairseq import fairseq, generate

VALID = SAMPLE / "valid.jsonl"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    model = tmp_path_factory.mktemp("tex2kor") / "model"
    data = ["--train", SAMPLE / "train.jsonl", "--valid", VALID, "--bpe", 150]
    flags = ["--epochs", 8, "--", "--embed-dim", 64, "--ffn-embed-dim", 128, "--lr", 2e-3]
    assert main(list(map(str, ["train", "--arch", "tex2kor", *data, "--out", model, *flags]))) == 0
    return model


@pytest.fixture
def data(model):
    return model.with_suffix(".training") / "data"


@pytest.fixture
def checkpoint(model):
    return model.with_suffix(".training") / "checkpoints/checkpoint_best.pt"


def merge(cli, data, *logs, subset="valid"):
    out = logs[0].with_name("merged.jsonl")
    return out, cli("merge", *logs, "--data", data, "--subset", subset, "--out", out).err


def test_it_learns_and_every_route_gives_the_logged_score(cli, model, data, checkpoint, tmp_path):
    shards = [
        generate(
            data,
            checkpoint,
            tmp_path / f"{n}.log",
            "--beam",
            1,
            "--num-shards",
            2,
            "--shard-id",
            n,
            "--batch-size",
            30,
        )
        for n in (0, 1)
    ]
    assert all(0 < log.read_text().count("\nH-") < 100 for log in shards)
    merged, _ = merge(cli, data, *shards)
    scores = cli("score", VALID, merged, "--json").json
    assert scores["mentions"]["f1"] > 75
    assert scores["muc"]["f1"] > 45

    log = (data.parent / "train.log").read_text()
    logged = max(map(float, re.findall(r'"valid_conll": "([\d.]+)"', log)))
    assert scores["conll"] == pytest.approx(logged, abs=0.01)
    cli("resolve", VALID, "--model", model, "--out", tmp_path / "resolved.jsonl")
    assert cli("score", merged, tmp_path / "resolved.jsonl", "--json").json["conll"] == 100


def test_new_documents_of_any_length_get_one_balanced_tag_per_token(
    cli, data, checkpoint, tmp_path
):
    long = "Ana met Jon at the market".split() * 55
    rows = [{"sentences": sentences} for sentences in ([long], [AWKWARD_WORDS], [["Hi"]], [])]
    (tmp_path / "new").write_text("\n".join(map(json.dumps, rows)))
    like = tmp_path / "like"
    cli("prepare", "--like", data, "--test", tmp_path / "new", "--out", like)
    merged, repairs = merge(
        cli, like, generate(like, checkpoint, tmp_path / "log", subset="test"), subset="test"
    )
    assert not re.search("tags|brackets", repairs)
    assert [texts(document) for document in read_corpus(merged)] == [
        row["sentences"] for row in rows
    ]

    free = generate(like, checkpoint, tmp_path / "log", "--free-decoding", subset="test")
    assert "Repaired the model's output" in merge(cli, like, free, subset="test")[1]


def test_data_with_other_dictionaries_is_refused(cli, checkpoint, tmp_path):
    cli("prepare", "--train", VALID, "--out", tmp_path / "other", "--sentences", 2)
    flags = ["--path", checkpoint, "--gen-subset", "train"]
    error = fairseq("generate", tmp_path / "other", *flags, status=1).stderr
    assert "--like" in error
    assert "Traceback" not in error


def test_a_window_past_the_limit_is_named_and_the_rest_resolved(cli, model, tmp_path):
    rows = [
        {"doc_key": key, "sentences": [["a"] * words]} for key, words in (("long", 9000), ("ok", 3))
    ]
    (tmp_path / "new.jsonl").write_text("\n".join(map(json.dumps, rows)))
    outcome = cli("resolve", tmp_path / "new.jsonl", "--model", model, status=1)
    assert "document 'long'" in outcome.err
    assert [row["doc_key"] for row in outcome.rows] == ["ok"]


def test_init_goes_on_from_a_tex2kor_model(cli, model, tmp_path):
    data = ["--train", SAMPLE / "train.jsonl", "--valid", VALID]
    progress = cli("train", *data, "--init", model, "--epochs", 1, "--out", tmp_path / "tuned").err
    assert float(re.findall(r"mentions ([\d.]+),", progress)[0]) > 75
