"""A checkpoint of fairseq-train becomes a model folder."""

import shutil

import pytest
import torch

from fairseq_coref.formats import read_corpus
from tests.documents import spans
from tests.places import STORED


@pytest.fixture
def moved(tmp_path, monkeypatch):
    """Checkpoints, away from the data that they name."""
    shutil.copytree(STORED / "1/encoder", tmp_path / "encoder")
    for name in "pointer.pt", "tex2kor.pt":
        shutil.copy(STORED / "1" / name, tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("name", "flags"), [("pointer", []), ("tex2kor", ["--data", STORED / "1/data"])]
)
def test_the_folder_predicts_what_fairseq_generate_did(cli, moved, name, flags):
    cli("export", f"{name}.pt", "model", *flags)
    cli("export", f"{name}.pt", "half", "--compact", *flags)
    shutil.rmtree("encoder")
    corpus = STORED / "1/corpus.conllu"
    cli("resolve", corpus, "--model", "model", "--full-precision", "--out", "out.conllu")
    expected = list(map(spans, read_corpus(STORED / f"1/{name}.conllu")))
    assert list(map(spans, read_corpus(moved / "out.conllu"))) == expected != [[]]
    assert f"# A {name} coreference model" in (moved / "model/README.md").read_text()
    half, whole = ((moved / own / "model.safetensors").stat().st_size for own in ("half", "model"))
    assert half < 0.8 * whole


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tex2kor.pt"], "as --data"),
        (["missing.pt"], "no such checkpoint"),
        (["cut.pt"], "or cut short"),
        (["other.pt"], "not a checkpoint"),
        (["encoder/config.json"], "not a checkpoint"),
        (["pointer.pt", "--encoder", "encoder"], "for a model folder"),
        (["rules", "--compact"], "for a checkpoint"),
    ],
)
def test_what_cannot_be_exported_leaves_no_folder(cli, moved, arguments, message):
    (moved / "cut.pt").write_bytes((moved / "pointer.pt").read_bytes()[:5000])
    torch.save({"weights": torch.zeros(2)}, "other.pt")
    assert message in cli("export", *arguments, "model", status=1).err
    assert not (moved / "model").exists()


def test_the_dictionaries_of_other_data_are_refused(cli, moved):
    cli("prepare", "--train", STORED / "1/corpus.conllu", "--vocabulary", 2, "--out", "other")
    assert "not those" in cli("export", "tex2kor.pt", "model", "--data", "other", status=1).err
