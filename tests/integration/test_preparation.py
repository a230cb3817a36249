import json
import subprocess
import sys

import pytest

from fairseq_coref.core.document import marks_singletons
from fairseq_coref.data.folder import PreparedData
from fairseq_coref.formats import read_corpus
from tests.documents import RICH_CONLLU, spans, texts
from tests.places import ROOT, SAMPLE

TRAIN, VALID = SAMPLE / "train.jsonl", SAMPLE / "valid.jsonl"


@pytest.fixture
def prepare(cli, tmp_path):
    def run(*flags, train=VALID):
        cli("prepare", "--train", train, "--out", tmp_path / "data", "--sentences", 2, *flags)
        return PreparedData.open(tmp_path / "data")

    return run


def corpus(path, words, clusters=()):
    path.write_text(json.dumps({"sentences": [words], "clusters": clusters}))
    return path


def test_pairs_are_added_to_train_alone(prepare):
    sizes = [len(document.sentences) for document in read_corpus(VALID)]
    data = prepare("--valid", VALID, "--sentence-pairs", "all", "--self-pairs", 1)
    assert data.sizes["train"]["windows"] == sum(n * (n - 1) // 2 + n for n in sizes)
    assert data.sizes["valid"]["windows"] == sum(n - 1 for n in sizes)


def test_only_the_named_corpus_is_paired(prepare):
    data = prepare("--train", f"b={TRAIN}", "--self-pairs", 0, "--augment", "a", train=f"a={VALID}")
    assert {d.scheme for d in data.subset("train").documents if "+" in d.name} == {"a"}


def test_a_weight_decides_whose_words_stay_whole(prepare, tmp_path):
    basque, english = corpus(tmp_path / "a", ["zu"] * 3), corpus(tmp_path / "b", ["we"] * 9)
    both = ["--train", f"en={english}", "--bpe", 1]
    for weights, whole in ([], "we"), (["--bpe-weight", "eu=5"], "zu"):
        bpe = prepare(*both, *weights, train=f"eu={basque}").encoding.vocabulary.bpe
        assert [word for word in ("we", "zu") if len(bpe.split(word)) == 1] == [whole]


def test_a_capped_vocabulary_keeps_the_frequent_words(prepare, tmp_path):
    data = prepare("--vocabulary", 2, train=corpus(tmp_path / "a", list("abbccc")))
    assert list(data.encoding.vocabulary.source) == ["c", "b"]


def test_unaligned_tags_stay_whole_and_merge_back(prepare):
    subset = prepare("--bpe", 10, "--unaligned").subset("train")
    assert all(len(e.pieces) > len(e.tags) == len(e.lengths) for e in subset.examples)
    merged = subset.merge([example.tags for example in subset.examples])
    assert [d.mentions for d in merged] == [d.mentions for d in subset.documents]


def test_mention_only_tags_have_no_numbers_and_merge_to_singletons(prepare):
    data = prepare("--mention-only", "--bpe", 30)
    assert not any(character.isdigit() for character in "".join(data.encoding.vocabulary.tags))
    subset = data.subset("train")
    merged = subset.merge([example.tags for example in subset.examples])
    assert [d.entities for d in merged] == [tuple(zip(d.mentions)) for d in subset.documents]


def test_like_keeps_the_layout(cli, prepare, tmp_path):
    data = prepare("--mention-only")
    cli("prepare", "--like", data.folder, "--test", TRAIN, "--out", tmp_path / "new")
    assert PreparedData.open(tmp_path / "new").encoding.layout == data.encoding.layout


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--unaligned"], "needs --bpe"),
        (["--augment", "sample"], "needs --sentence-pairs"),
        (["--bpe", 9, "--bpe-weight", "eu=2"], "no corpus is called 'eu'"),
    ],
)
def test_a_choice_that_would_do_nothing_is_refused(cli, tmp_path, flags, message):
    assert message in cli("prepare", "--train", VALID, "--out", tmp_path, *flags, status=1).err


def script(name, *arguments):
    subprocess.run([sys.executable, ROOT / "preprocess" / name, *map(str, arguments)], check=True)


def test_the_scripts_write_corpora(cli, prepare, tmp_path):
    joined = corpus(tmp_path / "joined", ["Euskal_Herria", "da"], [[[0, 0]]])
    script("split_multiwords.py", joined, tmp_path / "split.tags")
    script("pair_sentences.py", tmp_path / "split.tags", tmp_path / "out.conll", "--self-pairs", 0)
    (pair,) = read_corpus(tmp_path / "out.conll")
    assert (texts(pair), spans(pair)) == ([["Euskal", "Herria", "da"]] * 2, [[(0, 1), (3, 4)]])
    (example,) = prepare("--split-multiwords", train=joined).subset("train").examples
    assert example.tags == ["(1", "1)", "_"]
    cli("prepare", "--like", tmp_path / "data", "--test", joined, "--out", tmp_path / "new")
    assert PreparedData.open(tmp_path / "new").subset("test").examples == [example]


def test_cutting_keeps_empty_nodes_and_names_what_it_drops(cli, tmp_path):
    rich, cut = tmp_path / "rich.conllu", tmp_path / "cut.conllu"
    rich.write_text(RICH_CONLLU)
    assert "other columns" in cli("convert", rich, cut, "--document-sentences", 1).err
    assert [word.is_empty for word in read_corpus(cut)[1].words] == [True, False, False]
    assert [len(entity) for piece in read_corpus(cut) for entity in piece.entities] == []
    assert "also the input" in cli("convert", rich, rich, "--words", 1, status=1).err


def test_pairs_do_not_give_a_corpus_singletons(prepare, tmp_path):
    row = {
        "sentences": [["Ana"], ["Tom"], ["she"], ["he"]],
        "clusters": [[[0, 0], [2, 2]], [[1, 1], [3, 3]]],
    }
    (tmp_path / "a").write_text(json.dumps(row))
    subset = prepare("--sentence-pairs", "all", train=tmp_path / "a").subset("train")
    assert marks_singletons(subset.documents)
    assert not marks_singletons(subset.originals)
