import json

import pytest

from fairseq_coref.core.placing import placed
from fairseq_coref.formats import read_corpus
from fairseq_coref.scoring.benchmarks.judging import are_linked, gap_scores
from fairseq_coref.scoring.benchmarks.reading import Question
from tests.documents import document, spans
from tests.places import SAMPLE

TEXT = "Atzo Miren etorri\x97 zen . Gaur Miren eta Jon joan dira ."
GAP = [
    "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL",
    'x-1\t"Go," Ana told Tom, and she left.\tshe\t24\tAna\t6\tTRUE\tTom\t15\tFALSE\tnone',
]


def pair(label, first, second, text=TEXT):
    """With the second index one too high, as published."""
    words = text.split()
    target = {"span1_text": " ".join(words[first[0] : first[1] + 1]), "span1_index": first[0]}
    target |= {
        "span2_text": " ".join(words[second[0] : second[1] + 1]),
        "span2_index": second[0] + 1,
    }
    return json.dumps({"label": label, "text": text, "target": target})


def write(path, lines, end="\n"):
    path.write_text(end.join(lines), encoding="utf-8", newline="")
    return path


def test_accuracy_counts_both_kinds_of_pair(cli, tmp_path):
    rows = [pair(True, (1, 1), (6, 6)), pair(False, (1, 1), (8, 8)), pair(True, (1, 1), (9, 9))]
    file = write(tmp_path / "val.jsonl", rows)
    scores = cli("pairs", file, "--model", "rules", "--json").json
    assert scores == {"pairs": 3, "accuracy": 66.67, "prefix_baseline": 66.67}
    cli("pairs", file, "--to-corpus", tmp_path / "pairs.jsonl")
    first, second, _ = map(spans, read_corpus(tmp_path / "pairs.jsonl"))
    assert (first, second) == ([[(1, 1), (6, 6)]], [[(1, 1)], [(8, 8)]])


def test_gap_reads_the_same_as_a_spreadsheet_saves_it(cli, tmp_path):
    clean = cli("pairs", write(tmp_path / "a.tsv", GAP), "--model", "rules", "--json").json
    row = GAP[1].replace('"Go,"', '"""Go,""').replace("left.", 'left."')
    saved = write(tmp_path / "b.tsv", ["\ufeff" + GAP[0], row, ""], "\r\n")
    assert cli("pairs", saved, "--model", "rules", "--json").json == clean
    assert (clean["pairs"], clean["accuracy"], clean["f1"]) == (2, 50, 0)


def test_gap_f1_and_gender_ratio():
    cases = [("feminine", True, True), ("feminine", True, False), ("masculine", True, True)]
    questions = [Question((0, 1), (2, 3), gold, gender) for gender, gold, _ in cases]
    scores = gap_scores(questions, [answer for *_, answer in cases])
    assert scores == {"f1": 80, "feminine_f1": 66.67, "masculine_f1": 100, "gender_ratio": 0.667}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([GAP[0], GAP[1].replace("24", "23")], "file:2: expected a cell"),
        ([pair(True, (1, 1), (6, 6)).replace(": 7", ": 3")], "file:1: 'span2_text' is not"),
        ([pair(None, (1, 1), (6, 6))], "file:1: expected 'text'"),
        (["Ana left."], "file:1: neither"),
        ([], "holds no pairs"),
    ],
)
def test_a_broken_file_is_named_with_its_line(cli, tmp_path, lines, message):
    assert (
        message in cli("pairs", write(tmp_path / "file", lines), "--model", "rules", status=1).err
    )


def test_the_published_baseline(cli, shared):
    file = shared / "basque/epec-korref-bin/val.jsonl"
    assert cli("pairs", file, "--model", "rules", "--json").json["prefix_baseline"] == 69.69


def test_training_on_pairs_learns_them_and_leaves_the_finder_alone(cli, pointer_model, tmp_path):
    from safetensors.torch import load_file

    # The opposite of what the model knows, so that only learning can answer.
    rows = []
    for story in read_corpus(SAMPLE / "train.jsonl"):
        text = " ".join(word.text for word in story.words)
        chain = max(story.entities, key=len)
        other = next(entity for entity in story.entities if entity != chain)
        for label, mentions in (False, chain[:2]), (True, sorted([chain[0], other[0]])):
            rows.append(pair(label, *(mention[:2] for mention in mentions), text))
    file, corpus, tuned = (
        write(tmp_path / "rows", rows),
        tmp_path / "pairs.jsonl",
        tmp_path / "tuned",
    )
    cli("pairs", file, "--to-corpus", corpus)
    cli(
        "train",
        "--init",
        pointer_model,
        "--train",
        corpus,
        "--given-mentions",
        "--epochs",
        2,
        "--out",
        tuned,
    )
    before, after = (
        cli("pairs", file, "--model", m, "--json").json for m in (pointer_model, tuned)
    )
    assert before["accuracy"] < 40 < 75 < after["accuracy"]
    old, new = (
        load_file(m / "model.safetensors")["finder.score.weight"] for m in (pointer_model, tuned)
    )
    assert old.allclose(new, rtol=0.01)


def test_a_larger_mention_stands_for_a_name_only_if_it_is_the_same_person():
    for text, same in (
        ("Mary 's mother she", False),
        ("Mary and Bob she", False),
        ("Mary the Second she", True),
    ):
        story = placed(document(text, "(1 _ 1) (1)"))
        assert are_linked(story, Question(story.offsets[-1], (0, 4), True)) == same
