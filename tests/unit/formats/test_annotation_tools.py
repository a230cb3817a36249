import json
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats import read_corpus, write_corpus
from fairseq_coref.formats.inputs import InputReader
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import TextSplitter
from tests.documents import RICH_CONLLU, entities_over, texts

TOOLS = ("brat", "webanno")
CHAIN = "#T_CH=de.tudarmstadt.ukp.dkpro.core.api.coref.type.CoreferenceLink"
TEXT = "🙂 Ana met the pro-Ben\ncamp. She left it.\n"
ANN = (
    "T1\tperson 2 5\tAna\n"
    "T2\tMention 10 21;22 26\tthe pro-Ben camp\n"
    "T3\tperson 18 21\tBen\n"
    "T4\tperson 28 31\tShe\n"
    "T5\tMention 37 39\tit\n"
    "*\tCoreference T1 T4\n"
    "*\tCoreference T2 T5\n"
)
ENTITIES = [
    [("Ana", "person"), ("She", "person")],
    [("the pro-Ben\ncamp", None), ("it", None)],
    [("Ben", "person")],
]


def tsv(*lines, header=f"{CHAIN}|referenceRelation|referenceType"):
    """Rows have spaces for tabs."""
    body = (own.replace(" ", "\t") + "\t" if own[:1].isdecimal() else own for own in lines)
    return "\n".join(["#FORMAT=WebAnno TSV 3.3", header, "", "", *body, ""])


TSV = tsv(
    "#Text=🙂 Ana met the pro-Ben",
    "#Text=camp.",
    "1-1 0-2 🙂 _ _",
    "1-2 3-6 Ana *->1-1 person[1]",
    "1-3 7-10 met _ _",
    "1-4 11-14 the coref->2-1 *[2]",
    "1-5 15-22 pro-Ben coref->2-1 *[2]",
    "1-5.1 19-22 Ben *->3-1 person[3]",
    "1-6 23-27 camp coref->2-1 *[2]",
    "1-7 27-28 . _ _",
    "",
    "#Sentence.id=s2",
    "#Text=She left it.",
    "2-1 29-32 She *->1-2 person[1]",
    "2-2 33-37 left _ _",
    "2-3 38-40 it *->2-2 *[2]",
    "2-4 40-41 . _ _",
)


def entities(document):
    return [[(document.text_of(m), m.kind) for m in entity] for entity in document.entities]


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode())
        return tmp_path / name

    return save


@pytest.fixture
def brat(save):
    def read(annotations=ANN, text=TEXT, **options):
        save("a.txt", text)
        return read_corpus(save("a.ann", annotations), **options)[0]

    return read


@pytest.mark.parametrize(
    ("annotations", "text"),
    [
        (ANN, TEXT),
        ("\ufeff" + ANN.replace("\n", "\r\n"), "\ufeff" + TEXT.replace("\n", "\r\n")),
        (ANN.replace("*\tCoreference T1 T4", "R1\tanaphoric Arg1:T4 Arg2:T1\t"), TEXT),
        (ANN, TEXT.replace("🙂 ", "🙂")),  # offsets as Java counts them
    ],
)
def test_brat_is_read_however_it_was_saved(brat, annotations, text, caplog):
    assert entities(brat(annotations, text)) == ENTITIES
    assert not caplog.text


def test_brat_is_written_as_its_manual_has_it(brat, tmp_path):
    write_corpus([brat()], tmp_path / "out", "brat")
    assert (tmp_path / "out/a.ann").read_text() == ANN
    assert (tmp_path / "out/a.txt").read_text() == TEXT
    configuration = (tmp_path / "out/annotation.conf").read_text()
    assert configuration.startswith("[entities]\nMention\nperson\n\n[relations]\nCoreference\t")


def test_relations_of_other_kinds_link_nothing_and_are_counted(brat, caplog):
    more = (
        "R1\tMember_of Arg1:T3 Arg2:T2\nR2\tBridging-anaphor A:T3 B:T1\n#1\tAnnotatorNotes T1\thm"
    )
    assert entities(brat(ANN + more)) == ENTITIES
    assert "'Member_of' relations (1), 'Bridging-anaphor' relations (1), notes (1)" in caplog.text


