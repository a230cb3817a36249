import gzip
import struct

import pytest

from fairseq_coref.core.errors import InputError
from fairseq_coref.networks.span_ranker.word_vectors import read_vectors

GLOVE = "the 1 0\n. . . 5 5\nété 0.5 -2\n".encode()
BINARY = b"2 2\nthe " + struct.pack("<2f", 1, 0) + "\nété ".encode() + struct.pack("<2f", 0.5, -2)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("saved.txt", b"\xef\xbb\xbf" + GLOVE.replace(b"\n", b" \r\n") + b"\r\n"),
        ("word2vec.vec", b"3 2\n" + GLOVE),
        ("word2vec.bin.gz", gzip.compress(BINARY, mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_layout_gives_the_wanted_words(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    vectors = read_vectors(tmp_path / name, ["The", "été", "absent"], 0)
    assert {word: list(v) for word, v in vectors.items()} == {"the": [1, 0], "été": [0.5, -2]}
    assert list(read_vectors(tmp_path / name, None, 1)) == ["the"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", GLOVE + b"cut 1", "a.txt:4: expected a word"),
        ("a.txt", b"the 1 nan", "a.txt:1: expected a word"),
        ("a.bin", BINARY[:-2], "ends at word 2 of 2"),
        ("a.bin", BINARY[:-4] + struct.pack("<f", float("nan")), "word 2 has a value"),
        ("a.txt", b"", "not the word vectors"),
    ],
)
def test_a_broken_file_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path / name, None, 9)


def test_a_file_with_fewer_words_than_it_says_is_reported(tmp_path, caplog):
    (tmp_path / "a.vec").write_bytes(b"2000 2\n" + GLOVE)
    assert len(read_vectors(tmp_path / "a.vec", None, 9)) == 3
    assert "holds 3 words, where its first line says 2,000" in caplog.text
