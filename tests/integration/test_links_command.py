import json
import random
import re
import sqlite3
from contextlib import closing

import pytest

from fairseq_coref.core import progress
from fairseq_coref.core.document import MASK
from fairseq_coref.core.errors import InputError
from fairseq_coref.data.wikipedia.sampling import PairSampler
from tests.dumps import themed_pages, write_dump, xml

PAGES = [
    ("Ana", "She left [[Bilbo]] for [[paris]]. She missed Bilbo.[[Kategoria:Singers]]"),
    ("Jon", "He loves [[Bilbao|the Botxo]] and [[Rome]], [[Rome]].[[Kategoria:Singers]]"),
    (
        "Bilbo",
        "'''Bilbao''' is a port. Locals say the Botxo. It trades with [[Paris#Trade|Paris]].",
    ),
]


def mentions(folder):
    with closing(sqlite3.connect(folder / "links.sqlite")) as database:
        rows = database.execute(
            "SELECT title, words, first, last FROM mentions JOIN entities e ON e.id = entity "
            "JOIN sentences s ON s.id = sentence"
        )
        return sorted((t, " ".join(json.loads(w)[a : b + 1])) for t, w, a, b in rows)


@pytest.fixture
def links(cli, tmp_path):
    def run(*arguments, status=0):
        out = ["--out", tmp_path / "links", "--min-articles", 2, "--workers", 2, "--json"]
        return cli("links", *arguments, *out, status=status)

    return run


@pytest.fixture
def dump(tmp_path):
    return write_dump(tmp_path / "a.xml.bz2", PAGES, [("Bilbao", "Bilbo")])


def test_redirects_are_followed_and_an_article_counts_once(links, dump, tmp_path):
    (tmp_path / "rows.jsonl").write_text(json.dumps({"title": "Jon", "text": "[[Rome]]"}))
    counts = links(dump, tmp_path / "rows.jsonl").json
    assert [counts[name] for name in ("articles", "entities", "links")] == [3, 2, 4]
    found = [("Bilbo", "Bilbo"), ("Bilbo", "the Botxo"), ("Paris", "Paris"), ("Paris", "paris")]
    assert mentions(tmp_path / "links") == found


def test_the_body_adds_bold_names_and_known_anchors(links, dump, tmp_path):
    assert links(dump, "--body-mentions").json["body_mentions"] == 3
    spelled = [text for title, text in mentions(tmp_path / "links") if title == "Bilbo"]
    assert spelled == ["Bilbao", "Bilbo", "Bilbo", "the Botxo", "the Botxo"]


def test_a_dump_that_ends_early_gives_its_whole_pages(links, tmp_path):
    whole = xml(PAGES)
    (tmp_path / "cut.xml").write_bytes(whole[: whole.index(b"is a port")])
    outcome = links(tmp_path / "cut.xml")
    assert (outcome.json["articles"], "ends early" in outcome.err) == (2, True)


def test_a_failed_run_resumes_after_its_whole_files(links, dump, tmp_path):
    second = tmp_path / "b.jsonl"
    second.write_text('{"title": "Eva", "text": "In [[Rome]]."}\n{"title": 3}')
    assert "b.jsonl:2: expected strings" in links(dump, second, status=1).err
    assert not (tmp_path / "links").exists()
    second.write_text('{"title": "Eva", "text": "In [[Rome]]."}')
    outcome = links(dump, second)
    assert (outcome.json["links"], "a.xml.bz2: read already" in outcome.err) == (7, True)
    assert not (tmp_path / "links.partial").exists()


def test_progress_counts_all_the_files(links, tmp_path, monkeypatch):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_FIRST", 0)
    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_LINES", 0)
    files = [tmp_path / "a.jsonl", tmp_path / "b.jsonl"]
    for file in files:
        file.write_text(json.dumps({"title": file.stem, "text": "In [[Rome]]."}))
    assert re.findall(r"reading: (\d+)%", links(*files).err) == ["50", "100"]


@pytest.mark.parametrize(
    "content", [b"<html></html>", b"BZh9 nonsense", b"plain words", b"\xff\xfe"]
)
def test_what_is_no_dump_is_refused(links, tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    assert str(tmp_path / "file") in links(tmp_path / "file", status=1).err


def test_pairs_are_fresh_and_hold_nothing_of_their_anchors(links, tmp_path):
    drawn = []
    for anchor in "thing", "Quite Other Words":
        links(write_dump(tmp_path / "a.xml.bz2", list(themed_pages(anchor))))
        sampler = PairSampler(tmp_path / "links", held_out=False)
        drawn.append([sampler.draw(bool(n % 2), random.Random(n)) for n in range(40)])
    assert drawn[0] == drawn[1]
    assert all(pair.later.words[pair.later.mentions[0].start].text == MASK for pair in drawn[0])
    assert all(pair.later == pair.earlier for pair in drawn[0] if pair.corefer)
    assert len(set(drawn[0])) > 4


def test_positives_can_be_held_to_a_shared_category(links, tmp_path):
    pages = [
        (w, f"{w} [[Bilbo]] [[Paris]] [[Rome]].[[Kategoria:{w[0]}]]") for w in ("ab", "ac", "zz")
    ]
    links(write_dump(tmp_path / "a.xml.bz2", pages))
    sampler = PairSampler(tmp_path / "links", held_out=False, same_category=True)
    pairs = [sampler.draw(True, random.Random(n)) for n in range(20)]
    assert {text.words[0].text for pair in pairs for text in pair[:2]} == {"ab", "ac"}
    with pytest.raises(InputError, match="under two entities to validate"):
        PairSampler(tmp_path / "links", held_out=True)


def test_a_real_dump_in_another_language(cli, shared, tmp_path):
    dump = shared / "wikipedia/eu-one-article.xml.bz2"
    cli("links", dump, "--out", tmp_path / "links", "--min-articles", 1)
    assert ("Alemania", "Alemaniako") in mentions(tmp_path / "links")
