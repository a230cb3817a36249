import json

import pytest
import udapi

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats import read_corpus, write_corpus
from fairseq_coref.scoring.pairing import pair_documents
from fairseq_coref.scoring.scores import score
from fairseq_coref.scoring.settings import Settings
from tests.documents import spans, texts


@pytest.mark.parametrize(("folder", "values"), [("scorer-cases", 91), ("corefud-cases", 500)])
def test_the_reference_scorers_cases_hold(shared, folder, values):
    checked = 0
    for case in map(json.loads, (shared / folder / "expected.jsonl").read_text().splitlines()):
        sides = (read_corpus(shared / folder / case[side]) for side in ("key", "response"))
        scores = score(pair_documents(*sides), Settings(case.get("match", "exact")))
        for metric in case.keys() & scores.keys():
            expected = {name: 100 * value for name, value in case[metric].items()}
            assert scores[metric] == pytest.approx(expected, abs=0.01), case["response"]
            checked += 1
    assert checked == values


def test_wikicoref_scores_as_with_the_reference_scorer(shared, cli):
    folder = shared / "wikicoref"
    scores = cli("score", folder / "key.conll", folder / "dcoref.conll", "--json").json
    f1 = [scores[m]["f1"] for m in ("mentions", "muc", "bcub", "ceafm", "ceafe", "blanc", "lea")]
    assert f1 == pytest.approx([69.50, 60.99, 47.90, 54.33, 46.44, 51.64, 43.27], abs=0.02)


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("gum/train.conllu.gz", 177_410),
        ("ontogum/dev.conllu.gz", 28_119),
        ("litbank/train", 169_456),
        ("openboek/dev", 10_101),
        ("democrat/dev.conll.gz", 28_988),
        ("dialects/democrat.jsonlines", 28_279),
        ("dialects/ontogum-byron-three-columns.conll", 746),
    ],
)
def test_corpora_read_whole_with_no_flags(shared, path, words):
    assert sum(not w.is_empty for d in read_corpus(shared / path) for w in d.words) == words


def test_one_document_in_two_dialects_is_the_same(shared):
    names = ("gum-byron.conllu", "gum-byron-three-columns.conll")
    (one,), (other,) = (read_corpus(shared / "dialects" / name) for name in names)
    assert spans(one) == spans(other)


def test_a_really_broken_file_is_named_and_can_be_read_leniently(shared):
    with pytest.raises(InputError, match=r"Lucie_Act1_Scene7\.conll:206: .*never closed"):
        read_corpus(shared / "gerdracor")
    assert sum(len(d.words) for d in read_corpus(shared / "gerdracor", lenient=True)) == 36_352


@pytest.mark.parametrize("extension", ["conll", "conllu", "jsonl", "tags"])
@pytest.mark.parametrize("path", ["gerdracor", "litbank/dev", "democrat/dev.conll.gz"])
def test_corpora_survive_a_round_trip(shared, path, extension, tmp_path):
    corpus = [d.with_entities(d.entities) for d in read_corpus(shared / path, lenient=True)]
    write_corpus(corpus, tmp_path / f"out.{extension}")
    back = read_corpus(tmp_path / f"out.{extension}")
    assert [(d.key, texts(d), spans(d)) for d in back] == [
        (d.key, texts(d), spans(d)) for d in corpus
    ]


def test_udapi_reads_a_prediction_and_agrees_on_its_heads(shared, tmp_path):
    from udapi.block.corefud.movehead import MoveHead

    corpus = read_corpus(shared / "gum/dev.conllu.gz")
    write_corpus([d.with_entities(d.entities) for d in corpus], tmp_path / "out.conllu")
    theirs = udapi.Document(str(tmp_path / "out.conllu"))
    assert len(theirs.coref_entities) == sum(len(d.entities) for d in corpus)
    mentions = list(theirs.coref_mentions)
    assert len(mentions) == sum(len(d.mentions) for d in corpus)
    assert sum(MoveHead().find_head(m)[0] is m.head for m in mentions) > 0.995 * len(mentions)


@pytest.mark.parametrize(
    ("path", "expected"),
    [("gum/dev.conllu.gz", [80.3, 88.2, 93.3]), ("litbank/dev", [69.1, 80.1, 88.2])],
)
def test_the_ceiling_of_windows(shared, cli, path, expected):
    ceilings = cli("ceiling", shared / path, "--sentences", 2, 4, 7, "--json").json
    assert [ceilings[n]["conll"] for n in "247"] == pytest.approx(expected, abs=0.1)
