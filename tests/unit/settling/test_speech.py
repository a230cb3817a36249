import pytest

from fairseq_coref.core.document import Mention
from fairseq_coref.resolving.results import Document
from fairseq_coref.settling.settling import settle
from tests.unit.settling.predictions import predicted, settled, texts


def speakers(marked, has_doubts=True):
    document = Document(settle(predicted(marked, has_doubts)).without_singletons(), "en")
    return [own.speaker and own.speaker.name for own in document.quotations]


@pytest.mark.parametrize(
    "marked",
    [
        '[Ivo] waited. "Come in," said [Orla].',
        "[Ivo] waited. ‘Come in,’ [Orla] wheezed.",
        "[Ivo] waited. [Orla] said, «Come in.»",
        '[Orla]1 saw [Ivo]. "Come in," [she]1 said.',
        '[Ivo] waited. "Come in," said Orla.',
        '[Ivo] waited. [Orla] said: "Come in.\n\n"Sit down."',
    ],
)
def test_a_tag_names_the_speaker(marked):
    assert speakers(marked) == ["Orla"]


def test_speakers_take_turns():
    marked = (
        '"Is it far?" asked [Orla].\n\n"A mile," said [Ivo].\n\n"Uphill?"\n\n"All the way."\n\n'
        '"Then we ride."'
    )
    assert speakers(marked) == ["Orla", "Ivo", "Orla", "Ivo", "Orla"]


def test_titles_and_scare_quotes_have_no_speaker():
    marked = '[Orla]1 read "Bleak House" twice. [She]1 hates the "experts" here.'
    assert speakers(marked) == [None, None]


def test_the_one_called_is_not_taken_for_the_speaker():
    assert speakers('"Come here, [Ivo]!"') == [None]


def test_i_is_the_speaker_and_you_the_one_addressed():
    marked = (
        '"[I]1 owe [you]1 a drink," [Henrik]2 told [Marta]3.\n\n"[I]1 trust [you]1," said [Marta]3.'
    )
    assert settled(marked) == [["I", "Henrik", "you"], ["you", "Marta", "I", "Marta"]]


def test_a_quotation_inside_a_quotation_has_its_own_i():
    marked = "\"[Ivo]1 told [me]2, '[I]1 am ill,' and left,\" said [Orla]3."
    assert settled(marked) == [["Ivo", "I"], ["me", "Orla"]]


def test_a_narrator_is_an_entity():
    marked = '[I]1 knocked. "[I]1 am out," said [Ivo]2. [I]2 knocked again. "Open up," [I]2 said.'
    document = settle(predicted(marked))
    assert texts(document) == [["I", "I", "I"], ["I", "Ivo"]]
    assert [own.speaker for own in document.quotations] == [e[0] for e in document.entities[::-1]]


def test_a_model_without_doubts_gets_speakers_and_keeps_its_entities():
    marked = '"[I]1 am late," said [Orla]2.'
    assert speakers(marked, has_doubts=False) == ["Orla"]
    assert settled(marked, has_doubts=False) == [["I"], ["Orla"]]


@pytest.mark.parametrize("has_doubts", [True, False])
def test_known_speakers_hold_by_rule(has_doubts):
    marked = "[Peter]1: [I]1 can drive [you]1.\nLaura: [I]1 prefer [your]1 train."
    assert settled(marked, has_doubts) == [["Peter", "I", "your"], ["you", "Laura", "I"]]


def test_among_three_you_is_the_one_called_or_else_the_last_to_speak():
    marked = (
        "ANA: [I]1 am done.\nBEN: [You]1 are quick. [Carla]1, are [you]1 done?\nCARLA: [I]1 am."
    )
    assert settled(marked) == [["ANA", "I", "You"], ["BEN"], ["Carla", "you", "CARLA", "I"]]
    names = [own.name for own in Document(settle(predicted(marked)), "en").entities]
    assert names == ["Ana", "Ben", "Carla"]


