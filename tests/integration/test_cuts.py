"""Mentions inside words, in a toy language: "-la" is a pronoun on a verb, and not in "gala"."""

import json
import random
from dataclasses import replace

import pytest
import torch

from fairseq_coref import Resolver
from fairseq_coref.cli import main
from fairseq_coref.core.cuts import cut_at, cut_off_words, whole_words
from fairseq_coref.core.files import read_json
from fairseq_coref.core.zeros import with_empty_nodes
from fairseq_coref.formats import read_corpus, write_corpus
from fairseq_coref.networks.pointer.predictor import PointerPredictor
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import splitter_of
from tests.integration.test_pointer_network import small_network

TEXT = "Ana left the gala. We helpedla."


def stories(count):
    yield "# language = en"
    for number in range(count):
        draw = random.Random(number)
        name, verb = draw.choice(["Ana", "Mia", "Eva"]), draw.choice(["saw", "met", "called"])
        yield f"## {number}\n[{name}]1 left the {draw.choice(['gala', 'villa'])}. We {verb}[la]1."


@pytest.fixture(scope="module")
def model(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("cuts")
    (folder / "train.txt").write_text("\n".join(stories(30)))
    data = "--train", folder / "train.txt", "--out", folder / "model", "--encoder", encoder
    data += "--valid", folder / "train.txt"
    sizes = "--", "--word-size", 32, "--hidden-size", 32, "--lr", 5e-3
    assert main(list(map(str, ["train", *data, "--epochs", 4, *sizes]))) == 0
    return folder / "model"


def test_a_pronoun_is_found_on_a_verb_that_was_never_seen(model):
    document = Resolver.load(model)(TEXT)
    (entity,) = document.entities
    assert [(own.text, own.start_char) for own in entity.mentions] == [("Ana", 0), ("la", 28)]


def test_words_that_were_given_are_never_cut(cli, model):
    words = TEXT.replace(".", " .").split()
    assert Resolver.load(model)(words).to_dict()["sentences"] == [words[:5], words[5:]]
    (row,) = cli("resolve", "--text", " ".join(words), "--tokenized", "--model", model).rows
    assert row["sentences"] == [words]


@pytest.mark.parametrize("name", ["again.jsonl", "again.conllu"])
def test_what_was_resolved_keeps_its_cuts_to_be_trained_on(cli, model, tmp_path, name):
    cli("resolve", "--text", TEXT, "--model", model, "--out", tmp_path / "rows.jsonl")
    assert json.loads((tmp_path / "rows.jsonl").read_text())["cut_off_words"] == [7]
    write_corpus(read_corpus(tmp_path / "rows.jsonl"), tmp_path / name)
    (document,) = read_corpus(tmp_path / name)
    assert cut_off_words(document) == [7]
    assert [word.text for word in whole_words(document).words][-2:] == ["helpedla", "."]


@pytest.mark.parametrize("flags", [(), ("--document-sentences", 2)])
def test_labelled_text_is_cut_too(cli, model, tmp_path, flags):
    (tmp_path / "a.txt").write_text(TEXT)
    cli("label", tmp_path / "a.txt", "--model", model, "--out", tmp_path / "a.jsonl", *flags)
    assert cut_off_words(*read_corpus(tmp_path / "a.jsonl")) == [7]


def test_a_corpus_with_no_such_mention_learns_no_cuts(model, pointer_model):
    settings = (read_json(own / "config.json")["settings"] for own in (model, pointer_model))
    assert [own["cuts_words"] for own in settings] == [True, False]


def test_cuts_and_zeros_change_nothing_that_the_encoder_reads(encoder):
    network = small_network(encoder, cuts_words=True, zero_relations=("nsubj",)).eval()
    whole = take_in("d", 'Eva came.\n\n"Meetla," said Ana.', splitter_of("en"))
    cut = with_empty_nodes(cut_at(whole, [16]), [(4, "nsubj")])
    assert [word.text for word in cut.words][4:7] == ["Meet", "_", "la"]
    assert network.as_read(cut).sentences == whole.sentences
    assert network.as_read(cut).paragraph_starts == whole.paragraph_starts
    others = [position for position in range(len(cut.words)) if position not in (5, 6)]
    assert torch.equal(network.encode(cut)[others], network.encode(whole))
    assert sum(network(replace(cut, entities=()), network.encode(cut))).isfinite()


@pytest.mark.parametrize(
    ("text", "words"),
    [("ab c", ["a", "b", "c"]), ("a-\nb", ["ab"]), ("x" * 41, ["x" * 41]), ("a", ["a"])],
)
def test_a_word_stays_whole_if_it_is_very_long_or_broken_by_a_line(encoder, text, words):
    network = small_network(encoder, cuts_words=True).eval()
    torch.nn.init.constant_(network.cutter.score.bias, 100)
    given = take_in("d", text, splitter_of("en"))
    (document,) = PointerPredictor(network, None, False).predict([given])
    assert [word.text for word in document.words] == words
