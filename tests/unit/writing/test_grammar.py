"""Each case is a sentence with a pronoun, and what it must become."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fairseq_coref.resolving.results import Document
from tests.documents import entities_over
from tests.unit.writing.marked import marked


def cases(table):
    """A case with no arrow must stay as it is."""
    rows = (line.partition(" -> ") for line in table.strip().split("\n"))
    return [(source, expected or None) for source, _, expected in rows]


def check(opening, source, expected, **options):
    document, before = marked(f"{opening}\n\n{source}"), len(marked(opening).text) + 2
    assert document.resolved_text(**options).split("\n\n")[-1] == (
        expected or document.text[before:]
    )


HER = """
The film made {2 {1 her} cry}. -> The film made Ana cry.
We heard {1 her} sing. -> We heard Ana sing.
We heard {1 her} voice. -> We heard Ana's voice.
I helped {1 her} pack the boxes. -> I helped Ana pack the boxes.
I helped {2 {1 her} team} win. -> I helped Ana's team win.
Let {1 her} speak. -> Let Ana speak.
{1 She} made {1 her} mark. -> Ana made Ana's mark.
It made {1 her} very happy. -> It made Ana very happy.
We keep {1 her} safe. -> We keep Ana safe.
We kept {1 her} waiting. -> We kept Ana waiting.
I saw {1 her} running. -> I saw Ana running.
I like {1 her} running shoes. -> I like Ana's running shoes.
I gave {2 {1 her} flowers}. -> I gave Ana flowers.
I gave {1 her} keys to Tom. -> I gave Ana's keys to Tom.
I gave {1 her} brother a book. -> I gave Ana's brother a book.
We wish {1 her} {2 good luck}. -> We wish Ana good luck.
I told {1 her} mother. -> I told Ana's mother.
I told {1 her} Tom had left. -> I told Ana Tom had left.
I sent {1 her} {2 photos}. -> I sent Ana photos.
I met {2 {1 her} last week}. -> I met Ana last week.
I met {1 her} two days ago. -> I met Ana two days ago.
I see {1 her} every day. -> I see Ana every day.
I rang {1 her} three times. -> I rang Ana three times.
I met {1 her} Monday. -> I met Ana Monday.
I drove {1 her} home. -> I drove Ana home.
I called {1 her} back. -> I called Ana back.
We elected {1 her} {2 president}. -> We elected Ana president.
I thanked {1 her} warmly. -> I thanked Ana warmly.
I read {1 her} newly printed book. -> I read Ana's newly printed book.
I read {2 {1 her} will}. -> I read Ana's will.
I asked {1 her} first. -> I asked Ana first.
I read {1 her} first novel. -> I read Ana's first novel.
"""

CONTRACTIONS = """
{1 She}'d phone. -> Ana would phone.
{1 She}'d already left. -> Ana had already left.
{1 She}'d better go. -> Ana had better go.
{1 She}'d rather not. -> Ana would rather not.
{1 She}'d put it there.
{1 She}'ll go. -> Ana will go.
{1 She}’s late. -> Ana is late.
{1 She}'s been here. -> Ana has been here.
{1 She}'s sold the car. -> Ana has sold the car.
{1 She}'s loved by all. -> Ana is loved by all.
{1 She}'s finished. -> Ana is finished.
{1 She} lives on {1 her} own. -> Ana lives on her own.
{1 She} is late, isn't {1 she}? -> Ana is late, isn't she?
Ask him or {1 her}.
"""

AGREEMENT = """
{1 They} expect growth. -> Kestrel Freight expects growth.
{1 They} often try. -> Kestrel Freight often tries.
{1 They}, however, deny it. -> Kestrel Freight, however, denies it.
{1 They} don't know. -> Kestrel Freight doesn't know.
{1 They}'ve grown and are hiring. -> Kestrel Freight has grown and is hiring.
{1 They}'re late. -> Kestrel Freight is late.
{1 They} were late. -> Kestrel Freight was late.
Do {1 they} know? -> Does Kestrel Freight know?
Why aren't {1 they} here? -> Why isn't Kestrel Freight here?
Can {1 they} come? -> Can Kestrel Freight come?
{1 They} buy and sell ships. -> Kestrel Freight buys and sells ships.
{1 They} move coal and ship it. -> Kestrel Freight moves coal and ships it.
{1 They} carry oil and water. -> Kestrel Freight carries oil and water.
{1 They} want to buy and sell. -> Kestrel Freight wants to buy and sell.
{1 They} will buy and sell. -> Kestrel Freight will buy and sell.
{1 They} cut jobs. -> Kestrel Freight cut jobs.
{1 They} ain't late. -> Kestrel Freight ain't late.
{1 They} got it. -> Kestrel Freight got it.
{1 They} all agree.
{1 They} blame themselves.
"""

SPEAKING = """
{1 I} need {2 your} numbers. -> Ben needs Ana's numbers.
{1 I}'m late, and {2 you}'re not. -> Ben is late, and Ana is not.
Yes, {1 I} have {1 mine}. -> Yes, Ben has Ben's.
Did {2 you} tell {1 me}? -> Did Ana tell Ben?
Are {2 you} ready? -> Is Ana ready?
{1 I} think {2 you} need help. -> Ben thinks Ana needs help.
{1 I} will let {2 you} know the price. -> Ben will let Ana know the price.
{1 I} give {2 you} time. -> Ben gives Ana time.
{2 You} and {1 I} are late. -> Ana and Ben are late.
Thank {2 you}.
{1 I} hurt myself.
"""

NAMES = [
    ("{1 Ivo Brandt, 31,} was held.", "{1 He} denies it.", "Ivo Brandt denies it."),
    ("{1 Ivo Brandt, founder and head of Acme,} spoke.", "{1 He} left.", "Ivo Brandt left."),
    ("{1 Ivo Brandt — a chemist —} spoke.", "{1 He} left.", "Ivo Brandt left."),
    ("{1 Ivo Brandt of Norrow Labs} spoke.", "{1 He} left.", "Ivo Brandt left."),
    ("I met {1 the driver, Milo Anand}.", "{1 He}'d phone.", "Milo Anand would phone."),
    ("I thank {1 Marta 🙏}.", "{1 She} baked.", "Marta baked."),
    ("{1 Our driver}, Milo Anand, came.", "{1 He} waved.", "Milo Anand waved."),
    ("I saw {1 a stiff, plain girl}.", "{1 She} ran.", "The stiff, plain girl ran."),
    ("Ask {1 the firm, founded in May}.", "{1 It} knows.", "The firm knows."),
    ("I met {1 my brother Tom}.", "{1 He} left.", "Tom left."),
    ("{1 Ivo, 31, and Ana, 28,} wed.", "{1 They} are glad.", "Ivo and Ana are glad."),
    ("{1 Ivo, Bo and Ana} came.", "{1 They} are glad.", "Ivo, Bo and Ana are glad."),
    ("Ask {1 the Port Trust (PT) board}.", "{1 It} knows.", "The Port Trust board knows."),
    ("Ask {1 Pellam Foods, Inc., a bakery}.", "{1 It} knows.", "Pellam Foods, Inc. knows."),
    ("I saw {1 a tall, dark man}.", "{1 He} ran.", "The tall, dark man ran."),
    ('Acme ({1 the "Supplier"}) signs.', "{1 Its} fee is due.", "Acme's fee is due."),
    ("Acme ({1 “Supplier”}) signs.", "We pay {1 it}.", "We pay Acme."),
    ("{1 Henry Dunn Jr.} came.", "I met {1 him}.", "I met Henry Dunn Jr."),
    ("{1 Bananas} are cheap.", "I buy {1 them} daily.", "I buy bananas daily."),
    ("{1 Coffee} is dear.", "I buy {1 it} daily.", "I buy coffee daily."),
    ("{1 Solar panels} are cheap.", "I fit {1 them}.", "I fit solar panels."),
    ("{1 Rose} came.", "I met {1 her}.", "I met Rose."),
    ("{1 Python} is old.", "I use {1 it}.", "I use Python."),
    ("Then {1 Romans} came.", "We met {1 them}.", "We met Romans."),
    ("We saw {1 The Hague}.", "I like {1 it}.", "I like The Hague."),
    ("{1 The children} came.", "{1 Their} bus left.", "The children's bus left."),
    ("{1 My jeans} tore.", "{1 They} are old.", "My jeans are old."),
    ("{1 Two men} came.", "{1 They} want tea.", "The two men want tea."),
    ("{1 200 men} came.", "{1 They} want tea.", "The 200 men want tea."),
    ("{1 More than 20 men} came.", "{1 They} want tea.", "The 20 men want tea."),
    ("{1 Few people} came.", "{1 They} want tea.", "The few people want tea."),
    ("{1 40 percent of voters} came.", "{1 They} are glad.", "40 percent of voters are glad."),
    ("{1 The Hall of Arts} is shut.", "{1 Its} roof fell.", "The Hall of Arts' roof fell."),
    ("{1 Women's Aid} thanked its donors.", "We met {1 it}.", "We met Women's Aid."),
    ("{1 A man in a hat} came.", "{1 His} dog sat.", "The man's dog sat."),
    ("{1 Our guide} was Mateo Ruiz.", "{1 He} knew it.", "Mateo Ruiz knew it."),
    ("{1 Our guide} was not Mateo Ruiz.", "{1 He} knew it.", "Our guide knew it."),
    ("{1 Our guide} was in Leeds.", "{1 He} knew it.", "Our guide knew it."),
    ("We pity {1 poor _Miss_ _Orr_}.", "{1 She} left.", "Miss Orr left."),
    ("We sued {1 family-owned Brenco}.", "{1 It} paid.", "Brenco paid."),
    ("We met {1 Irish Americans}.", "{1 They} sang.", "Irish Americans sang."),
    ("{1 The crew} have left.", "{1 They} live here.", "The crew live here."),
    ("WE PAID {1 THE OWNER}.", "{1 HIS} DOG BIT US.", "THE OWNER'S DOG BIT US."),
    ("{1 Everyone} came.", "{1 They} sat.", None),
    ("Prices {1 rose}.", "{1 It} hurt.", None),
    ("{1 The dogs} came.", "{1 It} sat.", None),
    ('"{1 My brother} is ill," Ana said.', "{1 He} was not.", None),
]


@pytest.mark.parametrize(("source", "expected"), cases(HER) + cases(CONTRACTIONS))
def test_her_and_contractions(source, expected):
    check("{1 Ana} came.", source, expected)


@pytest.mark.parametrize(("source", "expected"), cases(AGREEMENT))
def test_verbs_agree_with_a_singular_name(source, expected):
    check("I rang {1 Kestrel Freight}.", source, expected)


@pytest.mark.parametrize(("source", "expected"), cases(SPEAKING))
def test_i_and_you_are_replaced_on_request(source, expected):
    check("{1 Ben} rang {2 Ana}.", source, expected, first_person=True)
    check("{1 Ben} rang {2 Ana}.", source, None)


@pytest.mark.parametrize(("opening", "source", "expected"), NAMES)
def test_a_name_is_fitted_to_its_new_place(opening, source, expected):
    check(opening, source, expected)


def test_doubt_grows_along_a_chain_until_the_name_comes_again():
    text = "{1 Ana} ran. {1 She} sat. {1 She} ate. {1 Ana} rose. {1 She} left."
    expected = "Ana ran. Ana sat. She ate. Ana rose. Ana left."
    assert marked(text, confidence=0.7).resolved_text(min_confidence=0.5) == expected


@pytest.mark.parametrize(
    ("language", "source", "expected"),
    [
        (
            "en",
            "{1 Ana} hid {1 her} key. {1 She}'s sly.",
            "Ana hid her [Ana] key. She's [Ana] sly.",
        ),
        ("de", "{1 Sie} kam, als {1 Ana} rief.", "Sie [Ana] kam, als Ana rief."),
        ("fr", "{1 Le chien} dort. {1 Il} rêve.", "Le chien dort. Il [Le chien] rêve."),
        ("fi", "{1 Ana} tuli, ja {1 hän} istui.", "Ana tuli, ja hän [Ana] istui."),
        ("de", "{1 Er} kam. {1 Er} ging.", "Er kam. Er ging."),
    ],
)
def test_annotating_keeps_the_pronoun_in_any_language(language, source, expected):
    assert marked(source, language=language).resolved_text(annotate=True) == expected


@pytest.mark.parametrize(
    ("markup", "source", "expected"),
    [
        ("html", "<p><i>{1 R&amp;D</i> Ltd} grew.<p>{1 It} won.", "<p>R&amp;D Ltd won."),
        ("html", "<p>{1 Ana} came.<p><b>{1 She}</b>&rsquo;d go.", "<p><b>Ana</b> would go."),
        ("html", "<p>{1 Ana} came.<p>{1 S<b>h</b>e} sat.", "<p>S<b>h</b>e sat."),
        ("html", "<p>I rang {1 Acme}.<p>{1 They} <b>want</b> it.", "<p>Acme <b>wants</b> it."),
        ("html", "<p>{1 Acme} grew.<p>{1 The <b>big</b> firm} won.", "<p>The <b>big</b> firm won."),
        (
            "html",
            "<p>Set {1 the <code>a&lt;b</code> flag}.<p>{1 It} is off.",
            "<p>The a&lt;b flag is off.",
        ),
        ("markdown", "Use {1 the A\\*B tool}.\n\n*{1 It}* works.", "\n*The A\\*B tool* works."),
        ("markdown", "Set {1 the `a_b` flag}.\n\n{1 It} is off.", "\nThe `a_b` flag is off."),
        ("markdown", "> I met {1 Ana\n> Ruiz}.\n\n{1 She} sat.", "\nAna Ruiz sat."),
    ],
)
def test_markup_stays_whole_and_names_are_escaped(markup, source, expected):
    assert marked(source, markup=markup).resolved_text(descriptions=True).endswith(expected)


WORDS = (
    """Ana her they I you it 's 'd 're and , . ( ) " ' - the a made do n't go driver no often 🙂"""
)


@given(st.lists(st.sampled_from(WORDS.split()), min_size=1), st.booleans(), st.data())
def test_any_entities_give_changes_that_are_in_order_and_apart(words, annotate, data):
    plain = marked(" ".join(words))._document
    document = Document(plain.with_entities(data.draw(entities_over(len(plain.words)))), "en")
    changes = document.replacements(descriptions=True, first_person=True, annotate=annotate)
    edges = [edge for change in changes for edge in change[:2]]
    assert edges == sorted(edges)
    assert all(chunk.text for chunk in document.chunks(2, first_person=True))
