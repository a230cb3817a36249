import json
import subprocess
import sys

import pytest

from fairseq_coref import InputError, Resolver, read_corpus, score
from tests.documents import RICH_CONLLU
from tests.places import ROOT, SAMPLE

VALID = SAMPLE / "valid.jsonl"


@pytest.fixture
def rich(tmp_path):
    (tmp_path / "rich.conllu").write_text(RICH_CONLLU)
    return tmp_path / "rich.conllu"


def test_a_corpus_is_shown_as_text_and_scored_whole(rich):
    (document,) = read_corpus(str(rich), language="eng")
    assert (document.name, document.language) == ("rich", "en")
    assert document.text == "A letter came de el port\nSmelled there\n"
    assert [m.text for m in document.entities[1].mentions] == ["el port", "there"]
    assert score(rich, document, crac=True)["conll"] == 100  # so its zero was kept


def test_scores_are_those_of_the_command(cli, tmp_path):
    cli("resolve", VALID, "--model", "rules", "--singletons", "--out", tmp_path / "out.jsonl")
    expected = cli("score", VALID, tmp_path / "out.jsonl", "--json", "--no-singletons").json
    assert 0 < expected["conll"] < 100
    gold, resolver = read_corpus(VALID, language="en"), Resolver.load("rules", singletons=True)
    assert score(gold, tmp_path / "out.jsonl", singletons=False) == expected
    assert score(gold, resolver.pipe(d.sentences for d in gold), singletons=False) == expected
    assert score(gold[::-1], VALID)["conll"] == 100


def test_raw_text_is_scored_by_its_characters(tmp_path):
    row = {"sentences": ["I saw Ana and Ana left.".split()], "clusters": [[[2, 2], [4, 4]]]}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    predicted = Resolver.load("rules")("I saw Ana and Ana left.")
    assert predicted.name is None
    assert score(tmp_path / "a.jsonl", predicted)["conll"] == 100


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: read_corpus("missing.conll"), "missing.conll: No such file"),
        (lambda: read_corpus(VALID, encoding="utf-9"), "not a text encoding"),
        (lambda: score(VALID, VALID, match="heads"), "one of exact, partial, head"),
        (lambda: score(VALID, VALID, crac=True, singletons=True), "crac sets"),
        (lambda: score(VALID, []), "the response holds no documents"),
        (lambda: score(VALID, Resolver.load("rules")("Hi.")), "has 20 document.* response 1"),
    ],
)
def test_a_mistake_raises_input_error(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_neither_name_loads_torch(rich):
    program = (
        "import sys; from fairseq_coref import read_corpus, score\n"
        "score(read_corpus(sys.argv[1], language='en'), sys.argv[1])\n"
        "assert not {'torch', 'fairseq', 'transformers'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program, rich], cwd=ROOT, check=True)