def test_links_are_transitive_and_an_event_stands_for_its_trigger(brat):
    marks = "T1\tX 0 1\ta\nT2\tX 2 3\tb\nT3\tX 4 5\tc\nE1\tX:T3\n"
    document = brat(marks + "R1\tCoref Arg1:E1 Arg2:T2\n*\tEquiv T2 T1\n", "a b c")
    assert entities(document) == [[("a", "X"), ("b", "X"), ("c", "X")]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("T9\tperson 3 6\tAna", "the mention is 'Ana', but at its offsets the text has 'na '"),
        ("T9\tperson 90 93\tAna", "the mention is 'Ana'"),
        ("T9\tperson 5 6\t ", "a mention holds no word"),
        ("*\tCoreference T1 T8", "this link names T8"),
    ],
)
def test_a_broken_brat_line_is_an_error_unless_lenient(brat, line, message):
    with pytest.raises(InputError, match=f"a.ann:8: {message}"):
        brat(ANN + line)
    assert entities(brat(ANN + line, lenient=True)) == ENTITIES


def test_a_mention_in_a_mails_header_is_kept(brat):
    mail = "From: Ana <a@b.org>\nTo: Ben <b@b.org>\nDate: 3 May 2020\nSubject: Hi\n\nI left.\n"
    assert entities(brat("T1\ttime 44 54\t3 May 2020", mail)) == [[("3 May 2020", "time")]]


def test_brat_keeps_gaps_and_webanno_counts_them(save, tmp_path, caplog):
    corpus = read_corpus(save("rich.conllu", RICH_CONLLU))
    write_corpus(corpus, tmp_path / "a.ann")
    assert "T1\tthing 0 8;14 24\tA letter de el port\n" in (tmp_path / "a.ann").read_text()
    assert read_corpus(tmp_path / "a.ann")[0].mentions[0].gaps == (2,)
    write_corpus(corpus, tmp_path / "a.tsv")
    assert "cannot hold discontinuous mentions: 1" in caplog.text
    assert "cannot hold zero mentions: 1" in caplog.text


@pytest.mark.parametrize("saved", [TSV, "\ufeff" + TSV.replace("\t\n", "\r\n")])
def test_webanno_is_read_with_sub_tokens_and_offsets_in_utf_16(save, saved):
    (document,) = read_corpus(save("a.tsv", saved))
    assert entities(document) == ENTITIES
    assert texts(document)[0] == "🙂 Ana met the pro- Ben camp .".split()
    assert document.text == "🙂 Ana met the pro-Ben\ncamp.\nShe left it."


def test_webanno_is_written_with_its_escapes(save, tmp_path):
    row = {"text": "🙂 a_b\t\\ [x]", "char_clusters": [[[2, 7], [9, 10]], [[2, 5]]]}
    row |= {"sentences": [["🙂", "a_b", "\\", "[", "x", "]"]], "types": ["a|b->c", None]}
    write_corpus(read_corpus(save("a.jsonl", json.dumps(row))), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == tsv(
        r"#Text=🙂 a_b\t\\ [x]",
        "1-1 0-2 🙂 _ _",
        r"1-2 3-6 a\_b *->1-1|*->2-1 a\|b\->c[1]|*[2]",
        r"1-3 7-8 \\ *->1-1 a\|b\->c[1]",
        r"1-4 9-10 \[ _ _",
        r"1-5 10-11 x *->1-2 a\|b\->c[1]",
        r"1-6 11-12 \] _ _",
    )


def test_webanno_spans_are_linked_by_a_coreference_relation(save, caplog):
    header = "#T_SP=a.Pos|\n#T_SP=a.Referent|entity|infstat\n#T_RL=a.Coref|type|BT_a.Referent"
    saved = tsv(
        "#Text=her son he door",
        "1-1 0-3 her * person[1]|person[2] new[1]|giv[2] ana 1-3[0_1]",
        "1-2 4-7 son * person[1] new[1] _ _",
        "1-3 8-10 he * person giv _ _",
        "1-4 11-15 door * object new bridge 1-3",
        header=header,
    )
    found = entities(read_corpus(save("a.tsv", saved))[0])
    assert found == [
        [("her son", "person"), ("he", "person")],
        [("her", "person")],
        [("door", "object")],
    ]
    assert "'bridge' relations (1)" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3-6", "2-5", "8: the token is 'Ana', but at its offsets the text has ' An'"),
        ("*->1-1", "1", "8: '1' is not what the header declares"),
        ("\tperson[3]", "", "12: the header declares 2"),
        ("29-32", "999999999-999999999", "18: one document may have"),
        ("TSV 3.3", "TSV 2", "1: only version 3"),
        ("#Sentence.id=s2", "#FORMAT=WebAnno TSV 3.3", "16: a second document"),
    ],
)
def test_a_fault_in_webanno_is_named_with_its_line(save, old, new, message):
    with pytest.raises(InputError, match=f"a.tsv:{message}"):
        read_corpus(save("a.tsv", TSV.replace(old, new)))


