from collections import Counter
from pathlib import Path

import pytest

from fairseq_coref.core.errors import InputError
from fairseq_coref.data.corpora import Corpus, read_subsets
from fairseq_coref.data.sampling import sampled_up, training_chunks
from fairseq_coref.data.splits import hold_out
from tests.documents import document


def schemes_of(train, valid):
    given = {"train": list(map(Corpus.parse, train)), "valid": list(map(Corpus.parse, valid))}
    subsets, _ = read_subsets(given, lambda path: [document(str(path))])
    return [[d.scheme for d in documents] for documents in subsets.values()]


def test_schemes_are_named_after_their_corpus_unless_a_name_is_given():
    assert schemes_of(["gum/train.conllu.gz", "x=a", "x=b"], ["x=c", "gum/dev.conllu"]) == [
        ["gum", "x", "x"],
        ["x", "gum"],
    ]
    assert schemes_of(["a/x.conll", "b/x.conll"], ["c/x.conll", "d/x.conll"]) == [["x", "x-2"]] * 2
    assert Corpus.parse("a/b=c") == (Path("a/b=c"), None)


def test_a_corpus_of_no_clear_scheme_is_refused():
    with pytest.raises(InputError, match="SCHEME=PATH"):
        schemes_of(["a", "b"], ["c"])


def test_a_dev_document_that_is_also_trained_on_is_pointed_out(caplog):
    schemes_of(["a"], ["a"])
    assert "1 valid document(s) are also in train" in caplog.text


def test_a_text_under_two_schemes_is_held_out_under_both():
    corpus = [document(f"w{n}", "(1)", scheme=scheme) for scheme in "ab" for n in range(20)]
    kept, held = hold_out(corpus, seed=1)
    assert Counter(d.scheme for d in held) == {"a": 2, "b": 2}
    assert not {d.words for d in kept} & {d.words for d in held}


def test_a_small_corpus_is_sampled_by_the_square_root_of_its_size():
    corpus = [document("w", scheme="large")] * 90 + [document("w", scheme="small")] * 10
    indices = sampled_up(corpus)
    assert set(indices) == set(range(100))
    assert Counter(corpus[i].scheme for i in indices) == {"large": 90, "small": 30}


def test_one_text_under_two_schemes_is_one_sample():
    corpus = [document("w", scheme="a"), document("v", scheme="a"), document("w", scheme="b")]
    assert [[d.scheme for d in group] for group in training_chunks(corpus, 9)] == [
        ["a", "b"],
        ["a"],
    ]
