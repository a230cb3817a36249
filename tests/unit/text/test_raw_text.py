import textwrap
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_coref.core.errors import InputError
from fairseq_coref.text.cues import normalize
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.language import language_code
from fairseq_coref.text.moses import OffsetTokenizer
from fairseq_coref.text.raw import TextSplitter

SPLITTER = TextSplitter()
TRICKY = st.lists(
    st.sampled_from(
        [
            *"an.'t-\"& \n\r\t",
            "n't",
            "...",
            "DOTMULTI",
            "\u0301",
            "\u00ad",
            "\u200b",
            "\x97",
            "👩‍🔬",
        ]
    )
    | st.characters(codec="utf-8")
).map("".join)


def split(text):
    return " / ".join(" ".join(token.text for token in s) for s in SPLITTER.split(text))


@given(TRICKY)
def test_moses_tokens_hold_every_character_at_its_offset(text):
    tokens = OffsetTokenizer().tokenize(text)
    assert all(text[token.start_char : token.end_char] == token.text for token in tokens)
    assert "".join(token.text for token in tokens) == "".join(text.split())


def test_basque_abbreviations_keep_their_full_stop():
    tokens = OffsetTokenizer("eu").tokenize("Hiriak, adib. Bilbo, etab. Gero joan da.")
    assert " ".join(t.text for t in tokens) == "Hiriak , adib. Bilbo , etab. Gero joan da ."


@given(TRICKY)
def test_sentences_hold_every_visible_character_in_order(text):
    def visible(characters):
        return [c for c in characters if not c.isspace() and unicodedata.category(c)[0] != "C"]

    tokens = [token for sentence in SPLITTER.split(text) for token in sentence]
    assert all(text[t.start_char : t.end_char] == t.text != "" for t in tokens)
    assert visible("".join(token.text for token in tokens)) == visible(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello", "Hello"),
        (" \n ", ""),
        ("Ana  left.\tShe   waved.", "Ana left . / She waved ."),
        ("🙂👩‍🔬 Ana left.", "🙂 👩‍🔬 Ana left ."),
        ('He (1842--1916) was "R&D\'s" head.', 'He ( 1842 -- 1916 ) was " R & D \'s " head .'),
        ("Ana\u00a0Ruiz left.\u2028She waved.", "Ana Ruiz left . / She waved ."),
        ("\ufeffMa\u00adrie\u200bleft\x97now.", "Ma\u00adrie left now ."),
        ("O’Connor's off at five o'clock, ma'am.", "O’Connor 's off at five o'clock , ma'am ."),
        ("Dr. Ruiz didn’t. So did I. He can't.", "Dr. Ruiz did n’t . / So did I . / He ca n't ."),
        ("'She left,' he said.", "' She left , ' he said ."),
        (
            '"Go. Now!" she cried. "Why?" Ana asked.',
            '" Go . / Now ! " she cried . / " Why ? " Ana asked .',
        ),
        ('"No." "Yes." He left.', '" No . " / " Yes . " / He left .'),
        ('A 6" nail. He hit it.', 'A 6 " nail . / He hit it .'),
        ("Ana left.She met Mrs.Orr.", "Ana left . / She met Mrs. Orr ."),
        (
            "See <a.b@c.example>, https://d.example/it?x=1.",
            "See < a.b@c.example > , https://d.example/it?x=1 .",
        ),
        ("Buy:\n- eggs\n- milk", "Buy : / - eggs / - milk"),
        ("Ana😀 left", "Ana 😀 left"),
        ("A title\r\n\r\nAna\r\nleft.", "A title / Ana left ."),
    ],
)
def test_text_splits_into_the_words_that_a_reader_sees(text, expected):
    assert split(text) == expected


def test_typography_and_wrapping_move_no_boundary():
    plain = (
        "José said, \"I don't know.\" Then Mr. Reed's sister, who had waited all day, left. " * 3
    )
    curly = plain.replace(' "', " “").replace('"', "”").replace("'", "’")
    wrapped = textwrap.fill(plain, 30)
    for variant in (
        curly,
        wrapped,
        wrapped.replace("\n", "\r\n"),
        unicodedata.normalize("NFD", plain),
    ):
        assert normalize(split(variant)) == split(plain)


