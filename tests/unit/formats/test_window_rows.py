import json

import pytest

from fairseq_coref.core.errors import InputError
from fairseq_coref.data.splits import hold_out
from fairseq_coref.formats import read_corpus
from tests.documents import spans

ROW = {
    "doc_key": "d",
    "sentences": [0, 2],
    "sentence_lengths": [2, 1],
    "tokens": ["A@@", "na", "@@", "She"],
    "lengths": [2, 1, 1],
    "tags": ["(1", "1)", "_", "(1)"],
}


def read(tmp_path, *rows, **options):
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return read_corpus(tmp_path / "rows.jsonl", **options)


def test_pieces_are_joined_by_their_counts(tmp_path):
    (window,) = read(tmp_path, ROW | {"lengths": [2.0, 1.0, 1.0]})
    assert [[word.text for word in own] for own in window.sentences] == [["Ana", "@@"], ["She"]]
    assert spans(window) == [[(0, 0), (2, 2)]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tags": ["_"]}, "4 tokens, and 1 tags"),
        ({"tags": ["(1", "_", "_", "_"]}, "never closed"),
        ({"tags": ["B-PER", "_", "_", "_"]}, "'B-PER' is no tag"),
        ({"sentences": [None, 2]}, "a window's 'sentences'"),
        ({"tokens": "Ana"}, "lists of strings"),
        ({"lengths": [4, 0]}, "'lengths' must be"),
        ({"sentence_lengths": [9]}, "add up to 3"),
    ],
)
def test_a_broken_row_is_named(tmp_path, change, message):
    with pytest.raises(InputError, match=f"rows.jsonl:2: .*{message}"):
        read(tmp_path, ROW, ROW | {"sentences": [1, 3]} | change)


def test_the_windows_of_a_document_are_held_out_together(tmp_path):
    rows = (
        {"doc_key": name, "sentences": [n, n + 2], "tokens": [f"{name}{n}"], "tags": ["(1)"]}
        for name in "ab"
        for n in range(5)
    )
    kept, held = hold_out(read(tmp_path, *rows), seed=1)
    assert len(kept) == len(held) == 5
    assert len({window.name for window in held}) == 1