PIECES = [*"Ana she 🙂 𠮷野家 a_b [1] \\n \\ -> * ; | . #Text= é co-\nop".split(" "), "\u2028"]
GAPS = [" ", "  ", "\n", "\r\n", "\n\n", "\t", ". ", "\u00a0"]


@pytest.mark.parametrize("tool", [*TOOLS, None])
@given(data=st.data())
def test_text_name_mentions_and_types_survive_a_round_trip(tool, tmp_path_factory, data):
    pairs = st.tuples(st.sampled_from(PIECES), st.sampled_from(GAPS))
    text = "So " + "".join(map("".join, data.draw(st.lists(pairs, max_size=8))))
    name = data.draw(st.sampled_from(["../a/b.txt", "c:1 ~2F é", ".x", "db~2008", "a\t1\n"]))
    document = take_in(name, text, TextSplitter())
    kinds = st.sampled_from([None, "person", "a b|[1]\\", "*", "Mention", "人_x0041_", "a-1"])
    drawn = data.draw(entities_over(len(document.words), bracketable=False))
    typed = [(entity, data.draw(kinds)) for entity in drawn]
    document = document.with_entities([m._replace(kind=k) for m in own] for own, k in typed)
    out = tmp_path_factory.mktemp("out")
    write_corpus([document], out / "first", tool or "brat")
    (back,) = read_corpus(out / "first")
    if not tool:
        write_corpus([back], out / "a.jsonl")
        row = json.loads((out / "a.jsonl").read_text())
        del row["sentences"], row["clusters"]
        (out / "a.jsonl").write_text(json.dumps(row))
        (back,) = read_corpus(out / "a.jsonl")
    assert (back.name, as_kept(back.text, tool)) == (name, as_kept(text, tool))
    assert entities(replace(back, text=text)) == entities(document)


def as_kept(text, tool):
    """WebAnno does not record which white space lies between sentences."""
    return re.sub(r"\s", " ", text).rstrip() if tool == "webanno" else text


@pytest.mark.parametrize("tool", TOOLS)
def test_predictions_go_to_a_tool_and_come_back(cli, save, tmp_path, tool):
    save("in/a.txt", "I saw Marie. 🙂 I told Marie to go.\r\n")
    save("in/b.md", "# Ana\n\nI met **Ana** and [Ana](http://a.org) left.\n")
    arguments = "resolve", tmp_path / "in", "--model", "rules", "--out"
    cli(*arguments, tmp_path / "out", "--format", tool)
    cli(*arguments, tmp_path / "rows.jsonl")
    cli("convert", tmp_path / "rows.jsonl", tmp_path / "converted", "--format", tool)
    rows = [json.loads(line) for line in (tmp_path / "rows.jsonl").read_text().splitlines()]
    for folder in "out", "converted":
        for row, document in zip(rows, read_corpus(tmp_path / folder), strict=True):
            found = [[list(document.characters(m)) for m in own] for own in document.entities]
            assert document.name == row["doc_key"]
            assert as_kept(document.text, tool) == as_kept(row["text"], tool)
            assert found == row["char_clusters"] != []
    assert cli("score", tmp_path / "out", tmp_path / "rows.jsonl", "--json").json["conll"] == 100
    assert (
        "new or empty folder" in cli(*arguments, tmp_path / "out", "--format", tool, status=1).err
    )
    assert not list(tmp_path.glob("*.partial*"))
    assert len(cli("resolve", tmp_path / "out", "--model", "rules").rows) == 2


