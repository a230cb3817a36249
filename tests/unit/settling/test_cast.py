import pytest

from fairseq_coref import InputError, Resolver
from fairseq_coref.resolving.results import Document
from fairseq_coref.settling.cast import cast_of
from fairseq_coref.settling.cast_index import cast_in
from tests.unit.settling.predictions import predicted, settled

CAST = (("Ana Ruiz", "Nan"), ("Henry Dunn, Jr.",))


@pytest.mark.parametrize(
    "content",
    [
        '\ufeff# the family\r\nAna Ruiz, Nan,\r\n\r\n"Henry Dunn, Jr."\r\n',
        "name\taliases\nAna Ruiz\tNan\nHenry Dunn, Jr.\t\n",
        "name\taliases\tmentions\tquotations\tdocument\n"
        "Ana Ruiz\tNan\t9\t1\ta.txt\nI\t\t9\t1\ta.txt\n"
        "Nan\tNan\t2\t0\ta.txt\nHenry Dunn, Jr.\t\t9\t1\ta.txt\nAna Ruiz\t\t2\t0\tb.txt\n",
        'Name,Aliases,Mentions\r\nAna Ruiz,"Nan; Boss",9\r\n"Henry Dunn, Jr.",Boss,9\r\n',
        'name;aliases\nAna Ruiz;Nan\nHenry Dunn, Jr.\nNan;"Nan; Ana Ruiz"\n',
        '{"Ana Ruiz": "Nan", "Henry Dunn, Jr.": []}',
        '[["Ana Ruiz", "Nan"], "Henry Dunn, Jr."]',
    ],
)
def test_a_cast_is_read_as_it_is_saved(tmp_path, content):
    (tmp_path / "cast").write_bytes(content.encode())
    assert cast_of(tmp_path / "cast") == CAST


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ana, Nan\nEva, nan\n", r"cast:2: 'nan' is also at .*cast:1"),
        ("\n", "names no one"),
        ('{"Ana": [1]}', "expected names"),
        ('{\n"Ana"', "cast:2: not valid JSON"),
    ],
)
def test_a_faulty_cast_is_refused(tmp_path, content, message):
    (tmp_path / "cast").write_text(content)
    with pytest.raises(InputError, match=message):
        cast_of(tmp_path / "cast")


@pytest.mark.parametrize("options", [{}, {"has_doubts": False}, {"language": "nl"}])
def test_the_result_obeys_the_cast(options):
    cast = cast_of({"Charlotte Lucas": ["Mrs. Collins"], "Lucas": []})
    marked = "[Charlotte Lucas]1 sat. [Lucas]1 ran. [Mrs. Collins]2 rose. [She]2 saw Lucas."
    assert settled(marked, cast=cast, **options) == [
        ["Charlotte Lucas", "Mrs. Collins", "She"],
        ["Lucas", "Lucas"],
    ]


def test_a_document_is_compared_only_with_the_characters_that_it_may_name():
    named = (("Elizabeth Orr",), ("Tom McDonald",), ("the old man",), ("De Witt",))
    document = predicted("[Lizzy] met [Mr. McDonald], [the old man] and [DeWitt].")
    assert cast_in(document, (("Ana Ruiz", "Nan"), *named, ("the old dog",))) == named


def test_the_table_of_characters_is_obeyed_once_it_is_edited(cli, tmp_path):
    text, table = tmp_path / "a.txt", tmp_path / "cast.tsv"
    text.write_text("We met Mrs. Renée Orr. We like Mrs. Renée Orr, and Pip, and Nan.", "cp1252")
    run = "resolve", text, "--model", "rules", "--encoding", "cp1252"
    cli(*run, "--format", "characters", "--out", table)
    table.write_text(table.read_text().replace("Orr\t", "Orr\tPip; Nan; ", 1))
    (row,) = cli(*run, "--characters", table).rows
    assert (row["names"][-1], row["aliases"][-1]) == (
        "Mrs. Renée Orr",
        ["Mrs. Renée Orr", "Pip", "Nan"],
    )
    table.write_text("Renée", "cp1252")
    assert "Save it as UTF-8" in cli(*run, "--characters", table, status=1).err


def test_an_alias_inside_another_name_is_not_the_characters():
    marked = "[Darcy]1 met [Miss Darcy]2 at [Darcy House]3."
    assert settled(marked, cast=(("Darcy",),)) == [["Darcy"], ["Miss Darcy"], ["Darcy House"]]


def test_a_verb_that_is_spelled_like_a_name_is_not_the_character():
    assert settled("Will you come? I asked Will.", cast=(("Will",),)) == [["Will"]]


def test_an_entity_has_the_casts_name_though_the_text_lacks_it():
    resolver = Resolver.load("rules", characters={"Philip Pirrip": ["Pip", "Handel"]})
    (entity,) = resolver("We met Pip. We like Handel.").entities
    assert (entity.name, entity.aliases) == ("Philip Pirrip", ("Pip", "Handel"))


def test_people_are_told_by_titles_and_pronouns_where_there_are_no_types():
    raw = predicted("[Dr. Orr] met [Ana]1 in [York]2. [She]1 likes [it]2.")
    assert [own.name for own in Document(raw, "en").people] == ["Ana", "Dr. Orr"]
