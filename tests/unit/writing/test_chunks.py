import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_coref import InputError
from fairseq_coref.writing.chunks.fields import ChunkFields
from tests.unit.writing.marked import marked

NEWS = (
    "{1 Helena Voss} led {2 Dunmere Port} for years.\n\n"
    "{1 She} retired in May. {1 She} left {2 it} rich.\n\n"
    "{2 The port} thanked {1 Voss} for {1 her} work."
)


def texts(document, *arguments, **options):
    return [chunk.text for chunk in document.chunks(*arguments, **{"names": "inside"} | options)]


def test_by_default_names_come_before_the_unchanged_passage():
    assert [chunk.text for chunk in marked(NEWS).chunks(8)[1:]] == [
        "[Helena Voss; Dunmere Port]\n\nShe retired in May. She left it rich.",
        "[Dunmere Port; Helena Voss]\n\nThe port thanked Voss for her work.",
    ]


def test_a_heading_has_phrases_that_recur_and_no_pronoun():
    source = "{1 Ola} ruled. {1 The king} ate. {1 The king} slept.\n\n"
    source += "{1 He} saw {2 them} and {2 they} ran."
    assert marked(source).chunks(8)[1].text == "[Ola; The king]\n\nHe saw them and they ran."


def test_a_chunk_that_lacks_no_name_has_no_heading():
    assert [chunk.text for chunk in marked(NEWS).chunks()] == [marked(NEWS).text]


def test_an_option_of_resolved_text_puts_names_inside_too():
    assert marked(NEWS).chunks(8, annotate=True)[2].text == (
        "[Dunmere Port; Helena Voss]\n\nThe port thanked Voss for her [Helena Voss] work."
    )


def test_only_the_first_pronoun_of_an_entity_named_elsewhere_is_replaced():
    assert texts(marked(NEWS), 8) == [
        "Helena Voss led Dunmere Port for years.",
        "Helena Voss retired in May. She left Dunmere Port rich.",
        "The port thanked Voss for Helena Voss's work.",
    ]


def test_i_stays_unless_first_person_is_asked_for():
    document = marked("{1 Nora Quill} wrote this.\n\n{1 I} have been in Leeds.")
    assert texts(document, 5)[1].endswith("I have been in Leeds.")
    assert texts(document, 5, first_person=True)[1] == "Nora Quill has been in Leeds."


def test_a_chunk_has_the_pages_that_it_overlaps():
    pages = [{"span": [10 * n, 10 * n + 10], "page": n + 1} for n in range(4)]
    fields = ChunkFields({"pages": pages, "cues": "none"})
    assert fields.of(10, 21) == {"pages": pages[1:3], "page": 2, "cues": "none"}


def test_many_short_fields_are_bounded_too():
    fields = ChunkFields({"id": 7} | {f"f{n}": "x" * 500 for n in range(100)})
    assert fields.of(0, 1).keys() == {"id", "f0", "f1", "f2"}


def test_a_chunk_that_holds_the_name_is_unchanged():
    document = marked(NEWS)
    assert texts(document) == [document.text]


def test_a_long_paragraph_is_cut_between_sentences_and_a_long_sentence_never():
    assert texts(marked("We all ran. It was far too wet there. Yes.\n\nWe sat."), 4) == [
        "We all ran.",
        "It was far too wet there.",
        "Yes.\n\nWe sat.",
    ]


def test_ids_hold_across_chunks_and_spans_are_the_source_s():
    document = marked(NEWS)
    _, second, third = document.chunks(8)
    assert document.text[second.start_char : second.end_char].startswith("She retired")
    assert [(own.id, own.name) for own in third.entities] == [
        (1, "Dunmere Port"),
        (0, "Helena Voss"),
    ]


def test_a_user_s_own_spans_may_overlap_and_may_cut_a_word():
    document = marked("I rang {1 Acme}. {1 They} want it. {1 They} pay.")
    expected = ["Acme wants it.", "want it. Acme pays.", "They wa", ""]
    assert texts(document, spans=[(13, 26), (18, 36), (13, 20), (5, 5)]) == expected


@pytest.mark.parametrize(
    "options", [{"spans": [(5, 999)]}, {"spans": ["ab"]}, {"max_words": 0}, {"names": "top"}]
)
def test_bad_arguments_are_refused(options):
    with pytest.raises(InputError):
        marked(NEWS).chunks(**options)


def test_markdown_keeps_its_code_and_a_heading_goes_with_its_section():
    source = (
        "{1 Quill} is fast.\n\n## Use\n\n{1 It} runs jobs.\n\n```\nnext(it)\n```\n\nIt ends here."
    )
    expected = [
        "Quill is fast.",
        "## Use\n\nQuill runs jobs.",
        "```\nnext(it)\n```",
        "It ends here.",
    ]
    assert texts(marked(source, markup="markdown"), 5) == expected


def test_a_table_is_cut_between_rows():
    source = "| a | b |\n|---|---|\n| one | two |\n| six | ten |"
    assert texts(marked(source, markup="markdown"), 9)[1:] == ["| one | two |", "| six | ten |"]


def test_html_gives_its_text():
    source = "<script>it</script><p><a>{1 R&amp;D</a> Ltd} grew.</p><p><b>{1 It}</b> won.</p>"
    assert texts(marked(source, markup="html"), 3) == ["R&D Ltd grew.", "R&D Ltd won."]


def test_other_languages_are_annotated():
    document = marked("{1 Ana} kam. {1 Sie} ging.", language="de")
    assert texts(document, 2) == ["Ana kam.", "Sie [Ana] ging."]


@given(
    st.lists(st.sampled_from(["Ana", "ran.", "so", "\n\n", "\n", '"', "#", "`x`", "\x1b", "- "])),
    st.integers(1, 6),
    st.sampled_from([None, "markdown"]),
)
def test_chunks_hold_all_the_text_once(words, size, markup):
    document = marked(" ".join(words), markup=markup)
    assert "".join("".join(texts(document, size)).split()) == "".join(document.text.split())
