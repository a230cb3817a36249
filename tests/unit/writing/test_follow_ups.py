import pytest

from fairseq_coref import InputError
from fairseq_coref.resolving.follow_ups import standalone
from fairseq_coref.text.chats import chat_end
from tests.unit.writing.marked import marked


def chat(*turns):
    return [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(turns)]


@pytest.mark.parametrize(
    ("last", "expected"),
    [
        ("Where was {1 she} born?", "Where was Ebba Strand born?"),
        (
            "Did {1 she} sell {2 it} before {1 she} died?",
            "Did Ebba Strand sell Acme before she died?",
        ),
        ("Was {1 Strand} rich?", "Was Ebba Strand rich?"),
        ("Is {2 the company} old?", "Is Acme old?"),
        ("Who is {3 Ivo}, and is {3 he} rich?", "Who is Ivo, and is he rich?"),
        ("Is it raining?", "Is it raining?"),
        ("", ""),
    ],
)
def test_only_what_an_earlier_turn_names_is_named_and_once(last, expected):
    document = marked(f"{{1 Ebba Strand}} founded {{2 Acme}}.\n\n{last}", confidence=0.3)
    assert standalone(document._document, document.text.split("\n")[-1], "en") == expected


def test_what_is_read_does_not_grow_with_the_chat_or_its_answers():
    long = "It is a long answer. " * 5000
    read = [chat_end("chat", chat(*["Why?", long] * n, "And then?")) for n in (10, 1000)]
    assert read[0] == read[1]
    assert len(read[0].transcript.text) < 3000
    assert read[0].transcript.text.endswith("answer. \nUser: And then?")


def test_instructions_tools_and_emphasis_are_not_read():
    unheard = [{"role": role, "content": "Ivo"} for role in ("system", "tool")]
    read = chat_end("chat", [*unheard, *chat("Who?", "**Ana** did.", "Is **she** in?")])
    assert read.transcript.text == "User: Who?\nAssistant: Ana did.\nUser: Is **she** in?"


@pytest.mark.parametrize("messages", [[], "Where?", ["Where?"], None, [{"role": "user"}]])
def test_what_is_no_chat_is_refused(messages):
    with pytest.raises(InputError):
        chat_end("chat", messages)