def test_one_documents_annotations_go_beside_its_text_and_never_replace_another(cli, save):
    text = save("a.txt", "I saw Marie and Marie saw me.")
    cli("resolve", text, "--model", "rules", "--out", text.with_suffix(".ann"))
    assert "\tMarie\n" in text.with_suffix(".ann").read_text()
    other = "resolve", "--text", "Ana left.", "--model", "rules"
    assert "would be lost" in cli(*other, "--out", text.with_suffix(".ann"), status=1).err
    again = "resolve", text.with_suffix(".ann"), "--model", "rules", "--format", "resolved"
    assert "would be lost" in cli(*again, "--out", text, status=1).err
    assert text.read_text() == "I saw Marie and Marie saw me."
    assert "holds one document" in cli(*other, text, "--format", "webanno", status=1).err
    assert "#Text=Ana left.\n" in cli(*other, "--format", "webanno").out


@pytest.mark.parametrize("name", ["a.ann", "a.tsv"])
@pytest.mark.parametrize("command", ["resolve", "convert"])
def test_a_file_is_replaced_only_while_it_is_as_it_was_written(cli, save, tmp_path, command, name):
    row = {"text": "Ana met Ana.", "char_clusters": [[[0, 3], [8, 11]]]}
    source, out = save("in.jsonl", json.dumps(row)), tmp_path / name
    run = command, source, *(["--model", "rules", "--out"] if command == "resolve" else []), out
    cli(*run)
    cli(*run)
    out.write_text(corrected := out.read_text() + "\n")
    assert "may hold corrections" in cli(*run, status=1).err
    assert out.read_text() == corrected


def test_labels_name_the_entities_where_there_are_no_links(brat):
    text = "Orla fed her goat."
    typed = "T1\tPER 0 4\tOrla\nT2\tPER 9 12\ther\nT3\tANIMAL 9 17\ther goat\n"
    named = "T4\tOrla-0 0 4\tOrla\nT5\tOrla-0 9 12\ther\nT6\tgoat-1 9 17\ther goat\n"
    document = brat(typed + named, text)
    assert entities(document) == [[("Orla", "PER"), ("her", "PER")], [("her goat", "ANIMAL")]]
    with pytest.raises(InputError, match="no link was found"):
        brat(typed + re.sub(r"-\d", "", named), text)


def test_a_mentions_quoted_text_may_run_over_line_ends(brat):
    unbroken = ANN.replace("10 21;22 26\tthe pro-Ben camp", "10 26\tthe pro-Ben\ncamp")
    assert entities(brat(unbroken)) == ENTITIES
    with pytest.raises(InputError, match=r"a.ann:4: not brat"):
        brat(unbroken.replace("camp\n", "camp\nstray\n"))


def test_tokenized_text_keeps_its_lines_and_spaces(cli, save, tmp_path):
    text = "CHAPTER I\nMr. Orr ca n't ! he said . Well-known\n\n> so\n"
    sentences = [line.split() for line in text.splitlines() if line]
    save("a.txt", text)
    path = save("a.ann", "T1\tPER 10 17\tMr. Orr\n")
    cli("convert", path, tmp_path / "a.jsonl", "--tokenized")
    assert json.loads((tmp_path / "a.jsonl").read_text())["sentences"] == sentences
    (row,) = cli("resolve", path.with_suffix(".txt"), "--model", "rules", "--tokenized").rows
    assert row["sentences"] == sentences


@pytest.mark.parametrize(
    ("file", "name"),
    [
        ("db~2008.tsv", "db~2008"),
        ("db~1998.tsv", "db~1998"),
        ("a~2Fb.tsv", "a/b"),
        ("annotation/story.tsv/admin.tsv", "story"),
        ("annotation/story.txt/ana.tsv", "story.txt"),
        ("curation/story.tsv/CURATION_USER.tsv", "story"),
        ("annotation/batch1/story.tsv", "story"),
    ],
)
def test_a_document_is_called_after_its_file_or_its_folder_in_an_export(save, file, name):
    assert [own.name for own in read_corpus(save(file, TSV))] == [name]


