import json
import re
import shlex
import subprocess
import sys

import pytest
from huggingface_hub import ModelCard

from fairseq_coref.data import folder
from fairseq_coref.formats import read_corpus
from fairseq_coref.networks.encoder.reader import EncoderReader
from tests.documents import spans
from tests.places import ROOT, SAMPLE
from tests.stock_fairseq import BY_CONLL, fairseq, generate

TRAIN, VALID = SAMPLE / "train.jsonl", SAMPLE / "valid.jsonl"


def rows_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_train_makes_a_folder_that_has_learned(cli, pointer_model, tmp_path):
    names = {path.name for path in pointer_model.iterdir()}
    assert names == {
        "README.md",
        "config.json",
        "encoder",
        "learning-curve.png",
        "model.safetensors",
    }
    cli("resolve", VALID, "--model", pointer_model, "--out", tmp_path / "out.conllu")
    conll = cli("score", VALID, tmp_path / "out.conllu", "--json").json["conll"]
    assert conll > 95
    card = (pointer_model / "README.md").read_text()
    assert f"{conll:.2f} |" in card
    assert "--user-dir fairseq_coref" in card
    assert ModelCard(card).data.library_name == "fairseq-coref"


def test_stock_fairseq_gives_the_entities_of_resolve(cli, pointer_model, tmp_path):
    run = pointer_model.with_suffix(".training")
    stories = rows_of(VALID) * 12
    book = {"doc_key": "book", "sentences": [s for row in stories for s in row["sentences"]]}
    (tmp_path / "new.jsonl").write_text(VALID.read_text() + json.dumps(book))
    data, merged, resolved = (tmp_path / name for name in ("data", "merged.tags", "resolved.tags"))
    cli("prepare", "--like", run / "data", "--valid", tmp_path / "new.jsonl", "--out", data)
    log = generate(
        data, run / "checkpoints/checkpoint_best.pt", tmp_path / "log", "--max-tokens", 99
    )
    assert cli("merge", log, "--data", data, "--subset", "valid", "--out", merged).err == ""
    assert "unk>" not in log.read_text()

    flags = "--model", pointer_model, "--singletons", "--full-precision", "--model-alone"
    cli("resolve", tmp_path / "new.jsonl", *flags, "--out", resolved)
    assert merged.read_text() == resolved.read_text()
    assert len(read_corpus(merged)[-1].mentions) > 3000


def test_stock_fairseq_trains_it_on_windows_and_pieces_too(cli, encoder, tmp_path):
    data, out = tmp_path / "data", tmp_path / "out.jsonl"
    cli("prepare", "--train", VALID, "--valid", VALID, "--out", data, "--sentences", 5, "--bpe", 9)
    model = ["--arch", "pointer", "--encoder", encoder, "--chunk-words", 20, *BY_CONLL]
    flags = ["--optimizer", "adam", "--lr", 1e-3, "--max-tokens", 50, "--max-epoch", 1]
    fairseq("train", data, *model, *flags, "--save-dir", tmp_path)
    log = generate(data, tmp_path / "checkpoint_best.pt", tmp_path / "log", "--given-mentions")
    cli("merge", log, "--data", data, "--subset", "valid", "--out", out)
    scores = cli("score", VALID, out, "--json").json
    assert scores["mentions"]["f1"] == 100
    assert scores["muc"]["f1"] > 50


def test_a_killed_run_resumes_and_refuses_other_settings(cli, encoder, tmp_path):
    arguments = [
        "train",
        "--train",
        VALID,
        "--out",
        tmp_path / "model",
        "--encoder",
        encoder,
        "--epochs",
        8,
    ]
    command = [sys.executable, "-m", "fairseq_coref", *map(str, arguments)]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        seen = next(line for line in process.stderr if line.startswith("epoch 3:"))
        process.kill()
    assert "dev CoNLL F1" in seen
    assert not (tmp_path / "model").exists()
    assert "other seed" in cli(*arguments, "--seed", 2, status=1).err

    outcome = cli(*arguments)
    assert "holding out 2" in outcome.err
    assert "epoch 8:" in outcome.err
    assert "epoch 1:" not in outcome.err
    assert shlex.split(outcome.out.splitlines()[0])[0] == "fairseq-train"
    assert "finished already" in cli(*arguments).err


def test_init_teaches_a_model_two_schemes_and_prediction_picks_one(cli, pointer_model, tmp_path):
    for path in TRAIN, VALID:
        linked = (r | {"clusters": [c for c in r["clusters"] if len(c) > 1]} for r in rows_of(path))
        (tmp_path / path.name).write_text("\n".join(map(json.dumps, linked)))
    corpora = [f"--train=all={TRAIN}", f"--train=linked={tmp_path / TRAIN.name}"]
    corpora += ["--valid", VALID, "--valid", tmp_path / VALID.name, "--test", f"all={VALID}"]
    model = tmp_path / "model"
    report = cli(
        "train", *corpora, "--init", pointer_model, "--epochs", 1, "--out", model, "--compact"
    ).out
    assert "test (all)" in report
    for scheme, has_singletons in ("all", True), ("linked", False):
        cli("resolve", VALID, "--model", model, "--scheme", scheme, "--out", tmp_path / "out.conll")
        sizes = {len(entity) for d in read_corpus(tmp_path / "out.conll") for entity in spans(d)}
        assert (1 in sizes) == has_singletons


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--test", "blank"], "no document of this --test corpus has an entity"),
        (["--encoder", "."], "cannot load the encoder"),
        (["--sentences", "2"], "--sentences does not apply"),
        (["--init", "."], "not a model folder"),
        (["--out", "blank"], "exists already"),
        (["more.conll"], "take one path"),
    ],
)
def test_train_checks_its_input_before_the_first_step(cli, tmp_path, monkeypatch, flags, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "blank").write_text('{"sentences": [["a"]]}')
    assert message in cli("train", "--train", VALID, "--out", "model", *flags, status=1).err
    assert not list(tmp_path.rglob("*.pt"))


def test_it_learns_from_sentences_that_are_read_alone(cli, encoder, tmp_path, monkeypatch):
    lengths, read_many = [], EncoderReader.read_many

    def recorded(reader, documents):
        if reader.training:
            lengths.extend(len(document.sentences) for document in documents)
        return read_many(reader, documents)

    monkeypatch.setattr(EncoderReader, "read_many", recorded)
    data = ["--train", TRAIN, "--valid", VALID, "--encoder", encoder, "--epochs", 2]
    report = cli("train", *data, "--out", tmp_path / "model", "--", "--short-share", 0.5).out
    assert set(lengths) == {1, 6}  # sentences alone, and whole stories
    assert float(report.split()[-1]) > 70


@pytest.mark.parametrize(
    "flags", [["--chunk-words", 20, "--update-freq", 2], ["--max-update", 7, "--max-tokens", 60]]
)
def test_the_rate_reaches_zero_as_the_run_ends_whatever_is_passed_on(
    cli, encoder, tmp_path, monkeypatch, flags
):
    cuts = []
    cut = folder.training_chunks
    monkeypatch.setattr(folder, "training_chunks", lambda *given: cuts.append(1) or cut(*given))
    data = ["--train", VALID, "--encoder", encoder, "--epochs", 1]
    cli("train", *data, "--out", tmp_path / "model", "--", *flags)
    log = (tmp_path / "model.training/train.log").read_text()
    rates = [float(rate) for rate in re.findall(r'train_inner .* "lr": "(.+?)"', log)]
    assert rates[-1] == pytest.approx(rates[-2] / 2, rel=0.01) != 0
    assert len(cuts) == 1
