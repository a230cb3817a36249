import gzip
import io
import json
import sys

import pytest

from fairseq_coref.formats import read_corpus
from fairseq_coref.serving.jobs.writers import Writer
from fairseq_coref.text import intake
from tests.documents import RICH_CONLLU, conllu, texts
from tests.places import SAMPLE

STORY = "Ana met Jon at the market. She gave him a lamp."


@pytest.fixture
def resolve(cli, pointer_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: cli(
        "resolve", "--model", pointer_model, *arguments, **options
    )


def mentions(row):
    return [[row["text"][start:end] for start, end in own] for own in row["char_clusters"]]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def test_a_row_has_tokens_characters_names_and_confidences(resolve):
    (row,) = resolve("--text", STORY, "--resolved-text").rows
    assert mentions(row) == [["Ana", "She"], ["Jon", "him"]]
    assert row["clusters"] == [[[0, 0], [7, 7]], [[2, 2], [9, 9]]]
    assert row["names"] == ["Ana", "Jon"]
    assert all(0.5 < confidence <= 1 for own in row["confidences"] for confidence in own)
    assert row["resolved_text"] == "Ana met Jon at the market. Ana gave Jon a lamp."
    assert row["replacements"][1] == {"span": [36, 39], "resolved_span": [36, 39], "text": "Jon"}


def test_singletons_are_left_out_of_raw_text_unless_asked_for(resolve):
    assert ["a lamp"] in mentions(resolve("--text", STORY, "--singletons").rows[0])


def test_each_format_shows_the_entities(resolve, tmp_path):
    shown = resolve("--text", STORY + "\x1b[2J", "--format", "text").out
    assert shown.startswith("[Ana]₁ met [Jon]₂ at the market. [She]₁ gave [him]₂ a lamp.\\x1b[2J")
    assert resolve("--text", STORY, "--format", "resolved").out.endswith("Ana gave Jon a lamp.\n")
    for name in ("out.conll", "out.conllu.gz", "out.tags"):
        resolve("--text", STORY, "--out", name)
        assert [len(entity) for entity in read_corpus(tmp_path / name)[0].entities] == [2, 2]
    assert "# text = She gave him a lamp.\n" in resolve("--text", STORY, "--format", "conllu").out


def test_files_folders_and_rows_come_out_in_order_with_their_text_unchanged(resolve, tmp_path):
    (tmp_path / "notes").mkdir()
    saved = "\ufeff" + STORY.replace(" the ", "\r\nthe ")
    (tmp_path / "notes/a.md").write_bytes(saved.encode())
    (tmp_path / "notes/b.txt.gz").write_bytes(gzip.compress(b""))
    write_rows(tmp_path / "rows.jsonl", [{"id": 7, "text": STORY, "year": 1916}, {"text": "  "}])
    rows = resolve("notes", "rows.jsonl").rows
    assert [row["doc_key"] for row in rows] == ["notes/a.md", "notes/b.txt.gz", "7", "rows.jsonl:2"]
    assert [row["text"] for row in rows] == [saved, "", STORY, "  "]
    assert [len(mentions(row)) for row in rows] == [2, 0, 2, 0]
    assert rows[2]["year"] == 1916


@pytest.mark.parametrize("given", [STORY, json.dumps({"text": STORY})])
def test_standard_input_may_be_text_or_rows(resolve, monkeypatch, given):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(given.encode())))
    )
    assert [row["text"] for row in resolve("-").rows] == [STORY]


def test_its_own_output_can_be_resolved_again(resolve, tmp_path):
    resolve("--text", STORY, "--out", "first.jsonl")
    assert resolve("first.jsonl", "--no-singletons").out == (tmp_path / "first.jsonl").read_text()


def test_a_bad_document_is_named_and_the_rest_are_written(resolve, tmp_path):
    (tmp_path / "latin.txt").write_bytes("José left.".encode("latin-1"))
    good = json.dumps({"text": STORY}).encode()
    rows = [good, b'{"text": "\xe9"}', b"{oops", b'{"id": "x", "text": 5}', good]
    (tmp_path / "rows.jsonl").write_bytes(b"\n".join(rows))
    (tmp_path / "two.tags").write_text("begin document a\nw\t(1\nbegin document b\nw\t_\n")
    error = resolve("latin.txt", "rows.jsonl", "two.tags", "--out", "out.jsonl", status=1).err
    for part in ("latin.txt:1: not valid utf-8", "--encoding", "rows.jsonl:2: not valid utf-8"):
        assert part in error
    for part in ("rows.jsonl:3: not valid JSON", "document 'x'", "two.tags:2", "5 of 8"):
        assert part in error
    assert len((tmp_path / "out.jsonl").read_text().splitlines()) == 3
    assert resolve("latin.txt", "--encoding", "latin-1").rows[0]["text"] == "José left."


