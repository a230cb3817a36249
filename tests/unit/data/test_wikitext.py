import pytest

from fairseq_coref.data.wikipedia.articles import read_article
from fairseq_coref.data.wikipedia.dumps import Page
from fairseq_coref.data.wikipedia.site import Site
from fairseq_coref.data.wikipedia.wikitext import read_prose

BASQUE = Site("eu", {"fitxategi": 6, "kategoria": 14})


def rendered(wikitext, site=BASQUE):
    paragraphs = read_prose(wikitext, site).paragraphs
    links = [(p.text[start:end], target) for p in paragraphs for start, end, target in p.links]
    return " / ".join(paragraph.text for paragraph in paragraphs), links


@pytest.mark.parametrize(
    ("wikitext", "anchor", "target"),
    [
        ("[[river_bank#Erosion|the bank]]", "the bank", "River bank"),
        ("[[bus]]es.", "buses", "Bus"),
        ("[[Bilbo]]ñ's", "Bilboñ", "Bilbo"),
        ("[[bus]]<nowiki/>es", "bus", "Bus"),
        ("[[東京]]は", "東京", "東京"),
        ("[[AT&amp;T| ''AT&amp;T'' ]]", "AT&T", "AT&T"),
        ("[[Alien: Covenant]]", "Alien: Covenant", "Alien: Covenant"),
        ("[[caf%C3%A9|here]]", "here", "Café"),
    ],
)
def test_an_anchor_and_its_target(wikitext, anchor, target):
    assert rendered(f"See {wikitext}")[1] == [(anchor, target)]


@pytest.mark.parametrize(
    ("wikitext", "text"),
    [
        ("Ana[[Fitxategi:a.jpg|thumb|A [[cat]]]] left.", "Ana left."),
        ("Ana[[Irudi:a.jpg|thumb]] left.[[Kategoria:Cats]][[de:Ana]]", "Ana left."),
        ("[[wikt:go|Go]] [[:de:Haus|home]] [[#Top|now]].", "Go home now."),
        ("Ana ({{IPA|a|{{x}}}}; born 1990) left{{cn}}.", "Ana (born 1990) left."),
        ("Ana ({{IPA|a}}) left.<ref name=a>[[Book]] {{cite</ref><ref name=a/>", "Ana left."),
        ("Ana\n{|\n|-\n| [[cell]]\n|}\nleft.<!-- [[no]] -->", "Ana / left."),
        ("== [[Life]] ==\n* one\n* two\n__NOTOC__", "one / two"),
        ("[http://example.org A site]&nbsp;is <math>x^{2}</math>'''up'''.", "A site is up."),
        ("Fine.\n\n{{Infobox\n| name = never closed", "Fine."),
    ],
)
def test_markup_leaves_no_debris_and_no_link(wikitext, text):
    assert rendered(wikitext) == (text, [])


def test_categories_and_bold_names():
    prose = read_prose(
        "'''Ana''' or '''Ane''' sang.\n\n'''Later'''[[kategoria:abeslari|A]]", BASQUE
    )
    assert (prose.bold_names, prose.categories) == (["Ana", "Ane"], ["Abeslari"])


def test_anchors_fall_on_exact_tokens_in_one_sentence():
    wikitext = "No link here. An anti-[[Rome|Roman]] show, [[Oklahoma! The Musical]], ran."
    ((words, anchors),) = read_article(Page(Site(), "A", wikitext, None), False).sentences
    spelled = [words[start : end + 1] for start, end, _ in anchors]
    assert spelled == [["Roman"], ["Oklahoma", "!", "The", "Musical"]]