def test_an_exports_uncorrected_copy_is_passed_over(save, tmp_path):
    for name in "a.tsv/admin.tsv", "a.tsv/INITIAL_CAS.tsv", "b.tsv/INITIAL_CAS.tsv":
        save(f"annotation/{name}", TSV)
    assert [own.name for own in read_corpus(tmp_path / "annotation")] == ["a", "b"]


def test_no_sentence_of_webanno_ends_in_white_space(cli):
    text = "Ana left. She ran. \t\n\n\nSo.\u00a0\n"
    written = cli("resolve", "--text", text, "--model", "rules", "--format", "webanno").out
    assert re.findall("#Text=(.*)", written) == ["Ana left.", "She ran.", "So."]


def test_one_fault_in_many_files_gets_one_warning(save, tmp_path, caplog):
    for number in range(12):
        save(f"{number:02}.txt", TEXT)
        save(f"{number:02}.ann", f"{ANN}T9\tperson 2 5\tEva{number}\n")
    for reading in read_corpus, lambda p, **o: list(InputReader(**o).read(sorted(p.glob("*.ann")))):
        caplog.clear()
        reading(tmp_path, lenient=True)
        (warning,) = caplog.messages
        assert re.search(r"00.ann:8: .* 12 places: also .*01.ann:8, .*02.ann:8 and others", warning)


def test_a_word_that_an_annotator_cut_does_not_stop_scoring(cli, brat, save, tmp_path):
    write_corpus(
        [replace(brat(ANN.replace("T3\tperson 18 21\tBen\n", "")), name="b")], tmp_path / "b.conll"
    )
    scores = cli("score", save("a.ann", ANN), tmp_path / "b.conll", "--json").json
    assert (scores["mentions"]["recall"], scores["mentions"]["precision"]) == (80, 100)


ROW = {"text": "Ana left. She waved.", "char_clusters": [[[0, 3], [10, 13]]], "types": ["person"]}
TOKENS = {"sentences": [["Ana", "left."], ["She", "waved."]]}


@pytest.mark.parametrize("more", [{}, TOKENS, {"sentences": None, "clusters": None}])
def test_a_row_needs_only_text_and_char_clusters(save, more, caplog):
    (document,) = read_corpus(save("a.jsonl", json.dumps(ROW | more)))
    assert entities(document) == [[("Ana", "person"), ("She", "person")]]
    assert len(document.words) == (4 if more is TOKENS else 6)
    assert not caplog.text


def test_such_a_row_is_raw_text_to_resolve_unless_its_mentions_are_given(cli, save):
    path = save("a.jsonl", json.dumps(ROW | {"char_clusters": [[[4, 8]]], "url": "u"}))
    assert [[4, 8]] not in cli("resolve", path, "--model", "rules").json["char_clusters"]
    (item,) = InputReader(needs_mentions=True).read([path])
    assert (entities(item.content), item.fields["url"]) == ([[("left", "person")]], "u")


def test_offsets_that_miss_the_words_get_a_warning(save, caplog):
    read_corpus(save("a.jsonl", json.dumps(ROW | {"char_clusters": [[[0, 2], [10, 12]]]})))
    assert "a.jsonl:1: the mention 'An' starts or ends inside a word (2 in this row)" in caplog.text


def test_a_span_outside_the_text_is_an_error(save):
    with pytest.raises(InputError, match=r"a.jsonl:1: \[10, 30\] is no span of the text's 20"):
        read_corpus(save("a.jsonl", json.dumps(ROW | {"char_clusters": [[[10, 30]]]})))


@pytest.mark.parametrize("text", ["Ana left. She waved.", "Ana left. She <b>waved.</b>"])
@pytest.mark.parametrize(("second", "agrees"), [([10, 13], True), ([4, 9], False)])
def test_an_edit_to_char_clusters_alone_gets_a_message(save, caplog, text, second, agrees):
    edited = {"text": text, "clusters": [[[0, 0], [2, 2]]], "char_clusters": [[[0, 3], second]]}
    read_corpus(save("a.jsonl", json.dumps(TOKENS | edited)))
    assert ("remove 'clusters'" not in caplog.text) == agrees


def test_the_folder_may_be_the_current_one(cli, tmp_path, monkeypatch):
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    cli("resolve", "--text", "Ana left.", "--model", "rules", "--format", "brat", "--out", ".")
    assert (tmp_path / "here/text.txt").read_text() == "Ana left."