def test_a_text_past_the_limit_is_refused_and_nothing_is_left(resolve, tmp_path):
    (tmp_path / "huge.txt").write_text("a" * (intake.MAX_CHARACTERS + 1))
    assert "may have 5,000,000" in resolve("huge.txt", "--out", "out.jsonl", status=1).err
    assert [path.name for path in tmp_path.iterdir()] == ["huge.txt"]


@pytest.mark.parametrize("name", ["out.jsonl", "out.conllu", "out.html", "out.jsonl.gz"])
def test_a_killed_run_goes_on_with_nothing_lost_or_doubled(resolve, tmp_path, monkeypatch, name):
    write_rows(tmp_path / "rows.jsonl", [{"id": n, "text": STORY} for n in range(70)])
    resolve("rows.jsonl", "--out", f"whole-{name}")
    write = Writer.write

    def killed(self, resolved, *rest):
        if resolved.document.name == "66":
            raise KeyboardInterrupt
        return write(self, resolved, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(Writer, "write", killed)
        resolve("rows.jsonl", "--out", name, status=130)
    assert not (tmp_path / name).exists()
    again = ["--out", name, "--resume"]
    assert "another --singletons" in resolve("rows.jsonl", *again, "--singletons", status=1).err
    assert "input has changed" in resolve("--text", "Hello", *again, status=1).err
    assert "Resuming after 64" in resolve("rows.jsonl", *again).err
    assert (tmp_path / name).read_bytes() == (tmp_path / f"whole-{name}").read_bytes()
    assert not list(tmp_path.glob("*partial*"))


def test_a_corpus_keeps_its_tokens_and_its_gold_is_ignored(resolve, tmp_path):
    gold = [json.loads(line) for line in (SAMPLE / "valid.jsonl").read_text().splitlines()]
    write_rows(tmp_path / "blank.jsonl", [row | {"clusters": []} for row in gold])
    rows = resolve(SAMPLE / "valid.jsonl").rows
    assert rows == resolve("blank.jsonl").rows
    assert [row["sentences"] for row in rows] == [row["sentences"] for row in gold]


def test_given_mentions_are_kept_whatever_their_shape(resolve, tmp_path):
    (tmp_path / "rich.conllu").write_text(RICH_CONLLU)
    resolve("rich.conllu", "--given-mentions", "--out", "out.conllu")
    (given,), (linked,) = (read_corpus(tmp_path / name) for name in ("rich.conllu", "out.conllu"))
    assert (texts(linked), linked.mentions) == (texts(given), given.mentions)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "give a text"),
        (["absent.txt"], "no such file"),
        (["--text", "a", "--out", "out.xyz"], "Give --format"),
        (["--text", "a", "--scheme", "gum"], "no scheme 'gum'. It has: sample"),
        (["--text", "a", "--model", "absent"], "no such model"),
        (["--text", "a", "--resume"], "needs --out"),
        (["--text", "a", "--given-mentions"], "needs a corpus"),
        (["--text", "a", "--format", "resolved", "--language", "eu"], "English"),
        ([SAMPLE / "valid.jsonl", "--out", SAMPLE / "valid.jsonl"], "also the input"),
    ],
)
def test_a_mistake_gets_a_message_and_no_results(resolve, arguments, message):
    outcome = resolve(*arguments, status=1)
    assert message in outcome.err
    assert outcome.out == ""


def test_confidences_survive_the_loss_of_empty_nodes(resolve, tmp_path):
    words = [f"{number} {word} _ _" for number, word in enumerate("Ana met Jon .".split(), 1)]
    (tmp_path / "in.conllu").write_text(conllu("# newdoc id = d", *words, "4.1 he _ _"))
    (row,) = resolve("in.conllu").rows
    assert row["confidences"]
    assert all(0 < confidence <= 1 for own in row["confidences"] for confidence in own)


def test_profiles_and_the_network_of_several_documents(cli, tmp_path):
    networkx = pytest.importorskip("networkx")
    story = "We met Dr. Orr and Ms. Pell. Then Dr. Orr sang, and we thanked Ms. Pell."
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(story)
    texts = tmp_path / "a.txt", tmp_path / "b.txt", "--model", "rules"
    rows = cli("resolve", *texts, "--format", "profiles").rows
    assert [row["name"] for row in rows] == ["Dr. Orr", "Ms. Pell"] * 2
    assert rows[0]["does"] == [{"word": "sang", "count": 1, "places": [[42, 46]]}]
    cli("resolve", *texts, "--out", tmp_path / "cast.graphml")
    graph = networkx.read_graphml(tmp_path / "cast.graphml")
    assert (len(graph), len(graph.edges)) == (4, 4)
