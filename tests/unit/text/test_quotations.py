import pytest

from fairseq_coref.text.cues import read_cues
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.quotations import find_quotations
from fairseq_coref.text.raw import TextSplitter
from tests.documents import document

SPLITTER = TextSplitter()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Go," he said, "now."', ['"Go,"', '"now."']),
        ("“Say ‘no’,” he said.", ["“Say ‘no’,”"]),
        ("'I won't take the boys' ball,' he said.", ["'I won't take the boys' ball,'"]),
        ("‘Get ’em,’ he said. The girls’ dog ran.", ["‘Get ’em,’"]),
        ("Get 'em in the '90s, the boys' way.", []),
        (
            "« Viens », dit-il. »Komm«, sagte er. „Nein“, sagte sie.",
            ["« Viens »", "»Komm«", "„Nein“"],
        ),
        ('A 6" nail. "It is a 2" gap," he said.', ['"It is a 2" gap,"']),
        ('He said: "One.\n\n"Two," and left.', ['"One.\n\n"Two,"']),
        ('"Never closed.\n\nHe left. "Yes."', ['"Never closed.', '"Yes."']),
        ('He said--"Go"--and left.', ['"Go"']),
    ],
)
def test_quotations_are_found(text, expected):
    found = take_in("text", text, SPLITTER)
    assert [
        text[found.offsets[q.start][0] : found.offsets[q.end][1]] for q in find_quotations(found)
    ] == expected


def test_quotations_of_a_corpus_need_no_spaces():
    corpus = document('" Go , " he said , " now . / Run . " / He ran .', "")
    assert [own[:2] for own in find_quotations(corpus)] == [(0, 3), (7, 12)]


def test_single_marks_of_a_corpus_hold_across_a_sentence_break():
    corpus = document("He cried , ' Joseph ! / ' Joseph came . / ' Yes , ' he said .", "")
    assert [own[:2] for own in find_quotations(corpus)] == [(3, 6), (10, 13)]


def test_an_inch_mark_starts_no_speech():
    assert not any(
        cue.is_quoted for cue in read_cues(take_in("text", 'A 6" nail. Hit it.', SPLITTER))
    )
