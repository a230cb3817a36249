import gzip
import json
import os
import re
import subprocess
from itertools import combinations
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


@pytest.fixture
def run(commands, tmp_path, monkeypatch):
    """Run a recipe. A script in `tmp_path` stands in for the command of its name."""
    monkeypatch.chdir(ROOT)  # where an editable install finds the plugin
    path = os.pathsep.join(map(str, [tmp_path, commands, os.environ["PATH"]]))

    def run(recipe, status=0, **settings):
        done = subprocess.run(
            [ROOT / "examples" / recipe, *(f"{k}={v}" for k, v in settings.items())],
            env=os.environ | {"PATH": path},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == status, done.stderr[-3000:]
        return done.stdout

    return run


def stand_in(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def write_corpus(path, name, rare_words=0):
    """Four sentences, each known by its first word, and a document that only adds vocabulary."""
    own = {"small": ["zq"] * 30, "second": ["xj"] * 40}.get(name, [])
    rare = [[f"{name}_{n}" for n in range(at, at + 500)] for at in range(0, rare_words, 500)]
    sentences = [[f"{name}{n}", "met", "her"] for n in range(4)]
    chain = [[n, n] for n in range(12) if n % 3 != 1]
    rows = [{"doc_key": name, "sentences": sentences, "clusters": [chain]}]
    rows += [
        {"doc_key": f"{name} {n}", "sentences": [words], "clusters": []}
        for n, words in enumerate(filter(None, [own, *rare]))
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


NEIGHBOURS, PAIRED = {(0, 1), (1, 2), (2, 3)}, set(combinations(range(4), 2))
ESP6 = {"small": PAIRED, "web": PAIRED, "memory": NEIGHBOURS}
ESP7 = ESP6 | {"second": NEIGHBOURS}
# The windows of each corpus, the batch, and the cap on the vocabulary.
PURPOSES = {
    "esp0": ({"large": NEIGHBOURS}, 256, 64_000),
    "esp1": ({"small": NEIGHBOURS}, 256, None),
    "esp2": ({"small": PAIRED}, 256, None),
    "esp3": ({"small": PAIRED, "web": NEIGHBOURS}, 256, None),
    "esp4": ({"small": PAIRED, "web": PAIRED}, 256, None),
    "esp5": ({"small": PAIRED, "memory": NEIGHBOURS}, 128, 70_000),
    "esp6": (ESP6, 128, 70_000),
    "esp7": (ESP7, 64, 134_000),
    "esp8": (ESP7, 64, None),
    "unaligned": (ESP7, 64, None),
    "mention-only": ({"small": NEIGHBOURS}, 256, None),
    "self-pairs": ({"small": NEIGHBOURS | {(n, n) for n in range(4)}}, 256, None),
}


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_runs(recipe, run, tmp_path):
    """Up to its training, which all share."""
    expected, batch, cap = PURPOSES[recipe]
    rare = {list(expected)[-1]: cap or 0}
    names = "small web memory second large dev".split()
    corpora = {n: write_corpus(tmp_path / f"{n}.jsonl", n, rare.get(n, 0)) for n in names}
    stand_in(tmp_path / "fairseq-train", 'echo "$@"; exit 3')
    run(f"experiments/{recipe}.sh", status=3, out=tmp_path, **corpora)
    assert f"--batch-size {batch} " in (tmp_path / recipe / "train.log").read_text()

    data, windows, tags, lengths = tmp_path / recipe / "data", {}, set(), set()
    with gzip.open(data / "train.windows.jsonl.gz") as rows:
        for row in map(json.loads, rows):
            words = " ".join(row["pieces"]).replace("@@ ", "")
            if firsts := re.findall(r"([a-z]+)(\d) met", words):
                (name, first), (_, last) = firsts[0], firsts[-1]
                windows.setdefault(name, set()).add((int(first), int(last)))
                tags.update(row["tags"])
                lengths.add(
                    (len(row["pieces"]) > 3 * len(firsts), len(row["tags"]) > 3 * len(firsts))
                )
    assert windows == expected
    has_bpe = recipe in ("esp8", "unaligned")
    assert max(lengths) == (has_bpe, recipe == "esp8")  # whether words, and tags, are split
    assert any(map(str.isdigit, "".join(tags))) == (recipe != "mention-only")
    if has_bpe:  # the second language's word is the commoner, but weighs less
        codes = (data / "bpe.codes").read_text()
        assert codes.index("z q") < codes.index("x j")
    if cap:
        assert len((data / "dict.source.txt").read_text().splitlines()) == cap


def test_a_recipe_waits_for_a_score_before_it_stops_and_then_scores_the_test_set(run, tmp_path):
    corpora = {n: write_corpus(tmp_path / f"{n}.jsonl", n) for n in ("large", "test")}
    settings = {"small": corpora["large"], "dev": corpora["large"], "out": tmp_path}
    settings |= {"wait": 30, "every": 4, "start": "diagonal"}
    assert re.search(r"CoNLL +100", run("experiments/esp1.sh", **settings))
    log = (tmp_path / "esp1/train.log").read_text()
    updates = list(map(int, re.findall(r"valid on .* num_updates (\d+)", log)))
    assert updates[:6] == [32, 36, 40, 44, 48, 52]  # an epoch is one update

    run("experiments/esp1.sh", **settings, test=corpora["test"])
    assert (tmp_path / "esp1/train.log").read_text() == log
    assert "test0" in (tmp_path / "esp1/test-predicted.jsonl").read_text()
    assert "CoNLL" in (tmp_path / "esp1/test-scores.txt").read_text()


def test_the_recipe_by_genre_trains_on_each_and_scores_the_test_set(run, commands, tmp_path):
    genres = "bc", "nw"
    row = {"sentences": [["Ana", "left", "Ana"]], "clusters": [[[0, 0], [2, 2]]]}
    corpus = tmp_path / "corpus.jsonl"
    corpus.write_text("".join(json.dumps(row | {"doc_key": g, "genre": g}) + "\n" for g in genres))
    stand_in(tmp_path / "fairseq-train", ":")
    real = f'[ "$1" = convert ] && exec {commands}/fairseq-coref "$@"'
    stand_in(tmp_path / "fairseq-coref", f'{real}\necho "$@"')
    run("links/genres.sh", out=tmp_path, links="l", vectors="v", train=corpus, test="t", steps=1)
    here = tmp_path / "span_ranker/1-steps/seed-1"
    for genre in genres:
        assert json.loads((here / f"{genre}.jsonl").read_text())["genre"] == genre
        assert re.match(
            "score t .* --by-genre", (here / f"{genre}.with-l-100000.test.txt").read_text()
        )
