"""The whole of examples/bundled/multilingual.sh, with a tiny encoder and tiny corpora."""

import os
import re
import subprocess

from huggingface_hub import ModelCard

from fairseq_coref import Resolver
from fairseq_coref.core.document import Mention
from fairseq_coref.core.files import read_json
from fairseq_coref.core.zeros import with_empty_nodes
from fairseq_coref.data.folder import PreparedData
from fairseq_coref.formats import read_corpus, write_corpus
from fairseq_coref.formats.conllu import empty_nodes_of
from tests.documents import document
from tests.english_corpora import story
from tests.places import ROOT
from tests.tiny_encoders import make_encoder
from tests.warm_commands import install_warm_commands


def japanese(name):
    """Raw text has one word where the corpus has its first two."""
    words = with_empty_nodes(document("日本 語 を 話す 。 / 学ぶ 。", name=name), [(5, "nsubj")])
    return words.with_entities([[Mention(0, 0), Mention(6, 6)]])


def write_corpora(folder):
    for name in "gum", "ontogum":
        train = story("gum", genre="news"), story("talk", "secret", genre="conversation")
        write_corpus(train, folder / name / "train.conllu.gz")
    write_corpus(
        [story("roman"), story("Manon_Lescaut", "secret")], folder / "fr-litbank/train.jsonl.gz"
    )
    write_corpus([japanese("a"), japanese("b")], folder / "wac/train.conllu.gz")
    trained = (
        "litbank/train/a.conll gerdracor/a.conll openboek/train/a.conll korkor/train.conllu.gz"
    )
    others = (
        f"{own}/train.jsonl.gz" for own in ("narc", "indocoref", "koconovel", "democrat-legal")
    )
    for name in [*trained.split(), *others]:
        write_corpus([story(name.partition("/")[0])], folder / name)
    scored = "narc/dev.jsonl.gz indocoref/dev.jsonl.gz gum/dev.conllu.gz korkor/dev.conllu.gz"
    for name in [*scored.split(), "openboek/dev/a.conll"]:
        write_corpus([story(f"{name.partition('/')[0]}-dev", "secret")], folder / name)
    return folder


def test_a_model_is_made_from_nothing_that_is_scored(tmp_path):
    corpora, out = write_corpora(tmp_path / "the corpora"), tmp_path / "out"
    make_encoder("xlm-roberta", tmp_path / "encoder")
    commands = install_warm_commands(tmp_path, and_scripts=True)
    environment = os.environ | {
        "PATH": os.pathsep.join([str(commands), os.environ["PATH"]]),
        "ENCODER": "--encoder ../encoder --adapter-rank 2 -- --word-size 8 --hidden-size 8",
        "SHARE": "0.00012",
        "EPOCHS": "1",
        "PROCESSES": "1",
    }
    command = ROOT / "examples/bundled/multilingual.sh", corpora, out
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr[-3000:]

    for name in "first", "second", "third":
        subset = PreparedData.open(out / f"rounds/{name}-best.training/data").subset("train")
        assert not [
            d.name for d in subset.documents if any(re.match(r"secret\d", w.text) for w in d.words)
        ]
    first, second = (read_corpus(out / own / "written-english.jsonl") for own in ("gold", "more"))
    assert {own.name for own in first}.isdisjoint(own.name for own in second)
    (raw,) = read_corpus(out / "gold/wac-raw.conllu")
    assert [(word.text, word.is_cut_off) for word in raw.words[:2]] == [
        ("日本", False),
        ("語", True),
    ]
    assert [mention.start for mention in raw.mentions] == [0, 6]
    assert empty_nodes_of(raw) == ((6, 5, "nsubj"),)

    config = read_json(out / "multilingual/config.json")
    assert config["settings"]["cuts_words"] and not config["settings"]["scheme_biases"]
    assert {"french", "german", "basque"} <= set(config["settings"]["schemes"])
    card = ModelCard.load(out / "multilingual/README.md")
    assert "| Korean | 14 | KoCoNovel |" in card.text and "CC BY" in card.text
    assert str(out) not in card.text
    assert Resolver.load(out / "multilingual")("Hun mistet nøklene sine i går.").language != "en"
