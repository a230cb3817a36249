"""Markup, mail and transcripts, as the words that a model reads."""

from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_coref.core.document import Mention
from fairseq_coref.core.errors import InputError
from fairseq_coref.text.given import Written, transcript
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import TextSplitter
from fairseq_coref.text.verbatim import without_verbatim

SPLITTER = TextSplitter()
MAIL = """From: "Orr, Ida" <ida@a.example>
To: Jon Reed <jon@b.example>
Message-ID: <it@a.example>
Subject: Pumps

I paid.

On Tue, Mar 4, 2025 at 10:02 AM Jon Reed <
jon@b.example> wrote:

> Kestrel
> Freight has them.
>
> On 3 Mar, Eva Lind wrote:
>> Where is it?
> I asked.

Thanks.
-----Original Message-----
From: Bo Ek [mailto:bo@c.example]
Sent: Monday
Subject: Hi

Me too.
"""


def read(text, markup=None):
    return take_in("text", Written(text, markup), SPLITTER)


def shown(document):
    return " / ".join(" ".join(word.text for word in own) for own in document.sentences)


def said(document):
    turns = groupby(document.words, lambda word: word.speaker)
    return [(speaker, " ".join(word.text for word in words)) for speaker, words in turns]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("\ufeff# Ana\nShe *left*", "Ana / She left"),
        ("---\ntitle: it\n---\nAna\n\n---\nShe left\n\n---\n", "Ana / She left"),
        ("Call `next(it)`. It ends.", "Call `next(it)` . / It ends ."),
        ("Use `a. B c` or <kbd>it</kbd> now.", "Use `a. B c` or `it` now ."),
        ("A\n\n```py\nit = 1\n```\n\n    it\n\nB", "A / B"),
        ("A\r\r```\rit\r```\r\r# B", "A / B"),
        ("|Ana|Jon|\n|-|-|\n|she|he|", "Ana / Jon / she / he"),
        ("- [x] eggs\n  - milk\n- tea", "eggs / milk / tea"),
        ("> Ana\n> Ruiz left", "Ana Ruiz left"),
        ("See [her page](/it/he 'it') ![it](it.png) now[^1]\n\n[^1]: A", "See her page now / A"),
        ("See [its page].\n\n[its page]: /a", "See `its page` ."),
        ("Zoë &amp; Jo\\* <!-- it --> <b>left</b>", "Zoë & Jo * left"),
        ("<div>\nAna <code>it</code>\n</div>\n\nJon", "Ana `it` / Jon"),
    ],
)
def test_markdown_gives_its_prose(source, expected):
    assert shown(read(source, "markdown")) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<h1>Ana</h1><p>She<ul><li>left<li>now</ul><td>a<td>b", "Ana / She / left / now / a / b"),
        ("<script>if (it<2) {}</script><style>it{}</style><pre>it</pre><!-- it -->A", "A"),
        ("<nav><a>IT</a><main><a title='it > he'>Ana</a>\n\nRuiz<br>left", "Ana Ruiz left"),
        ("He&rsquo;d see Zo&#235; &amp; AT&T, 1 < 2", "He ’d see Zoë & AT & T , 1 < 2"),
        ("Call <code>next(<b>it</b>) &lt; 2</code> now.", "Call `next(it) < 2` now ."),
        ("<p>A <code>it<p>B <![if x]><![x y]>C", "A `it` / B C"),
    ],
)
def test_html_gives_its_prose(source, expected):
    assert shown(read(source, "html")) == expected


@pytest.mark.parametrize("markup", ["markdown", "html"])
def test_text_and_offsets_are_those_of_the_source(markup):
    source = "🙂 <b>Zo&euml;</b>\r\nhid <i>her</i>&nbsp;<code>x</code>"
    document = read(source, markup)
    assert (document.text, document.markup) == (source, markup)
    spans = [source[start:end] for start, end in document.offsets]
    assert spans == ["🙂", "Zo&euml;", "hid", "her", "<code>x</code>"]
    assert [word.space_after for word in read("<b>Ana</b>'s cat", markup).words][:2] == [
        False,
        True,
    ]


