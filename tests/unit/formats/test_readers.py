"""Files as users bring them."""

import gzip
import json
import warnings

import pytest

from fairseq_coref import Resolver
from fairseq_coref.core.document import Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats import read_corpus
from fairseq_coref.formats.rows import row_input
from fairseq_coref.resolving import predictors
from fairseq_coref.text.given import Written

ROWS = [
    {"id": "1", "body": 'Ana said "no", and\nleft; so.', "tag": ""},
    {"id": "2", "body": "Hi", "tag": "é"},
]
CSV = 'id,body,tag\n1,"Ana said ""no"", and\nleft; so.",\n2,Hi,é\n'
TURNS = [
    {"role": "user", "name": "Ana", "content": "I left."},
    {"role": "user", "name": "Ben", "content": "Why?"},
]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.csv", CSV),
        ("a.CSV", "\ufeffTickets,,\n,,\n" + CSV.replace("body", " Body ") + ",,\n\n"),
        ("a.csv", 'sep=;\nid;body;tag;\n1;"Ana said ""no"", and\nleft; so."\r\n2;Hi;é;'),
        ("a.tsv", 'id\tbody\ttag\n1\t"Ana said ""no"", and\nleft; so."\t\n2\tHi\té\n'),
        ("a.csv", CSV.replace("id,", "id, ").replace('1,"', '1, "')),
        ("export", CSV),
        ("a.csv.gz", gzip.compress(CSV.encode(), mtime=0)),  # or its id changes by the second
        ("a.json", json.dumps(ROWS, indent=2)),
        ("a.txt", json.dumps(ROWS)),
        *((name, "\r\n".join(map(json.dumps, ROWS))) for name in ("a.jsonl", "a.json", "a.txt")),
    ],
)
def test_rows_are_the_same_however_they_were_saved(read, name, saved):
    found = read(name, saved, text_field="body")
    assert [(own.name, own.content, own.fields) for own in found] == [
        (row["id"], row["body"], row) for row in ROWS
    ]


def test_a_broken_row_of_a_table_costs_only_itself(read):
    found = read("a.csv", 'text,n\nAna, Jon,1\n"Open,2\nEva,3\n')
    assert [str(own)[:19] for own in found[:2]] == ["a.csv:2: has 3 cell", "a.csv:3: a quoted c"]
    assert (found[2].name, found[2].content) == ("a.csv:4", "Eva")


def test_a_quotation_in_unquoted_tsv_is_text(read):
    found = read("a.tsv", 'text\tn\n"No," she said\t1\n"Open\t2\nEva\t3\n')
    assert [own.content for own in found] == ['"No," she said', '"Open', "Eva"]


@pytest.mark.parametrize("delimiter", "\t|")
@pytest.mark.parametrize("between", [1, 200])
def test_quotations_in_two_rows_do_not_swallow_those_between(read, delimiter, between):
    texts = ['"Hi, said Ana.', *["Ben ran."] * between, 'Eva said bye"', '"Yes"']
    saved = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [own.content for own in read("a.tsv", saved.replace("\t", delimiter))] == texts


def test_a_quoted_cell_of_tsv_may_hold_lines_and_tabs(read):
    found = read("a.tsv", 'id\ttext\n1\t"Dear Ana,\n\tHi."\n2\t"a\tb\nc"\n')
    assert [own.content for own in found] == ["Dear Ana,\n\tHi.", "a\tb\nc"]


