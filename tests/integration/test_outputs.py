"""The formats that are made from entities, through the command and LangChain."""

import json
import sys

import pytest

from fairseq_coref import Resolver
from fairseq_coref.core.document import Mention
from fairseq_coref.resolving import predictors

STORY = '"Go," Ana Ruiz said.\n\nShe left. She ran.'


@pytest.fixture(autouse=True)
def she_is_ana(monkeypatch):
    def predict(document):
        found = [(i, word.text) for i, word in enumerate(document.words)]
        own = [Mention(i, i + (word == "Ana")) for i, word in found if word in ("Ana", "She")]
        return [own]

    monkeypatch.setattr(predictors, "predict_by_rules", predict)


@pytest.fixture
def resolve(cli):
    return lambda *arguments, **options: cli("resolve", "--model", "rules", *arguments, **options)


def test_chunks_are_rows_with_the_input_s_other_fields(resolve, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": 7, "body": STORY, "team": "x"}))
    flags = "--text-field", "body", "--format", "chunks", "--chunk-words", 4
    _, inside = resolve(tmp_path / "a.jsonl", *flags, "--chunk-names", "inside").rows
    assert inside["text"] == "Ana Ruiz left. She ran."
    _, row = resolve(tmp_path / "a.jsonl", *flags).rows
    assert row.pop("entities")[0].items() >= {"id": 0, "name": "Ana Ruiz"}.items()
    expected = {"chunk": 1, "text": "[Ana Ruiz]\n\nShe left. She ran.", "span": [22, 40]}
    assert row == {"doc_key": "7", "id": 7, "team": "x", "named_once": [], **expected}


def test_a_chunk_has_its_own_cues(resolve, tmp_path):
    cues = (f"00:0{n}.000 --> 00:0{n + 1}.000\nThis is cue {n}.\n\n" for n in range(4))
    (tmp_path / "a.vtt").write_text("WEBVTT\n\n" + "".join(cues))
    rows = resolve(tmp_path / "a.vtt", "--format", "chunks", "--chunk-words", 8).rows
    starts = [[cue["start"] for cue in row["cues"]] for row in rows]
    assert starts == [["00:00.000", "00:01.000"], ["00:02.000", "00:03.000"]]


def test_no_chunk_copies_a_long_field(resolve, tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": STORY, "html": "x" * 5000, "n": 1}))
    result = resolve(tmp_path / "a.jsonl", "--format", "chunks", "--chunk-words", 4)
    assert [("html" in row, row["n"]) for row in result.rows] == [(False, 1)] * 2
    assert result.err.count("'html' is too long") == 1


def test_annotating_works_in_another_language(resolve):
    flags = "--format", "resolved", "--language", "fi", "--annotate"
    assert resolve("--text", "Ana Ruiz tuli. She ja she.", *flags).out.count("[Ana Ruiz]") == 1


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ({"text": "ANA: I am here.\nBEN: I need your numbers."}, "BEN: Ben needs Ana's numbers."),
        (
            {
                "messages": [
                    {"role": "user", "content": "Hi."},
                    {"role": "assistant", "content": "I hear you."},
                ]
            },
            "Assistant: The assistant hears the user.",
        ),
    ],
)
def test_i_and_you_become_the_speakers(resolve, tmp_path, row, expected):
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    shown = resolve(tmp_path / "a.jsonl", "--format", "resolved", "--first-person").out
    assert shown.splitlines()[-1] == expected


def test_a_cast_names_its_characters(resolve, tmp_path):
    (tmp_path / "cast.txt").write_text("Ana Ruiz Soler, Ana Ruiz\n")
    flags = "--characters", tmp_path / "cast.txt", "--format", "resolved"
    assert resolve("--text", STORY, *flags).out.endswith("Ana Ruiz Soler ran.\n")


def test_characters_are_a_table(resolve):
    header, row = resolve("--text", STORY, "--format", "characters").out.splitlines()
    assert header.split("\t") == ["name", "aliases", "mentions", "quotations", "document"]
    assert row.split("\t")[:3] == ["Ana Ruiz", "Ana Ruiz", "3"]


@pytest.mark.parametrize("kind", ["resolved", "jsonl", "chunks"])
def test_escape_characters_reach_a_pipe_but_no_terminal(resolve, monkeypatch, kind):
    arguments = "--text", "Ana \x1b[2J \x9b\r left.", "--format", kind
    assert "\x9b" in resolve(*arguments).out
    monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True)
    shown = resolve(*arguments).out
    assert "\\u001b[2J \\u009b" in shown
    assert not set(shown) & set("\x1b\x9b\r")


@pytest.mark.parametrize("flags", ["--annotate", "--first-person", "--chunk-words 5"])
def test_a_flag_that_would_do_nothing_is_refused(resolve, flags):
    assert flags.split()[0] in resolve("--text", "a", *flags.split(), status=1).err


def test_parquet_has_the_row_s_every_field(tmp_path):
    arrow = pytest.importorskip("pyarrow")
    from fairseq_coref.serving.jobs.ray import worker

    row = Resolver.load("rules")(STORY).to_dict()
    worker._write_parquet(arrow.table({"text": [STORY]}), {0: row}, tmp_path / "a.parquet")
    assert row["quotations"]
    assert worker.parquet.read_table(tmp_path / "a.parquet").to_pylist() == [row]


def test_langchain_gets_chunks_with_our_cuts_or_a_splitter_s():
    documents = pytest.importorskip("langchain_core.documents")
    from fairseq_coref.resolving.langchain import CorefChunker

    class Sentences:
        def split_text(self, text):
            return ["She left. She ran.", "She ran."]

    given, resolver = [documents.Document(STORY, metadata={"page": 3})], Resolver.load("rules")
    _, chunk = CorefChunker(resolver, max_words=4).transform_documents(given)
    assert chunk.page_content == "[Ana Ruiz]\n\nShe left. She ran."
    added = {"start_index": 22, "end_index": 40, "entities": ["Ana Ruiz"], "entity_ids": [0]}
    assert chunk.metadata == {"page": 3, **added}
    chunks = CorefChunker(resolver, splitter=Sentences(), names="inside").transform_documents(given)
    assert [own.page_content for own in chunks] == ["Ana Ruiz left. She ran.", "Ana Ruiz ran."]


def test_a_row_of_tokens_keeps_its_own_text_and_its_own_zeros(cli, tmp_path):
    tokens = {"sentences": [["Ana", "left"]], "text": "Something else."}
    rows = tokens | {"zeros": [0, 0]}, tokens | {"zeros": [{"governor": 1, "cluster": 7}]}
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    own, stale = cli("resolve", tmp_path / "rows.jsonl", "--model", "rules").rows
    assert (own["text"], own["source_text"], own["zeros"]) == ("Ana left", tokens["text"], [0, 0])
    assert "zeros" not in stale
