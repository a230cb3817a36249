import os
import re
import subprocess
from statistics import mean, stdev

import pytest

from tests.places import ROOT, SAMPLE
from tests.stock_fairseq import generate
from tests.warm_commands import install_warm_commands

TRAIN, VALID = SAMPLE / "train.jsonl", SAMPLE / "valid.jsonl"
RECIPES = sorted(
    {path.stem for path in ROOT.glob("examples/experiments/*.sh")} - {"common", "stand-ins"}
)


def test_tex2kor_learns_over_a_pretrained_encoder(cli, encoder, tmp_path):
    model, run = tmp_path / "model", tmp_path / "model.training"
    flags = [
        "--epochs",
        4,
        "--",
        "--embed-dim",
        64,
        "--ffn-embed-dim",
        128,
        "--lr",
        4e-3,
        "--full-precision",
    ]
    data = ["--train", TRAIN, "--valid", VALID]
    cli("train", "--arch", "tex2kor", "--encoder", encoder, *data, "--out", model, *flags)
    resolved, merged = tmp_path / "resolved.jsonl", tmp_path / "merged.jsonl"
    cli("resolve", VALID, "--model", model, "--out", resolved, "--full-precision")
    scores = cli("score", VALID, resolved, "--json").json
    assert scores["mentions"]["f1"] > 85
    assert scores["muc"]["f1"] > 45

    best = run / "checkpoints/checkpoint_best.pt"
    log = generate(run / "data", best, tmp_path / "log", "--beam", 1, "--full-precision")
    cli("merge", log, "--data", run / "data", "--subset", "valid", "--out", merged)
    assert cli("score", resolved, merged, "--json").json["conll"] == 100


def test_cross_validation_reports_the_mean_of_unseen_folds(cli, encoder, tmp_path):
    model = tmp_path / "model"
    flags = ["--train", VALID, "--encoder", encoder, "--epochs", 3, "--self-pairs", 0]
    report = cli("train", *flags, "--folds", 2, "--out", model).out.split("cross-validation")[-1]
    rows = dict(re.findall(r"^(\w+) .* ([\d.]+)$", report, re.MULTILINE))
    folds = [float(rows["1"]), float(rows["2"])]
    assert min(folds) > 30
    assert float(rows["mean"]) == pytest.approx(mean(folds), abs=0.02)
    assert float(rows["deviation"]) == pytest.approx(stdev(folds), abs=0.02)
    assert f"| {rows['mean']} |" in (model / "README.md").read_text()
    assert (
        "too few for 99 folds"
        in cli("train", *flags, "--folds", 99, "--out", tmp_path / "x", status=1).err
    )


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    return install_warm_commands(tmp_path_factory.mktemp("bin"))


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_runs(recipe, cli, commands, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)  # where an editable install finds the plugin
    few, labelled, dev = (tmp_path / f"{name}.jsonl" for name in ("few", "labelled", "dev"))
    cli("convert", TRAIN, few, "--words", 100)
    cli("convert", VALID, dev, "--words", 1)
    cli("label", TRAIN, "--model", "rules", "--words", 100, "--out", labelled)
    corpora = {"small": few, "large": few, "second": few, "web": labelled, "memory": labelled}
    settings = corpora | {"dev": dev, "out": tmp_path, "steps": 2, "batch": 4, "start": "diagonal"}
    path = f"{commands}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        [ROOT / f"examples/experiments/{recipe}.sh", *(f"{k}={v}" for k, v in settings.items())],
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    assert "num_updates 2" in (tmp_path / recipe / "train.log").read_text()
    assert re.search(r"CoNLL +\d", done.stdout)
