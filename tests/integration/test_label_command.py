import json

import pytest

from fairseq_coref import InputError, Resolver
from fairseq_coref.formats import raw_text, read_corpus
from tests.documents import spans, texts
from tests.places import SAMPLE

TEXT = "I met Ana. Then I thanked Ana. We saw Tom.\n\n" * 7


def test_a_stream_of_text_is_grouped_with_no_sentence_lost(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(raw_text, "_PIECE_CHARACTERS", 60)
    (tmp_path / "raw.txt").write_text(TEXT)
    out = tmp_path / "labelled.conllu"
    cli("label", tmp_path / "raw.txt", "--model", "rules", "--document-sentences", 6, "--out", out)
    documents = read_corpus(out)
    assert [len(document.sentences) for document in documents] == [6, 6, 6, 3]
    assert "".join(w.text for d in documents for w in d.words) == "".join(TEXT.split())
    assert [(2, 2), (7, 7)] in spans(documents[-1])


def test_rows_stay_documents_until_enough_words(cli, tmp_path):
    rows = (json.dumps({"id": f"row{n}", "text": "I met Ana."}) for n in range(9))
    (tmp_path / "raw.jsonl").write_text("\n".join(rows))
    out = tmp_path / "labelled.jsonl"
    cli("label", tmp_path / "raw.jsonl", "--model", "rules", "--words", 7, "--out", out)
    assert [document.name for document in read_corpus(out)] == ["row0", "row1"]


def test_the_filter_keeps_the_sentences_that_the_teacher_is_sure_of(cli, pointer_model, tmp_path):
    valid, out = SAMPLE / "valid.jsonl", tmp_path / "labelled.jsonl"
    rows = cli("resolve", valid, "--model", pointer_model).rows
    confidences = sorted(value for row in rows for own in row["confidences"] for value in own)
    minimum = confidences[len(confidences) // 4]
    report = cli(
        "label", valid, "--model", pointer_model, "--min-confidence", minimum, "--out", out
    )
    kept = [sentence for document in read_corpus(out) for sentence in texts(document)]
    total = sum(len(row["sentences"]) for row in rows)
    assert 0 < len(kept) < total
    assert f"Kept {len(kept)} of {total} sentences" in report.err


def test_rules_need_no_weights_and_give_no_confidence(cli, tmp_path):
    document = Resolver.load("rules")("We met Ana Ruiz. We thanked Ruiz.")
    assert [[m.text for m in e.mentions] for e in document.entities] == [["Ana Ruiz", "Ruiz"]]
    valid, out = SAMPLE / "valid.jsonl", ["--out", tmp_path / "out.jsonl"]
    unsure = cli("label", valid, "--model", "rules", "--min-confidence", 0.5, *out, status=1)
    assert "needs confidences" in unsure.err
    assert "no weights" in cli("train", "--train", valid, "--init", "rules", *out, status=1).err


def test_a_bad_byte_costs_only_its_piece(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(raw_text, "_PIECE_CHARACTERS", 10)
    (tmp_path / "raw.txt").write_bytes(b"I met Jos\xe9.\n\n" + TEXT.encode())
    flags = ["--model", "rules", "--document-sentences", 50, "--out", tmp_path / "out.jsonl"]
    assert "Lines 1 to 2 are left out" in cli("label", tmp_path / "raw.txt", *flags, status=1).err
    assert len(read_corpus(tmp_path / "out.jsonl")[0].sentences) == 21


@pytest.mark.parametrize("language", ["EN", "en-US", "en_GB"])
def test_a_language_may_have_capitals_and_a_region(cli, language):
    (row,) = cli("resolve", "--model", "rules", "--language", language, "--text", "I don't").rows
    assert row["sentences"] == [["I", "do", "n't"]]


def test_what_is_no_language_or_no_text_is_refused():
    with pytest.raises(InputError, match="not a language code"):
        Resolver.load("rules", language="english")
    for text in "Ana \udc80", ["\udc80"], [["\udc80"]]:
        with pytest.raises(InputError, match="no character"):
            Resolver.load("rules")(text)


def test_a_heading_does_not_make_markdown_a_corpus(cli, tmp_path):
    (tmp_path / "a.md").write_text("# global.css notes")
    assert cli("resolve", tmp_path / "a.md", "--model", "rules").rows[0]["text"].endswith("notes")


def test_a_run_that_keeps_nothing_leaves_no_file(cli, pointer_model, tmp_path):
    flags = ["--model", pointer_model, "--min-confidence", 1, "--out", tmp_path / "out.jsonl"]
    (tmp_path / "in.txt").write_text("She met her cousin and he thanked her .")
    assert "no sentence was kept" in cli("label", tmp_path / "in.txt", *flags, status=1).err
    assert [path.name for path in tmp_path.iterdir()] == ["in.txt"]


@pytest.mark.parametrize(("name", "tool"), [("out.ann", "brat"), ("out.tsv", "webanno")])
def test_an_annotation_tool_s_file_is_left_to_resolve(cli, tmp_path, name, tool):
    given = SAMPLE / "valid.jsonl", "--model", "rules", "--out", tmp_path / name
    assert f"resolve --format {tool}" in cli("label", *given, status=1).err
