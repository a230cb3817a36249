import gzip
import json
from importlib import import_module

import pytest

from fairseq_coref import InputError
from tests.places import ROOT, SHARED

TEXT = (
    "Ana: I met Ben Ode, a vet. He likes it here.\nBen: I do. The town suits me, and the town me."
)
DRAFTED = [[[0, 3], [5, 6], [27, 29]], [[45, 48], [50, 51]]]


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples/bundled/english")
    return import_module


@pytest.fixture
def draft(script, tmp_path, monkeypatch):
    with gzip.open(tmp_path / "talk.jsonl.gz", "wt") as file:
        print(json.dumps({"doc_key": "one", "text": f"Minutes\n{TEXT}"}), file=file)
    monkeypatch.setattr(script("corrected"), "CORRECTED", tmp_path)
    place = {"source": "talk.jsonl.gz", "document": "one", "start": 8, "end": 8 + len(TEXT)}
    labels = {"entities": DRAFTED, "confidences": [[1, 0.9, 0.4], [1, 1]]}
    digest = script("corrected").digest(TEXT)
    return place | labels | {"number": 7, "share": 1, "part": "dev", "digest": digest}


def test_a_passage_is_shown_with_its_doubts_until_it_is_corrected(script, draft, tmp_path, capsys):
    tool = script("correct_passages")
    tool.show(tmp_path, [draft], tmp_path, 1)
    assert "[He]1c? likes {it}3a here" in capsys.readouterr().out
    assert tool.apply(tmp_path, [draft], tmp_path, "#7") == []
    tool.show(tmp_path, [draft], tmp_path, 1)
    assert capsys.readouterr().out.startswith("0 of 1 passages")


def test_edits_are_stored_without_text_and_read_with_speakers(script, draft, tmp_path):
    edits = '#7 2 1c "Ben"1 "me"1; "The town" "and <the town>"; -1a'
    assert script("correct_passages").apply(tmp_path, [draft], tmp_path, "#7") == []
    assert script("correct_passages").apply(tmp_path, [draft], tmp_path, edits) == []
    (document,) = script("corrected").documents(tmp_path, "dev")
    assert [list(map(document.text_of, own)) for own in document.entities] == [
        ["Ben", "He", "Ben", "I", "me"],
        ["The town", "the town"],
    ]
    assert (document.words[2].speaker, document.words[-1].speaker) == ("Ana", "Ben")
    stored = (tmp_path / "dev-1.jsonl").read_text()
    assert json.loads(stored)["edits"] == 6
    assert "town" not in stored


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ("1 9", "there is no 9"),
        ('1 "town"', "fits 2 places"),
        ('1 "own"', "fits 0 places"),
        ('1 "He"', "a mention already"),
        ('1 "vet. He"', "end of a sentence"),
        ('1 "met Ben" "Ben~vet"', "cross each other"),
        ('1c="Ode"', "fits 0 places"),
        ('9c="Ode"', "there is no 9c"),
        ("1c", "needs two mentions"),
        ("1 > 2", "cannot read"),
    ],
)
def test_an_edit_that_does_not_apply_stores_nothing(script, draft, tmp_path, edits, cause):
    (refusal,) = script("correct_passages").apply(tmp_path, [draft], tmp_path, f"#7 -2b; {edits}")
    assert cause in refusal
    assert not list(tmp_path.glob("*.jsonl"))


def test_a_changed_source_is_refused(script, draft, tmp_path):
    with pytest.raises(InputError, match="not the text that was labelled"):
        script("corrected").document_of(tmp_path, draft | {"start": 7})


@pytest.mark.skipif(not (SHARED / "raw").exists(), reason="needs the raw texts")
def test_the_corpus_fits_its_sources_and_dev_has_documents_of_its_own(script):
    corrected, sources = script("corrected"), {}
    for part in corrected.PARTS:
        rows = list(corrected.read_rows(corrected.CORRECTED.glob(f"{part}-*.jsonl")))
        assert len(set(map(corrected.Passage.of, rows))) == len(rows)
        sources[part] = {row["document"] for row in rows}
        for row, document in zip(rows, corrected.documents(SHARED, part), strict=True):
            found = [[list(document.characters(m)) for m in own] for own in document.entities]
            assert found == row["entities"], document.name
    assert sources["dev"]
    assert sources["dev"].isdisjoint(sources["train"])
