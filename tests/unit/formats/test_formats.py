import gzip
import json

import pytest
from hypothesis import given

from fairseq_coref.core.document import Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats import read_corpus, write_corpus
from tests.documents import RICH_CONLLU, conllu, document, documents, spans, texts

EXTENSIONS = ("conll", "conllu", "jsonl", "tags")
STORY = document("Ana met her son . / He left", "(1) _ (2|(1) 2) _ (2) _")


@pytest.fixture
def read(tmp_path):
    def read(content, name="corpus.key", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corpus(tmp_path / name, **options)

    return read


def written(corpus, tmp_path, extension):
    write_corpus(corpus, tmp_path / f"out.{extension}")
    return (tmp_path / f"out.{extension}").read_text()


def conll(*tags, header="#begin document (d); part 000"):
    rows = (f"d\t0\t{number}\tw{number}\t{tag}" for number, tag in enumerate(tags))
    return "\n".join([header, *rows, "", "#end document", ""])


@pytest.mark.parametrize("extension", EXTENSIONS)
@given(first=documents("one (a); b"), second=documents("#two"))
def test_documents_survive_a_round_trip(extension, tmp_path, read, first, second):
    back = read(written([first, second], tmp_path, extension))
    assert [(d.name, d.part, texts(d), spans(d)) for d in back] == [
        (d.name, d.part, texts(d), spans(d)) for d in (first, second)
    ]


SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "no final line end": lambda text: text.rstrip().encode(),
    "blank lines around": lambda text: f"\n\n{text}\n\n".encode(),
    "trailing space": lambda text: text.replace("\n", " \n").encode(),
    "trailing tab": lambda text: text.replace("\n", "\t\n").encode(),
}


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_file_as_users_save_it_reads_like_a_clean_one(extension, saving, tmp_path, read):
    (back,) = read(SAVINGS[saving](written([STORY], tmp_path, extension)))
    assert (back.name, texts(back), spans(back)) == ("story", texts(STORY), spans(STORY))


@pytest.mark.parametrize("extension", ["conll", "tags"])
def test_spaces_may_stand_for_tabs(extension, tmp_path, read):
    (back,) = read(written([STORY], tmp_path, extension).replace("\t", "   "))
    assert (texts(back), spans(back)) == (texts(STORY), spans(STORY))


@pytest.mark.parametrize(
    "rows",
    [
        ["0\t_\t(person-1-A_B(2)", "1\t7\tperson-1-A_B)"],
        ["1\t_\tlemma\tPOS\t(1|(2)", "2\t7\tlemma\tPOS\t1)"],
        ["NaN\t0\t1\t_\t(1|(2)", "NaN\t0\t2\t7\t1)"],
    ],
)
def test_the_word_is_found_in_every_layout(rows, read):
    (back,) = read("\n".join(["# begin document ", *rows]))
    assert (back.name, texts(back), spans(back)) == ("corpus", [["_", "7"]], [[(0, 1)], [(0, 0)]])


def test_an_empty_last_column_is_no_mention_and_stays_empty(read, tmp_path):
    words = "d\t0\t0\tAna\t(PER)\t{}\nd\t0\t1\tran\t(V)\t{}\n"
    rows = f"#begin document (d); part 0\n{words}#end document\n"
    (back,) = read(rows.format("(4)", ""))
    assert spans(back) == [[(0, 0)]]
    assert written([back.with_entities([[Mention(1, 1)]])], tmp_path, "conll") == rows.format(
        "", "(1)"
    )