def test_a_table_under_a_few_facts_about_it_is_read(read):
    (found,) = read("a.csv", "Exported by,Ana\n\nid,text\n1,Hi\n")
    assert found.content == "Hi"


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("<meta charset=windows-1251>", "cp1251"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=KOI8-R">', "koi8-r"),
        ("<meta charset=iso-2022-jp>", "iso2022-jp"),
        ("<meta charset=windows-1251>", "utf-8"),  # an editor saved it again
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_states(read, head, encoding):
    page = f"{head}<p>Маша ушла.</p>"
    assert read("a.html", page.encode(encoding))[0].content.text == page


def test_no_file_ends_a_run(read, monkeypatch):
    monkeypatch.setattr("fairseq_coref.formats.subtitles._cues", lambda _: 1 / 0)
    assert "a.srt: cannot be read (ZeroDivisionError" in str(*read("a.srt", "Hi"))


def test_a_column_named_text_survives_another_text_field(read):
    (row,) = read("a.csv", "text,body\nshort,Ana left.\n", text_field="body")
    assert (row.content, row.fields["source_text"]) == ("Ana left.", "short")


@pytest.mark.parametrize("name", ["a.rst", "a.log", "Dr. Quenby interview", "a"])
@pytest.mark.parametrize("text", ["started (pid 3)\nIt ended.\n", "[1] Ana left.", "{name} left"])
def test_any_other_plain_file_is_raw_text(read, name, text):
    assert [own.content for own in read(name, text)] == [text]


def test_markup_comes_from_the_flag_then_the_extension_then_the_content(read):
    assert read("a.md", "a")[0].content == Written("a", "markdown")
    assert read("a.md", "a", markup="plain")[0].content == "a"
    assert read("page", "<!DOCTYPE html>a")[0].content.markup == "html"
    assert read("a.jsonl", '{"text": "a"}', markup="html")[0].content == Written("a", "html")


@pytest.mark.parametrize(
    ("name", "saved", "message"),
    [
        ("a.odt", b"PK\x03\x04\xff", "Save it as .docx or PDF"),
        ("a.xlsx", b"PK\x03\x04\xff", "Save it as CSV"),
        ("a.jsonl", ('{"text": "a"}\n' * 5).encode("utf-16"), "--encoding utf-16"),
        ("a.jsonl", ('{"text": "a"}\n' * 5).encode("utf-16-be"), "UTF-16"),
        ("a.jsonl", json.dumps({"text": "a"}, indent=2) * 2, "pretty-printed"),
        ("a.jsonl", '{"id": 1,\n "text": "a"}\n' * 2, "pretty-printed"),
        ("a.txt", json.dumps({"text": "a"}, indent=2) * 2, "Pretty-printed"),
        ("a.jsonl", '{"body": "a"}\n' * 5, "--text-field: it has 'body'. The other 4 rows"),
        ("a.csv", CSV, "--text-field. Its first row has: 'id', 'body', 'tag'"),
        ("a.csv", "id,type,body\n1,text,Ana left.\n", "has: 'id', 'type', 'body'"),
        ("a.csv", "Log\nid,type,body\n\n1,image,a\n\n2,Text,b\n\n", "has: 'id', 'type', 'body'"),
        ("a.csv", "text,a,a\n", "two columns are 'a'"),
        ("a.json", '[{"text": "a"},\n]', "a.json:2: not valid JSON"),
        ("a.srt", "1\n00:00:01,000 -> 00:00:02,000\nHi", "expected a cue's times"),
        ("a.jsonl", json.dumps({"sentences": [["a"] * 1_000_001]}), "1,000,001 words"),
        ("a.eml", "Ana left.", "not a mail"),
        ("a.gz", gzip.compress(b"a b\n" * 5_000_002, 1), "larger than the limit"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_gets_one_message(read, name, saved, message):
    (error,) = read(name, saved)
    assert message in str(error)


def test_utf_16_is_read_once_it_is_named(read):
    assert read("a.jsonl", '{"text": "é"}'.encode("utf-16"), encoding="utf-16")[0].content == "é"


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.json", json.dumps(TURNS, indent=1)),
        ("a.json", json.dumps({"messages": TURNS}, indent=1)),
        ("a.jsonl", json.dumps({"messages": TURNS})),
        (
            "a.vtt",
            "WEBVTT\n\nNOTE it\nis\n\nintro\n00:01.000 --> 00:02.000 align:start\n<v Ana>I</v>\n\n"
            "00:02.000 --> 00:03.000\n<v.loud Ana><i>left</i>.\n<v Ben>Why&#63;\n",
        ),
    ],
)
def test_a_conversation_is_one_text_with_its_turns(read, name, saved):
    (found,) = read(name, saved)
    turns = ((0, 12, "Ana"), (13, 22, "Ben"))
    assert found.content == Written("Ana: I left.\nBen: Why?", None, turns)
    assert row_input({"messages": TURNS}, "row").content == found.content


def test_subtitles_run_on_between_cues_and_keep_their_times(read):
    saved = "1\n0:00:01,000 --> 0:00:02,000\n- ANA: I saw\n\n"
    saved += "2\n0:00:02,000 --> 0:00:03,500\n{\\an8}42\n- BEN: No"
    (found,) = read("a.srt", "\ufeff" + saved.replace("\n", "\r\n"))
    assert found.content == Written("ANA: I saw 42\nBEN: No")
    assert found.fields["cues"][1] == {
        "span": [11, 21],
        "start": "0:00:02,000",
        "end": "0:00:03,500",
    }


def cues(*texts, times="00:00:0{}.000 --> 00:00:0{}.000"):
    return "".join(f"{times.format(n, n + 1)}\n{text}\n\n" for n, text in enumerate(texts))


@pytest.mark.parametrize(
    ("saved", "text"),
    [
        (cues(" \nno<00:00:00.500><c> way</c>", "no way\n "), "no way"),
        (cues("a b", "a b\nc", "c", "c\nc", "c\nd"), "a b c c d"),
        (cues("No.", "No.", "Yes."), "No.\nNo.\nYes."),
        (cues("Hi", "Ana", times="0:0:{}.0\t-->\t0:0:{}.50"), "Hi Ana"),
        (cues("-5 degrees.", "-Cold?\n- 9 below."), "-5 degrees.\nCold?\n9 below."),
        (cues("<i>a</i> <b and c> <font color=red>d", "5 -> 6"), "a <b and c> d 5 -> 6"),
        (cues("<ruby>太郎<rt>たろう</rt></ruby>"), "太郎"),
    ],
)
def test_captions_are_read_as_they_were_spoken(read, saved, text):
    assert read("a.vtt", f"WEBVTT\n\n{saved}")[0].content.text == text


def test_srt_has_no_notes(read):
    assert read("a.srt", "1\n" + cues("Look.\n\nNOTE IT."))[0].content.text == "Look.\nNOTE IT."


def test_a_row_needs_no_file():
    assert row_input({"id": 7, "body": "a"}, "row 1", text_field="body").name == "7"
    assert row_input({"sentences": [["a"]]}, "row 1").name == "row 1"
    for bad in {"text": 5}, {"text": "\ud800"}, {"sentences": [["a"]], "clusters": [[[0, 9]]]}:
        with pytest.raises(InputError, match=r"^row 1: "):
            row_input(bad, "row 1")


def conll(tmp_path, name, *tags, **options):
    rows = "".join(f"{number}\tw\t{tag}\n" for number, tag in enumerate(tags))
    (tmp_path / "a.conll").write_text(f"#begin document ({name}); part 000\n{rows}#end document\n")
    return read_corpus(tmp_path / "a.conll", **options)[0]


def test_a_bare_number_marks_the_inside_of_a_mention(tmp_path):
    document = conll(tmp_path, "a", "(4", "4|(5", "5|4", "4|5)", "(6)|4", "4)")
    assert document.entities == ((Mention(0, 5),), (Mention(1, 3),), (Mention(4, 4),))
    with pytest.raises(InputError, match=r"a.conll:3: the bare number 4"):
        conll(tmp_path, "a", "(4)", "4")


def test_pcc_is_read_as_it_was_published(shared):
    (document,) = read_corpus(shared / "dialects/pcc-as-published.conll.gz")
    assert len(document.mentions) == 22


def test_an_ontonotes_name_gives_its_genre(tmp_path):
    assert conll(tmp_path, "bc/show/00/show_0001", "-").genre == "bc"
    assert conll(tmp_path, "bc/show", "-").genre is None


def test_python_takes_markup_and_turns_and_warns_of_texts_given_as_tokens():
    resolver = Resolver.load("rules")
    assert resolver("<p>Ana</p>", markup="html").sentences == [["Ana"]]
    assert next(resolver.pipe(["# Ana"], markup="markdown")).sentences == [["Ana"]]
    assert resolver([{"speaker": "Ana", "text": "Hi"}]).text == "Ana: Hi"
    with pytest.raises(InputError, match="markup must be"):
        resolver.pipe([], markup="md")
    with pytest.warns(UserWarning, match="pipe"):
        resolver(["Ana left.", "Hello"])
    with warnings.catch_warnings(action="error"):
        resolver(["New York", "slept"])


def test_the_guess_of_speakers_can_be_turned_off(cli):
    text = "Peter: I can drive\nLaura: I prefer the train"
    assert len(Resolver.load("rules")(text).sentences) == 2
    assert len(Resolver.load("rules", guess_speakers=False)(text).sentences) == 1
    (row,) = cli("resolve", "--model", "rules", "--text", text, "--no-guess-speakers").rows
    assert len(row["sentences"]) == 1


def test_code_that_a_model_links_is_no_mention_and_does_not_change(monkeypatch):
    def predict(document):
        return [[Mention(0, 0), Mention(2, 2), Mention(4, 4)]]

    monkeypatch.setattr(predictors, "predict_by_rules", predict)
    document = Resolver.load("rules")("**Quillbox** runs `it` when it starts.", markup="markdown")
    assert [mention.text for mention in document.entities[0].mentions] == ["Quillbox", "it"]
    assert document.resolved_text() == "**Quillbox** runs `it` when Quillbox starts."
