"""What earlier releases stored must open. Add to tests/stored, and never write it anew."""

import random

import pytest

from fairseq_coref.core.document import MASK
from fairseq_coref.data.wikipedia.sampling import PairSampler
from fairseq_coref.formats import read_corpus
from tests.documents import spans
from tests.places import STORED
from tests.stock_fairseq import generate

VERSIONS = sorted(path.name for path in STORED.iterdir() if path.is_dir())


def entities(path):
    return [spans(document) for document in read_corpus(path)]


@pytest.fixture(params=VERSIONS)
def stored(request, monkeypatch):
    monkeypatch.chdir(STORED / request.param)  # checkpoints and adapters name folders beside them
    return STORED / request.param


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


def test_links_give_the_pairs_that_they_did(stored):
    pair = PairSampler(stored / "links", held_out=False).draw(False, random.Random(0))
    assert {" ".join(word.text for word in text.words) for text in pair[:2]} == {
        f"she met {MASK} and Jon",
        f"she met her cousin and {MASK}",
    }
