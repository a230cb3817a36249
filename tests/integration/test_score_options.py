import json

import pytest


@pytest.fixture
def score(cli, tmp_path):
    def run(key, response, *flags, status=0):
        (tmp_path / "key").write_text(key)
        (tmp_path / "response").write_text(response)
        return cli(
            "score", tmp_path / "key", tmp_path / "response", "--json", *flags, status=status
        )

    return run


def with_zero(after, dependency):
    rows = [f"{n}\t{word}\t_\t_\t_\t_\t0\tdep\t_\t_" for n, word in enumerate("abc", 1)]
    rows[0] = rows[0][:-1] + "Entity=(e1)"
    rows.insert(after, f"{after}.1\t_\t_\t_\t_\t_\t_\t_\t{dependency}\tEntity=(e1)")
    return "\n".join(["# newdoc id = d", *rows, "", ""])


@pytest.mark.parametrize(
    ("after", "dependency", "flags", "muc"),
    [
        (3, "2:nsubj", [], 0),
        (3, "2:nsubj", ["--zeros", "dependency"], 100),
        (3, "2:obj", ["--crac"], 100),
        (3, "3:nsubj", ["--crac"], 0),
        (2, "3:nsubj", ["--crac"], 100),  # what no dependency matches is still matched by position
    ],
)
def test_zeros_match_by_their_governor(score, after, dependency, flags, muc):
    scores = score(with_zero(2, "2:nsubj"), with_zero(after, dependency), *flags).json
    assert scores["muc"]["f1"] == muc


def row(tokens, *clusters):
    sentences = [sentence.split() for sentence in tokens.split("/")]
    return json.dumps({"doc_key": "d", "sentences": sentences, "clusters": clusters})


def test_two_tokenizations_are_compared_by_characters(score):
    key = row("Jean - Luc can not . / He 's out", [[0, 2], [6, 6]])
    same = row("Jean-Luc cannot . He 's out", [[0, 0], [3, 3]])
    assert "--by-characters" in score(key, same, status=1).err
    assert score(key, same, "--by-characters").json["conll"] == 100
    longer = row("Jean-Luc cannot . He's out", [[0, 0], [3, 3]])
    assert score(key, longer, "--by-characters").json["mentions"]["f1"] == 50
    other = row("Jean-Luc cannot . She 's out")
    assert "another text" in score(key, other, "--by-characters", status=1).err


def test_a_key_with_no_heads_gets_them_by_rule_and_the_signature_says_so(cli, tmp_path):
    words = "The old owner of the shop left . / We miss her ."
    for name, first in ("key", [0, 5]), ("response", [0, 2]):
        (tmp_path / f"{name}.jsonl").write_text(row(words, [first, [10, 10]]))
        cli("convert", tmp_path / f"{name}.jsonl", tmp_path / f"{name}.conllu", "--guess-heads")
    bare, key, response = (tmp_path / n for n in ("key.jsonl", "key.conllu", "response.conllu"))
    assert "--guess-heads" in cli("score", bare, response, "--crac", status=1).err
    assert cli("score", key, response, "--crac", "--json").json["conll"] == 100
    assert "match:head|heads:rules|" in cli("score", key, response, "--crac").out
    assert "heads:" not in cli("score", key, response).out
    assert ".conllu" in cli("convert", bare, tmp_path / "a.conll", "--guess-heads", status=1).err


def test_a_key_with_a_tree_keeps_its_own_heads(cli, tmp_path):
    tree, key = tmp_path / "tree.conllu", tmp_path / "key.conllu"
    tree.write_text(with_zero(2, "2:nsubj"))
    cli("convert", tree, key, "--guess-heads")
    assert "heads:" not in cli("score", key, tree, "--crac").out
