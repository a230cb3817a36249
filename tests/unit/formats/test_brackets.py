import json

import pytest

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats import read_corpus
from tests.documents import spans, texts
from tests.places import ROOT

STORY = "## one\n[Ana]1 lost [[her]1 keys].\n\n[She]1 left.\n## two\n[It] is \\[sic\\].\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "corpus.txt").write_bytes(content.encode())
        return read_corpus(tmp_path / "corpus.txt", **options)

    return read


@pytest.mark.parametrize("saved", [STORY, "\ufeff" + STORY.replace("\n", "\r\n")])
def test_bracketed_texts_are_a_corpus(read, saved):
    one, two = read(saved)
    assert (one.name, texts(one)) == ("one", ["Ana lost her keys .".split(), ["She", "left", "."]])
    assert spans(one) == [[(0, 0), (2, 2), (5, 5)], [(2, 3)]]
    assert (two.text, two.place().rpartition(":")[2]) == ("It is [sic].", "5")


def test_the_language_comes_from_the_file_then_the_option_then_the_text(read):
    french = "## a\nJean l'aime.\n"
    assert texts(read(french, language="fr")[0]) == [["Jean", "l'", "aime", "."]]
    assert texts(read(french, language="en")[0]) == [["Jean", "l'aime", "."]]
    longer = french + "## b\nElle est partie hier soir avec ses enfants, et il ne le sait pas.\n"
    assert texts(read(longer)[0]) == [["Jean", "l'", "aime", "."]]
    assert texts(read(f"# language = fra\n{french}")[0]) == [["Jean", "l'", "aime", "."]]
    with pytest.raises(InputError, match=r"corpus.txt:1: 'french' is not a language code"):
        read(f"# language = french\n{french}")


def test_chinese_is_cut_into_words(read):
    (story,) = read("# language = zh\n## a\n[老师]1来了。[她]1喜欢[[她]1的学生]。\n")
    assert len(story.sentences) == 2
    assert [[story.text_of(m) for m in entity] for entity in story.entities] == [
        ["老师", "她", "她"],
        ["她的学生"],
    ]


def test_a_word_is_cut_where_a_mention_lies_inside_it(read, caplog):
    (story,) = read("# language = es\n## a\nQuiere dár[se]1[lo]2 a [Ana]1.\n")
    assert [story.text_of(mention) for mention in story.mentions] == ["se", "lo", "Ana"]
    assert [word.text for word in story.words if word.is_cut_off] == ["se", "lo"]
    assert not caplog.text


def test_a_comment_above_columns_does_not_make_them_brackets(read):
    assert spans(read("## by hand\n#begin document (d)\nd 0 0 Ana (1)\n")[0]) == [[(0, 0)]]


def test_commands_take_brackets_as_a_corpus_and_resolve_takes_them_as_text(cli, tmp_path):
    (tmp_path / "a.txt").write_text(STORY)
    cli("convert", tmp_path / "a.txt", tmp_path / "a.jsonl", "--language", "eng")
    assert json.loads((tmp_path / "a.jsonl").read_text().splitlines()[0])["doc_key"] == "one"
    assert cli("score", tmp_path / "a.txt", tmp_path / "a.jsonl", "--json").json["conll"] == 100
    assert cli("resolve", tmp_path / "a.txt", "--model", "rules").json["text"] == STORY


def test_the_written_corpus_is_read():
    assert len(read_corpus(ROOT / "corpus/english/second")) == 60
