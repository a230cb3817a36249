import json
import re
from statistics import mean, stdev

import pytest

from fairseq_coref.data.folder import PreparedData
from fairseq_coref.data.splits import hold_out
from fairseq_coref.formats import read_corpus
from fairseq_coref.training import pipeline
from tests.places import SAMPLE


@pytest.fixture
def train(encoder, tmp_path):
    rows = (SAMPLE / "valid.jsonl").read_text().splitlines()[:5]
    rows[0] = json.dumps({"sentences": [["Euskal_Herria", "it"]], "clusters": [[[0, 0], [1, 1]]]})
    (tmp_path / "corpus.jsonl").write_text("\n".join(rows))
    data = "--train", tmp_path / "corpus.jsonl", "--out", tmp_path / "model"
    return "train", *data, "--encoder", encoder, "--epochs", 2, "--split-multiwords"


def prepared(model, subset):
    return PreparedData.open(model.with_suffix(".training") / "data").subset(subset).documents


def test_seeds_are_scored_on_one_dev_set_and_old_runs_keep_theirs(
    cli, train, tmp_path, monkeypatch
):
    printed = cli(*train, "--seeds", 5, 7).out
    models = tmp_path / "model", tmp_path / "model.seeds/7"
    first, second = ([d.key for d in prepared(model, "valid")] for model in models)
    own_split = [d.key for d in hold_out(read_corpus(tmp_path / "corpus.jsonl"), 5)[1]]
    assert first == second != own_split
    assert len({(model / "model.safetensors").read_bytes() for model in models}) == 2
    assert "Herria" in {word.text for d in prepared(models[0], "train") for word in d.words}

    card = (models[0] / "README.md").read_text()
    rows = dict(re.findall(r"^\| (5|7|mean|deviation) \|.* ([\d.]+) \|$", card, re.MULTILINE))
    scores = float(rows["5"]), float(rows["7"])
    assert float(rows["mean"]) == pytest.approx(mean(scores), abs=0.011)
    assert float(rows["deviation"]) == pytest.approx(stdev(scores), abs=0.02)
    assert "by seed" in printed
    assert f"--ensemble {models[0]} {models[1]}" in printed
    assert cli(*train, "--seeds", 5, 7).err.count("has finished already") == 2

    record = tmp_path / "model.training/run.json"  # as earlier releases wrote it
    record.write_text(re.sub(r',\s*"hold_out_seed": 1', "", record.read_text()))
    scored = []
    monkeypatch.setattr(pipeline, "evaluate", lambda _, own, __: scored.extend(own["valid"]) or {})
    cli(*train, "--seed", 5)
    assert [d.key for d in scored] == own_split
    assert "held out other documents" in cli(*train, "--seeds", 5, 7, status=1).err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--seeds", 1], "two or more"),
        (["--seeds", 1, 2, 1], "different"),
        (["--seeds", 1, 2, "--seed", 3], "not both"),
        (["--seeds", 1, 2, "--", "--seed=3"], "not both"),
    ],
)
def test_seeds_are_checked(cli, train, flags, message):
    assert message in cli(*train, *flags, status=1).err
