"""Dropped pronouns, in a toy language: "smiled" has no subject, and "cousin" no possessor."""

import random
from dataclasses import replace

import pytest

from fairseq_coref.core.document import Document, EmptyNode, Word
from fairseq_coref.core.zeros import without_empty_nodes
from fairseq_coref.formats import read_corpus
from fairseq_coref.networks.pointer.predictor import PointerPredictor
from tests.documents import spans
from tests.integration.test_pointer_network import fit, small_network

NAMES = "Ana", "Jon", "Mia", "Tom"


def row(node, form, deps="_", entity=None):
    return "\t".join([str(node), form, *"______", deps, f"Entity={entity}" if entity else "_"])


def story(number, first, second, filler):
    """The head of "the old baker" is its middle word, which no rule would choose."""
    one, other, baker = (f"d{number}e{own}" for own in (1, 2, 3))
    sentences = [
        [row(1, first, entity=f"({one}--1)"), row(2, "met"), row(3, second, entity=f"({other}--1)")],
        *[[row(1, "again")]] * filler,
        [row(1, "smiled"), row(1.1, "_", "1:nsubj", f"({one}--1)"), row(2, ".")],
        [row(1, "the", entity=f"({baker}--2"), row(2, "old"), row(3, "baker", entity=f"{baker})")],
        [
            row(1, "he", entity=f"({baker}--1)"),
            row(2, "liked"),
            row(3, "cousin"),
            row(3.1, "_", "3:nmod:poss", f"({other}--1)"),
        ],
    ]
    head = f"# newdoc id = d{number}\n# global.Entity = eid-etype-head-other\n"
    return head + "".join("\n".join(own) + "\n\n" for own in sentences)


def write_stories(path, numbers):
    draws = map(random.Random, numbers)
    told = (story(n, *d.sample(NAMES, 2), n % 3) for n, d in zip(numbers, draws, strict=True))
    path.write_text("".join(told))
    return path


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    return write_stories(tmp_path_factory.mktemp("zeros") / "gold.conllu", range(3))


def test_a_network_learns_to_propose_and_link_them(encoder, gold):
    stories = read_corpus(gold)
    network = small_network(encoder, zero_relations=("nsubj", "nmod:poss"))
    predictor = PointerPredictor(fit(network, stories, steps=40), None, False, zeros=True)
    bare = [without_empty_nodes(own.with_entities(())) for own in stories]
    lone = Document("lone", ((Word("_", is_empty=True),),))
    *proposed, given, _ = predictor.predict([*bare, stories[0], lone])
    assert proposed[0].empty_nodes == (EmptyNode(4, 3, "nsubj"), EmptyNode(12, 11, "nmod:poss"))
    assert list(map(spans, proposed)) == list(map(spans, stories))
    assert (given.sentences, spans(given)) == (stories[0].sentences, spans(stories[0]))