def test_the_entity_that_appears_first_keeps_a_repeated_span(read, caplog):
    (back,) = read(conll("(1)", "(0)|(1)", "(0)"))
    assert spans(back) == [[(0, 0), (1, 1)], [(2, 2)]]
    assert "corpus.key:3: a span is listed twice" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (conll("-", "(1", "(2)"), ":3: entity 1 is opened but never closed"),
        (conll("-", "1)", "(2)"), ":3: entity 1 is closed but was never opened"),
        (conllu("1 a 0 Entity=(e1[1/2])", "2 b 1 _", "3 c 1 Entity=(e2)"), ":1: a discontinuous"),
        (
            '{"sentences": [["a", "b", "c"]], "clusters": [[[0, 3]], [[2, 2]]]}',
            r":1: \[0, 3\] is no",
        ),
    ],
)
def test_a_broken_mention_is_an_error_unless_lenient(content, message, read, caplog):
    with pytest.raises(InputError, match=f"corpus.key{message}.*--lenient"):
        read(content)
    assert spans(read(content, lenient=True)[0]) == [[(2, 2)]]
    assert "the mention is dropped" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no documents"),
        ("Once upon a time.", ":1: not CoNLL-2012 columns"),
        (conll("-") * 2, "corpus.key:5: document 'd', part 0, is also at .*corpus.key:1"),
        (conll("-", "oops"), ":3: the last column holds 'oops'"),
        (conll("-") + "d\t0\t0\tw\t-\n", ":5: this row is in no document"),
        (conll("(1" * 201, *["1)"] * 201), "more than 200 mentions"),
        (conll("-").replace("w0", "é").encode("latin-1"), ":2: not valid utf-8.*--encoding"),
        (gzip.compress(conll("-").encode(), mtime=0)[:-9], "gzip data is damaged"),
        (RICH_CONLLU.replace("\tdep", "", 1), ":5: a CoNLL-U row is an id and 9 more"),
        (RICH_CONLLU.replace("place-2", "place-9"), ":10: the head is '9'"),
        (conllu("1 a 0 _", "1 b 0 _"), ":2: word id 1 is 0 or repeated"),
        ('{"sentences": []}\n{"sentences"', ":2: not valid JSON"),
        ('{"a":' * 100_000, ":1: not valid JSON"),
        ('{"sentences": [["\\ud83d"]]}', ":1: not valid JSON"),
        ('{"sentences": ["a b"]}', ":1: expected 'sentences'"),
        ('{"sentences": [["a"]], "clusters": [[0, 0]]}', ":1: 'clusters' must be"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_fault_is_named_with_its_place(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)


def test_entity_ids_and_parts_belong_to_their_document(read):
    first, second = read(conll("(1)") + conll("(1)", header="#begin document (d); part 001"))
    assert (first.key, second.key, spans(first), spans(second)) == ("d", "d_1", *[[[(0, 0)]]] * 2)


def test_conllu_holds_zeros_gaps_and_heads(read, tmp_path):
    (rich,) = read(RICH_CONLLU)
    expected = (
        (Mention(0, 5, (2,), head=0, kind="thing"), Mention(6, 6, head=6, kind="thing")),
        (Mention(4, 5, head=5, kind="place"), Mention(8, 8, head=8, kind="place")),
    )
    assert rich.entities == expected
    assert [word.speaker for word in rich.words] == ["Ana"] * 6 + [None] * 3
    assert written([rich], tmp_path, "conllu") == RICH_CONLLU
    assert read(written([rich.with_entities(expected)], tmp_path, "conllu"))[0].entities == expected


@pytest.mark.parametrize("extension", ["conll", "jsonl", "tags"])
def test_other_formats_count_what_they_drop_and_shift_no_word(extension, read, tmp_path, caplog):
    (back,) = read(written(read(RICH_CONLLU), tmp_path, extension))
    assert texts(back) == [["A", "letter", "came", "de", "el", "port"], ["Smelled", "there"]]
    assert spans(back) == [[(4, 5), (7, 7)]]
    for loss in ("zero mentions: 1", "discontinuous mentions: 1", "empty nodes: 1", "heads: 4"):
        assert loss in caplog.text


def test_a_prediction_changes_only_entities_and_takes_heads_from_the_tree(read, tmp_path):
    (rich,) = read(RICH_CONLLU)
    lines = written([rich.with_entities([[Mention(3, 5)]])], tmp_path, "conllu").splitlines()
    assert [line.split("\t")[:9] for line in lines] == [
        line.split("\t")[:9] for line in RICH_CONLLU.splitlines()
    ]
    misc = [line.split("\t")[9] for line in lines if "\t" in line]
    assert [value for value in misc if value != "_"] == [
        "Entity=(e1--3",
        "Entity=e1)|SpaceAfter=No",
    ]


def test_joined_conllu_files_do_not_share_entity_ids(read, tmp_path):
    both = read(RICH_CONLLU) + read(RICH_CONLLU.replace("rich", "other"))
    assert "(e4-place-1)" in written(both, tmp_path, "conllu")


def test_mentions_that_brackets_would_garble_are_counted(read, tmp_path, caplog):
    crossing = read('{"sentences": [["a", "b", "c", "d"]], "clusters": [[[0, 2], [1, 3]]]}')
    assert spans(read(written(crossing, tmp_path, "conll"))[0]) == [[(0, 2)]]
    assert "partly overlap one of their entity: 1" in caplog.text


def test_other_json_fields_pass_through(read, tmp_path):
    row = {
        "doc_key": "d",
        "year": 1916,
        "sentences": [["a"]],
        "speakers": [["Ana"]],
        "clusters": [],
    }
    corpus = read(json.dumps(row))
    assert json.loads(written(corpus, tmp_path, "jsonl")) == row
    assert read(written(corpus, tmp_path, "conll"))[0].words[0].speaker == "Ana"


def test_a_word_that_a_column_would_alter_is_refused_and_nothing_is_written(read, tmp_path):
    with pytest.raises(InputError, match="cannot be written in a column"):
        write_corpus(read('{"sentences": [["a\\tb"]]}'), tmp_path / "out.conll")
    assert [path.name for path in tmp_path.iterdir()] == ["corpus.key"]