PIECES = [
    *"*_`<>[]()!#-|&;\\:\n\r\t é🙂",
    *"Ana |it |<p>|</p>|<code>|</code>|<pre>|<!--|-->|&amp;|\n\n|```|<br>|\n> | wrote:\n".split(
        "|"
    ),
    "\nFrom: A <a@b.c>\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
@pytest.mark.parametrize("markup", ["markdown", "html", None])
def test_words_lie_in_order_in_any_source(markup, source):
    document = read(source, markup)
    edges = [edge for span in document.offsets for edge in span]
    assert edges == sorted(edges) and all(0 <= edge <= len(source) for edge in edges)
    for word, (start, end) in zip(document.words, document.offsets, strict=True):
        assert word.text not in ("Ana", "it") or source[start:end] == word.text


@pytest.mark.parametrize(
    "address",
    [
        "https://a.example/it?he=1",
        "ftp://a/it",
        "a.example/it",
        "it@a.example",
        "/usr/it",
        "C:\\it",
    ],
)
def test_an_address_is_one_word_and_no_mention(address):
    document = read(f"Ana saw ({address}). It is hers.")
    assert shown(document) == f"Ana saw ( {address} ) . / It is hers ."
    linked = document.with_entities([[Mention(2, 4), Mention(6, 6)], [Mention(3, 3)]])
    assert without_verbatim(linked).entities == ((Mention(6, 6),),)


def test_code_is_no_mention_but_may_be_part_of_one():
    document = read("The `it` option is the `he`.", "markdown")
    marked = document.with_entities([[Mention(0, 2), Mention(1, 1), Mention(4, 5)]])
    assert without_verbatim(marked).entities == ((Mention(0, 2),),)


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_each_part_of_a_mail_has_its_writer(end):
    assert said(read(MAIL.replace("\n", end))) == [
        ("Orr, Ida", 'From : " Orr , Ida " To : Jon Reed Subject : Pumps I paid .'),
        (
            "Jon Reed",
            "On Tue , Mar 4 , 2025 at 10 : 02 AM Jon Reed < jon@b.example > wrote : "
            "Kestrel Freight has them .",
        ),
        ("Eva Lind", "On 3 Mar , Eva Lind wrote : Where is it ?"),
        ("Jon Reed", "I asked ."),
        ("Orr, Ida", "Thanks . ----- Original Message -----"),
        ("Bo Ek", "From : Bo Ek Sent : Monday Subject : Hi Me too ."),
    ]


def test_quoting_marks_are_no_words_without_headers_either():
    assert said(read("She wrote:\n> Ana\n> Ruiz left.")) == [(None, "She wrote : Ana Ruiz left .")]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ("Peter: I can drive.\nLaura: I prefer the train.", ["Peter", "Laura"]),
        ("[10:02]\u00a0ana: i left\r[10:03] ben_2: ok", ["ana", "ben_2"]),
        ("<ana> i left\n<@ben> ok", ["ana", "ben"]),
        ("12/03/2024, 10:02 - Ana: I left\n[12/03/24, 10:03:11] Ben: ok", ["Ana", "Ben"]),
        ("10:02:03 From Ana to Everyone: I left\n10:02:09 From Ben to Ana: ok", ["Ana", "Ben"]),
        ("Ana de Wit (CEO): I say\nthis: no.\nSpeaker 2:\nWhy?", ["Ana de Wit", "Speaker 2"]),
        ("ANA: I left.\nNote: it rained.\nAna: Yes.\nBEN: No.", ["ANA", None, "ANA", "BEN"]),
        ("Note: I left.\nSubject: my trip\nDue date: you choose", [None]),
        ("Customer: Ana Ruiz\nProblem: I cannot log in.", [None]),
        ("Colour: red\nSize: large", [None]),
        ("Monday: I left.\nTuesday: I slept.\nMonday: I ran.\nTuesday: I sat.", [None]),
        ("Day 1: We left.\nDay 2: We came back.", [None]),
        ("Review: I loved it.\nFinal Verdict: I would buy it.", [None]),
        ("Q: Did you go?\nA: I did.", ["Q", "A"]),
        ("Will: I can.\nRose: I cannot.", ["Will", "Rose"]),
        ("Project Manager: I agree.\nUser: Why?", ["Project Manager", "User"]),
        ("Ana: Hi\nSupport: Can I help?\nAna: No\nSupport: As you wish", ["Ana", "Support"] * 2),
    ],
)
def test_speakers_are_guessed_from_the_starts_of_lines(text, speakers):
    assert [speaker for speaker, _ in said(read(text))] == speakers


