import bz2
import gzip
import json

import pytest

from fairseq_coref.core.errors import InputError
from fairseq_coref.data.wikipedia.dumps import read_pages
from tests.dumps import xml

PAGES = [("Iruñea", "In [[Nafarroa]] & {{more}}"), ("東京", 'A "city" in [[日本]]')]
ROWS = "\n".join(
    json.dumps({"title": title, "text": text}, ensure_ascii=bool(number))
    for number, (title, text) in enumerate(PAGES)
).encode()


def pages(path):
    return [(page.title, page.wikitext) for page in read_pages(path)]


@pytest.mark.parametrize("pack", [bytes, bz2.compress, gzip.compress])
@pytest.mark.parametrize("content", [xml(PAGES), ROWS], ids=["xml", "jsonlines"])
def test_a_dump_cut_at_any_byte_gives_whole_pages_and_a_warning(tmp_path, caplog, content, pack):
    whole, path = pack(content), tmp_path / "dump"
    for size in range(len(whole) // 4, len(whole)):
        path.write_bytes(whole[:size])
        caplog.clear()
        found = pages(path)
        between_rows = pack is bytes and content is ROWS and b"\n" in whole[size - 1 : size + 1]
        assert found == PAGES[: len(found)]
        assert between_rows or "ends early" in caplog.text
    assert found[:1] == PAGES[:1]
    path.write_bytes(whole)
    assert pages(path) == PAGES


@pytest.mark.parametrize(
    ("row", "message"),
    [(b'{"title": "caf\xe9", "text": ""}', "not valid UTF-8"), (b'{"title": ', "not valid JSON")],
)
def test_a_broken_row_before_the_end_is_named(tmp_path, row, message):
    (tmp_path / "a.jsonl").write_bytes(b"\n".join([ROWS, row, ROWS]))
    with pytest.raises(InputError, match=f"a.jsonl:3: {message}"):
        pages(tmp_path / "a.jsonl")


def test_two_dumps_joined_in_one_file_are_refused(tmp_path):
    (tmp_path / "a.xml.bz2").write_bytes(bz2.compress(xml(PAGES)) * 2)
    with pytest.raises(InputError, match="junk after document element"):
        pages(tmp_path / "a.xml.bz2")