def test_given_mentions_get_no_others():
    marked = "Peter: [I]1 can drive.\nLaura: [I]1 prefer the train."
    assert settled(marked, given_mentions=True) == [["I"], ["I"]]


def quoted(marked):
    document = settle(predicted(marked))
    return [document.text_of(Mention(own.start, own.end)) for own in document.quotations]


def hearers(marked):
    document = settle(predicted(marked))
    return [own.hearer and document.text_of(own.hearer) for own in document.quotations]


@pytest.mark.parametrize(
    ("marked", "speaker"),
    [
        ('[Ivo] waited. "Next stop," said [the conductor].', "the conductor"),
        ('[Ivo] waited. "Next stop," said the conductor.', "the conductor"),
        ('[Ivo] waited. The ministry said, "We will appeal."', "The ministry"),
        ('[Ivo] waited. "Come in," said Orla, as [Ben] laughed, "and sit."', "Orla"),
        ('[Orla] said, "Come in," and [Ivo] said nothing.', "Orla"),
        ('[Ivo] listened. [Some Italian songs] say, "Love is blind."', None),
        ('[Ivo] stopped. "Keep out," the sign said.', None),
        ('[Orla]1 rose. "I hope it is near"--[she]1 was tired--"and dry."', "Orla"),
    ],
)
def test_only_people_and_bodies_speak(marked, speaker):
    assert set(speakers(marked)) == {speaker}


def test_the_hearer_is_who_is_called_or_answered():
    marked = '"Is it far, [Ivo]1?" asked [Orla].\n\n"A mile," said [Ivo]1.'
    assert hearers(marked) == ["Ivo", "Orla"]
    assert hearers('"It is late," said [Orla].') == [None]


def test_a_narrator_takes_the_name_that_only_others_use():
    exchange = '"Come, [Wick]1," said [Orla]2.\n\n"Not yet," [I]3 said.\n\n'
    entities = settled(f"[I]3 sat by [Orla]2.\n\n{exchange * 4}")
    assert [set(own) for own in entities] == [{"I", "Wick"}, {"Orla"}]


@pytest.mark.parametrize("dash", ["—", "— ", "―", "--"])
def test_speech_set_off_by_a_dash_is_found_without_its_tag(dash):
    marked = (
        f"{dash}I never touched it, said [Fintan].\n\n"
        f"{dash}Then who did? [Nora] asked. She looked at the jar. Tell me."
    )
    assert quoted(marked) == [f"{dash}I never touched it,", f"{dash}Then who did?", "Tell me."]
    assert speakers(marked) == ["Fintan", "Nora", "Nora"]


def test_speech_goes_on_after_a_tag_between_dashes():
    marked = "— Where is it? —asked the old man—. I need it.\n— Here."
    assert quoted(marked) == ["— Where is it?", "I need it.", "— Here."]


@pytest.mark.parametrize(
    "text",
    [
        "Bring:\n\n— Two eggs.\n— A cup of flour, sifted.",
        "- I never touched it, said Fintan.\n- Did you?",
        "Be brief.\n\n— Ana Ruiz",
    ],
)
def test_a_list_or_a_credit_is_no_speech(text):
    assert quoted(text) == []


@pytest.mark.parametrize("sender", ["Quill, Nora", '"Quill, Nora" <nq@example.org>'])
def test_a_sender_is_named_with_the_given_name_first(sender):
    marked = f"From: {sender}\nSubject: Keys\n\n[I]1 lost [my]1 keys."
    assert [own.name for own in Document(settle(predicted(marked)), "en").entities] == [
        "Nora Quill"
    ]


def test_a_recipient_with_the_surname_first_is_one_person():
    marked = "From: Nora\nTo: [Oakes], [Ben]1\nSubject: Rota\n\n[Ben]1,\nCan [you] file it?"
    assert {"Oakes, Ben", "Ben", "you"} in map(set, settled(marked))