def test_given_tokens_are_grouped_but_never_changed():
    tokens = ["New York", "slept", ".", "It", "woke", "", "."]
    assert SPLITTER.group(tokens) == [tokens[:3], tokens[3:]]


def test_a_text_with_no_punctuation_is_cut_where_clauses_start():
    sentences = SPLITTER.split("ana met jon at the fair and she gave him a lamp " * 100)
    assert all(20 < len(sentence) <= 75 for sentence in sentences)
    assert {sentence[0].text for sentence in sentences[1:]} == {"and"}


def test_a_long_paragraph_has_the_sentences_of_a_short_one():
    assert split("Dr. Ruiz left at noon. " * 600) == " / ".join(["Dr. Ruiz left at noon ."] * 600)


def test_a_word_that_a_line_broke_is_one_word():
    document = take_in("text", "An ot-\nher well-\nknown, well-known Jean-\r\nLuc", SPLITTER)
    assert " ".join(w.text for w in document.words) == "An other well-known , well-known Jean-Luc"
    assert document.offsets[1] == (3, 10)


@pytest.mark.parametrize("four_words", ["a b c. ", "a,b,", "北京" * 4, "it's?!"])
def test_a_text_of_too_many_words_is_refused_before_it_is_split(four_words):
    with pytest.raises(InputError, match="1,000,004 words"):
        take_in("text", four_words * 250_001, splitter=None)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("zh", "我喜欢北京。他不喜欢。", "我 喜欢 北京 。 / 他 不 喜欢 。"),
        ("zh", "我去北京。", "我 去 北京 。"),
        ("jpn", "彼は東京に住む。「いい」", "彼 は 東京 に 住む 。 / 「 いい 」"),
        ("th", "ฉันกินข้าว", "ฉัน กิน ข้าว"),
        ("ko", "그는 서울에 산다.", "그는 서울에 산다 ."),
        ("fr", "Donne-le-moi, cria-t-elle.", "Donne - le - moi , cria - t - elle ."),
        ("fr", "Un rendez-vous à Aix-les-Bains ?", "Un rendez-vous à Aix-les-Bains ?"),
        ("nl", "'t Is z'n hond, 'Bo'.", "'t Is z'n hond , ' Bo ' ."),
        ("uk", "Мар'яна спить.", "Мар'яна спить ."),
        ("hu", "Ez 2019. május volt. Jó.", "Ez 2019. május volt . / Jó ."),
        ("hu", "Ez a XX. század. Jó.", "Ez a XX. század . / Jó ."),
        ("zh", "她来了。我们把他用的给他人。", "她 来 了 。 / 我们 把 他 用 的 给 他人 。"),
        ("ja", "他社は我慢", "他社 は 我慢"),
        ("fr", "L'ami d'Ana.", "L' ami d' Ana ."),
    ],
)
def test_other_languages(language, text, expected):
    sentences = TextSplitter(language).split(text)
    assert " / ".join(" ".join(token.text for token in own) for own in sentences) == expected


def test_ms_ends_no_sentence():
    sentences = TextSplitter("en").split("We thanked Ms. Voss. It took 5 ms. Then it ran.")
    assert [sentence[0].text for sentence in sentences] == ["We", "It", "Then"]


@pytest.mark.parametrize(
    "sentence",
    [
        "They signed the Canada-U.S. border agreement.",
        "The U.K./U.S. Trade Forum met.",
        "We asked ex-Gov. Orr.",
        "It has Wi-Fi.",
    ],
)
def test_an_abbreviation_after_a_hyphen_ends_no_sentence(sentence):
    assert len(TextSplitter("en").split(f"{sentence} Then it rained.")) == 2


def test_language_codes():
    assert list(map(language_code, ["EN-us", "eus", "ger", "yue"])) == ["en", "eu", "de", "yue"]
    with pytest.raises(InputError, match="not a language code"):
        language_code("zz")