def test_messages_become_lines_that_start_with_who_speaks():
    messages = [
        {"speaker": "Ana", "text": "I sent it\nBen: no label"},
        {"role": "assistant", "content": None},
        {"role": "user", "name": "Ben", "content": [{"type": "text", "text": "Thanks"}]},
    ]
    document = take_in("text", messages, SPLITTER)
    assert document.text == "Ana: I sent it\nBen: no label\nAssistant: \nBen: Thanks"
    assert [speaker for speaker, _ in said(document)] == ["Ana", "Assistant", "Ben"]
    assert document.paragraph_starts == (0, 9, 11)


def test_each_message_is_markup_by_itself():
    messages = [{"speaker": "Ana", "text": "```\nit"}, {"speaker": "Ben", "text": "I *see* it."}]
    document = take_in("text", transcript("text", messages, "markdown"), SPLITTER)
    assert said(document) == [("Ana", "Ana :"), ("Ben", "Ben : I see it .")]
    assert shown(document).endswith("Ben : I see it .")


@pytest.mark.parametrize("bad", [{"text": "a"}, {"speaker": "Ana"}, {"role": 1, "content": 2}, "a"])
def test_a_bad_message_is_named(bad):
    with pytest.raises(InputError, match="text: message 2: expected"):
        take_in("text", [{"speaker": "Ana", "text": "Hi"}, bad], SPLITTER)


@pytest.mark.parametrize("markup", ["html", "markdown"])
@pytest.mark.parametrize(
    ("source", "words"),
    [
        ('Curie<sup class="reference"><a href="#n">a</a></sup> left', "Curie left"),
        ('Curie<a href="#n"><sup>1</sup></a> left.<sup>2, 3</sup>', "Curie left ."),
        ('Curie <a href="#n">[1]</a> saw part <a href="#s">3</a>', "Curie saw part 3"),
        ("the 1<sup>st</sup> 10<sup>3</sup>", "the 1st 10 3"),
        ("Ana <span hidden>Tom <span>and</span> Eva</span>left", "Ana left"),
        ('Ana <b style="color:red; display: none">Tom</b><img hidden>left', "Ana left"),
        ('Ana <b hidden="until-found">left</b>', "Ana left"),
        ("<ruby>Ta<rp>(</rp><rt>x</rt><rp>)</rp>ro</ruby> left", "Taro left"),
        ("<ul><li hidden>Tom<ul><li>Eva</ul><li>Ana</ul>", "Ana"),
        ("<div><p hidden>Tom</div>Ana<p hidden>Eva<p>left", "Ana left"),
    ],
)
def test_what_is_hidden_or_marks_a_note_is_not_read(markup, source, words):
    document = take_in("a", Written(source, markup), TextSplitter())
    assert " ".join(word.text for word in document.words) == words


@pytest.mark.parametrize(
    ("between", "is_read"),
    [
        ("Ana left. She ran.\n\nBen came.\n", True),
        ("# Ana", True),
        ("Ana: I left.\n\nBen: Why?", True),
        ("title: Ana: a life\n\ntags:\n- a\n# so\nlast seen: |\n  today", False),
        ("Title: Ana", False),
    ],
)
def test_only_fields_between_two_rules_are_front_matter(between, is_read):
    document = take_in("a", Written(f"---\n{between}\n---\n\nHe sat.", "markdown"), TextSplitter())
    assert (document.words[0].text == "Ana") == is_read
