"""The whole of examples/bundled/english.sh, with tiny encoders and corpora."""

import os
import shutil
import subprocess

import pytest
from huggingface_hub import ModelCard

from fairseq_coref import Resolver
from fairseq_coref.core.files import read_json
from fairseq_coref.data.folder import PreparedData
from tests.english_corpora import write_corpora
from tests.places import ROOT
from tests.tiny_encoders import make_encoder
from tests.warm_commands import install_warm_commands

SIZES = "-- --word-size 8 --hidden-size 8"


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("english")
    corpora = write_corpora(folder / "the corpora")
    make_encoder("roberta", folder / "encoder", layers=3)
    adapted = "--encoder ../encoder --adapter-rank 2"
    commands = install_warm_commands(folder, and_scripts=True)
    environment = os.environ | {
        "PATH": os.pathsep.join([str(commands), os.environ["PATH"]]),
        "LARGE": f"{adapted} --frozen-layers 2 {SIZES}",
        "BASE": f"{adapted} --encoder-layers 2 --frozen-layers 1 {SIZES}",
        "CORRECTED": str(corpora / "corrected"),
        "SHARE": "0.0005",
        "EPOCHS": "1",
        "PROCESSES": "1",
    }

    def run(out, *models):
        command = ROOT / "examples/bundled/english.sh", corpora, folder / out, *models
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr[-3000:]
        return folder / out

    return run


def test_a_teacher_and_then_a_student_are_made_from_nothing_that_is_scored(recipe):
    first = recipe("first", "english-large")
    assert not (first / "english").exists()
    out = first.with_name("later")
    shutil.copytree(first / "english-large", out / "english-large")
    recipe("later", "english")
    assert not (out / "rounds/large-1").exists()

    runs = sorted(out.parent.glob("*/rounds/*.training"))
    assert len(runs) == 5
    for run in runs:
        documents = PreparedData.open(run / "data").subset("train").documents
        assert not [d.name for d in documents if any("secret" in w.text for w in d.words)]
    taught = PreparedData.open(out / "rounds/english-1-best.training/data").subset("train")
    words = {word.text for own in taught.documents if own.soft_labels for word in own.words}
    assert {"cup", "it", "showed"} <= words
    mended = [own for own in taught.documents if own.words[4:] and "mended" in own.words[4].text]
    assert [len(own.entities[0]) for own in mended] == [2, 2]

    for name, layers in ("english-large", 0), ("english", 2):
        config, card = (
            read_json(out / name / "config.json"),
            ModelCard.load(out / name / "README.md"),
        )
        assert config["settings"]["schemes"] == ["ontonotes", "gum", "litbank"]
        assert config["settings"]["encoder_layers"] == layers
        assert config["settings"]["type_biases"] and "calibration" in config
        assert "partners" not in config
        assert card.data.license and "links/tne.jsonl" in card.text and "CC BY" in card.text
        assert str(out) not in card.text and str(first) not in card.text
        assert Resolver.load(out / name)("Ana met Eva.").text == "Ana met Eva."

    written = {path: path.stat().st_mtime_ns for path in out.glob("*/*") if path.is_file()}
    recipe("later", "english-large", "english")
    assert written == {path: path.stat().st_mtime_ns for path in written}
