import json
import re
import shutil
from dataclasses import replace
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

from fairseq_coref import Resolver
from fairseq_coref.core.document import Document, Quotation, Word
from fairseq_coref.core.placing import placed
from fairseq_coref.core.tags import decode_tags
from fairseq_coref.resolving import language_watch, predictors, results
from fairseq_coref.writing.views import html
from fairseq_coref.writing.views.faults import find_faults
from tests.places import STORED

STORY = "Ana met Jon at the market. Later she visited her cousin. Ana thanked her cousin."
STORY_TAGS = "(1) _ (2) _ (3 3) _ _ (1) _ (4|(1) 4) _ (1) _ (4|(1) 4) _"
SCRIPT = "<script>alert(1)</script>"
PHONE = {"width": 390, "height": 700}

expect.set_options(timeout=60_000)  # the usual five seconds would time a busy machine


@pytest.fixture(autouse=True)
def predict(monkeypatch):
    """Fix what the `rules` model predicts, as a trained model's errors vary by processor."""

    def predict(tags):
        monkeypatch.setattr(predictors, "predict_by_rules", lambda _: decode_tags(tags.split())[0])

    predict(STORY_TAGS)
    return predict


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture(scope="module")
def tab(browser):
    return browser.new_page(has_touch=True)


@pytest.fixture
def page(tab):
    """Nothing may be fetched, alerted or thrown."""
    events = []
    listeners = {
        "dialog": lambda dialog: (events.append(dialog.message), dialog.dismiss()),
        "pageerror": lambda error: events.append(error),
        "request": lambda request: request.url.endswith(".html") or events.append(request),
    }
    for pair in listeners.items():
        tab.on(*pair)
    tab.set_viewport_size({"width": 1280, "height": 700})
    tab.mouse.move(0, 0)
    yield tab
    for pair in listeners.items():
        tab.remove_listener(*pair)
    assert events == []


@pytest.fixture
def resolve(page, cli, tmp_path):
    def resolve(row, *flags):
        (tmp_path / "in.jsonl").write_text(json.dumps(row))
        out = tmp_path / "out.html"
        cli("resolve", tmp_path / "in.jsonl", "--model", "rules", "--out", out, *flags)
        page.goto(out.as_uri())

    return resolve


@pytest.fixture
def show(page, tmp_path):
    paths = (tmp_path / f"{number}.html" for number in count())

    def show(*documents, key=None, start=None, language="en"):
        sections = (
            html.section(
                f"file {number}",
                results.Document(own, language),
                *(find_faults({"d": key}, own) if key else ()),
            )
            for number, own in enumerate(documents, 1)
        )
        path = next(paths)
        path.write_text((start or html.page_start("t")) + "".join(sections) + html.page_end())
        page.goto(path.as_uri())

    return show


def tagged(text, kinds=()):
    """From words such as `her/(1)`. `kinds` are those of the first entities."""
    words, tags = zip(*(token.partition("/")[::2] for token in text.split()), strict=True)
    document = Document("d", (tuple(map(Word, words)),))
    entities = document.with_entities(decode_tags([tag or "_" for tag in tags])[0]).entities
    types = dict(enumerate(kinds))
    typed = ([m._replace(kind=types.get(n)) for m in own] for n, own in enumerate(entities))
    plain = "".join(piece.partition("/")[0] for piece in re.split(r"(\s+)", text))
    return placed(document.with_entities(typed), plain)


FILLER = "Nothing much took place on that day .\n\n" * 100
BOOK = tagged(
    f"Rain fell .\n\n{FILLER} Zoë/(1 Ruiz/1) met Jon/(2) in Bilbao/(3) .\n\n{FILLER}"
    f"He/(2) told Zozo/(1) that it/(3) was wet .\n\n{FILLER} She/(1) left .",
    ["person", "person", "place"],
)
KEY = tagged("Ana/(1) , she/(1) , her/(1) , hers/(1) , herself/(1) . Jon/(2) , he/(2) , him/(2)")
OURS = tagged("Ana/(1) , she/(1) , her/(1) , hers/(2) , herself/(2) . Jon/(2) , he/(2) , him/(2)")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def expect_at(page, wording, status):
    """The current mention is the one given, and nothing covers it."""
    expect(page.locator(".current")).to_have_text(wording)
    expect(page.locator("output")).to_contain_text(status)
    page.wait_for_function(
        """() => { const own = document.querySelector(".current"), box = own.getClientRects()[0];
        return own.contains(document.elementFromPoint(box.x + 4, box.y + box.height / 2)); }"""
    )


def scroll_to(page, selector):
    """With the wheel, until it is in view."""
    page.mouse.move(2, 300)
    while abs(distance := page.locator(selector).bounding_box()["y"] - 300) > 50:
        page.mouse.wheel(0, distance)
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done, 50)))")


def test_markup_in_a_text_or_its_name_stays_text(resolve, page):
    resolve({"doc_key": SCRIPT, "text": f"\n{STORY}\n\n  {SCRIPT} &amp;\n"}, "--singletons")
    assert texts(page, "h2") == texts(page, "#files option") == [SCRIPT]
    assert texts(page, "article") == [f"\n{STORY}\n\n  {SCRIPT} &amp;\n"]


def test_markup_in_names_types_and_notes_stays_text(show, page):
    name = "<IMG'\"SRC=X>"
    key = tagged(f"{name}/(1) saw {name}/(1) and it/(1)")
    show(tagged(f"{name}/(1) saw {name}/(1) and it/(2)", [name]), key=key)
    page.click(".mention >> text=it")
    assert texts(page, "#card h3") == [f"The key: {name}", "Ours: 2 it"]
    assert name in texts(page, "#card p")[0]
    assert texts(page, "#types option") == ["All types", name]
    assert page.locator("img").count() == 0


def test_a_chain_can_be_followed_by_pointer_and_by_keyboard(resolve, page):
    resolve({"text": STORY}, "--singletons")
    assert texts(page, "nav small") == ["5", "2", "1", "1"]
    assert texts(page, ".mention .mention") == ["her", "her"]
    page.locator(".mention").first.hover()
    assert texts(page, "article .pointed") == ["Ana", "she", "her", "Ana", "her"]
    page.locator("nav button").first.focus()
    for key, expected in ("Enter", "Ana"), ("n", "she"), ("ArrowRight", "her"), ("p", "she"):
        page.keyboard.press(key)
        assert texts(page, ".current") == [expected]
    page.keyboard.press("Escape")
    assert page.locator(".followed, .current, #card:visible").count() == 0


def test_brackets_and_numbers_show_entities_without_colour(show, page):
    show(tagged("Ana/(1\nRuiz/1) left"))
    closings = page.locator(".mention").evaluate_all(
        "all => all.map(e => getComputedStyle(e, '::after').content.replaceAll('\" \"', ''))"
    )
    assert closings == ["none", '"]1"']  # one mention, on two lines


def test_the_largest_entities_differ_in_colour(show, page):
    large = " ".join(f"N{n}/({n})" for n in range(1, 66, 8))
    show(tagged(" ".join(f"N{n}/({n})" for n in range(1, 66)) + f" {large}"))
    colours = page.locator("nav button").evaluate_all(
        "all => all.map(e => getComputedStyle(e).backgroundColor)"
    )
    assert all(colours.count(colour) == 1 for colour in colours[:8])


def test_the_confidence_is_labelled(show, page):
    story = tagged("Ana/(1) lost her/(1) keys")
    first, second = story.entities[0]
    show(story.with_entities([[first._replace(confidence=1.0), second._replace(confidence=0.42)]]))
    page.click(".mention >> text=her")
    assert texts(page, "output") == ["2 of 2: Ana (confidence in this link: 0.42)"]
    page.keyboard.press("p")
    assert texts(page, "output") == ["1 of 2: Ana (confidence that it is new: 1.00)"]


@pytest.mark.parametrize("width", [390, 768, 1280])
def test_a_long_status_stays_in_the_bar_and_moves_nothing(show, page, width):
    page.set_viewport_size({"width": width, "height": 700})
    words = "very " * 60
    show(
        tagged(f"the/(1 {words} lamp/1) fell"), key=tagged(f"the {words[5:]} very/(1 lamp fell/1)")
    )
    before = page.locator("article p").bounding_box()
    page.click("#next")
    bar, status = (page.locator(name).bounding_box() for name in ("header", "output"))
    assert bar["y"] <= status["y"] < status["y"] + status["height"] <= bar["y"] + bar["height"]
    assert page.locator("article p").bounding_box() == before
    assert before["width"] > 0.55 * width
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_held_chain_keeps_its_outline(show, page):
    show(BOOK)
    name = page.locator("nav button", has_text="Jon")
    before = name.bounding_box()
    name.click()
    expect_at(page, "Jon", "1 of 2")
    assert name.bounding_box() == before
    page.hover(".mention >> text=Bilbao")
    assert texts(page, "article .pointed") == ["Bilbao", "it"]
    assert texts(page, "article .followed") == ["Jon", "He"]
    page.mouse.click(5, 300)  # stray
    page.mouse.click(700, 300)
    page.keyboard.press("n")
    expect_at(page, "He", "2 of 2")


def test_next_goes_on_from_where_the_reader_is(show, page):
    show(BOOK, BOOK)
    scroll_to(page, "section + section [data-chain='2'] >> text=He")
    expect(page.locator("#files")).to_have_value("file 2")
    page.keyboard.press("n")
    expect_at(page, "He", "2 of 2")
    assert page.locator("section + section .current").count() == 1
    page.keyboard.press("Escape")
    page.keyboard.press("p")
    expect_at(page, "Jon", "1 of 2")
    page.locator("nav button", has_text="Bilbao").last.focus()
    page.keyboard.press("n")
    expect_at(page, "Bilbao", "1 of 2")
    assert page.locator("section + section .current").count() == 1


def test_the_list_of_files_leads_to_each(show, page):
    show(BOOK, BOOK, tagged("Bea/(1) lost her/(1) keys"), BOOK)
    page.select_option("#files", "file 3")
    expect(page.locator("h2 >> text=file 3")).to_be_in_viewport()
    page.keyboard.press("n")
    expect_at(page, "Bea", "1 of 2")
    show(BOOK)
    expect(page.locator("#files")).to_be_hidden()


@pytest.mark.parametrize("frames", range(5))
def test_next_starts_in_a_file_that_is_still_being_scrolled_to(show, page, frames):
    show(BOOK, BOOK, tagged("Bea/(1) lost her/(1) keys"), BOOK)
    page.evaluate(
        """async (frames) => {
        Object.assign(byId("files"), { selectedIndex: 2 }).dispatchEvent(new Event("change"));
        while (frames--) await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        byId("next").click(); }""",
        frames,
    )
    assert texts(page, ".current") == ["Bea"]


def test_entities_are_found_by_any_alias_and_by_type(show, page):
    show(BOOK)
    listed = "nav button:visible span"
    page.select_option("#types", "person")
    assert texts(page, listed) == ["Zoë Ruiz", "Jon"]
    page.keyboard.press("/")
    for typed, expected in ("bilb", []), ("zoe r", ["Zoë Ruiz"]), ("ZOZO", ["Zoë Ruiz"]):
        page.keyboard.press("Control+a")
        page.keyboard.type(typed)
        assert texts(page, listed) == expected
    page.keyboard.press("Enter")
    expect_at(page, "Zoë Ruiz", "1 of 3")
    assert texts(page, "#card p:not(.profile)") == ["person · 3 mentions", "Also called Zozo"]
    show(OURS)
    expect(page.locator("#types")).to_be_hidden()


BENNETS = tagged(
    "Catherine/(1 and Lydia/(2)|1) ran . They/(1) , they/(1) , they/(1) . She/(2) met Mrs./(3 "
    f"Long/3) and her/(3) niece at Longbourn/(4) , and liked it/(4) .\n\n{FILLER} So did Émile ."
)


def search(page, typed):
    page.fill("#search", typed)
    return texts(page, "nav button:visible span")


def test_a_search_puts_the_exact_name_first_and_ignores_stops(show, page):
    show(BENNETS)
    whole_list = search(page, "")
    assert search(page, "Mrs Long") == ["Mrs. Long"]
    assert search(page, "long") == ["Mrs. Long", "“long” in the text", "Longbourn"]
    assert search(page, "Lydia") == ["Lydia", "Catherine and Lydia"]
    page.keyboard.press("Enter")
    assert texts(page, "#card h3") == ["2 Lydia"]
    assert search(page, "") == whole_list


def test_a_name_that_is_in_no_entity_is_found_in_the_text(show, page):
    show(BENNETS)
    assert search(page, "emile") == ["“emile” in the text"]
    page.keyboard.press("Enter")
    assert page.evaluate("[...CSS.highlights.get('found')].map(String)") == ["Émile"]
    expect(page.locator("article p").last).to_be_in_viewport()
    assert search(page, SCRIPT) == []
    assert texts(page, "output") == ["Nothing matches."]


def test_a_search_names_the_file_that_matches(show, page):
    show(BOOK, BENNETS, BOOK)
    assert search(page, "Longbourn") == ["In file 2", "Longbourn"]
    assert texts(page, "output") == ["1 entity matches, in file 2."]
    assert texts(page, ".no-match") == ["No match in this file."] * 2
    page.click("text=In file 2 >> visible=true >> nth=-1")
    expect_at(page, "Longbourn", "1 of 2")


def test_the_menu_of_files_shows_the_end_of_a_path(page, tmp_path):
    names = [f"reports/of/the/year/that/has/just/ended/part-{n}.txt" for n in (1, 2)]
    sections = "".join(html.section(name, results.Document(BOOK, "en")) for name in names)
    (tmp_path / "a.html").write_text(html.page_start("t") + sections + html.page_end())
    page.goto((tmp_path / "a.html").as_uri())
    page.select_option("#files", names[1])
    expect(page.locator("#file")).to_have_text(names[1])
    label, frame = (page.locator(own).bounding_box() for own in ("#file", ".menu span"))
    assert label["x"] < frame["x"]
    assert label["x"] + label["width"] == pytest.approx(frame["x"] + frame["width"], abs=1)


def test_after_back_the_type_filter_says_what_is_listed(show, page):
    show(BOOK)
    page.select_option("#types", "place")
    show(OURS)
    page.go_back()
    listed = texts(page, "nav button:visible span")
    assert (page.input_value("#types"), len(listed)) in (("", 3), ("place", 1))


def test_the_strip_shows_where_an_entity_occurs_and_leads_there(show, page):
    show(BOOK)
    page.locator("nav button").first.click()
    ticks = re.findall(r"M(\d+)", page.locator(".strip path").first.get_attribute("d"))
    assert list(map(int, ticks)) == pytest.approx([333, 667, 1000], abs=10)
    strip = page.locator(".strip")
    strip.click(position={"x": 0.7 * strip.bounding_box()["width"], "y": 10})
    expect_at(page, "Zozo", "2 of 3")


def test_a_persons_card_says_what_they_do(show, page):
    show(tagged("Ana/(1) opened her/(1) bag . She/(1) opened the door ."))
    page.click("#next")
    assert page.inner_text(".profile") == "Does: opened (2)\nHas: bag"


def test_many_aliases_leave_room_for_the_strip(show, page):
    show(tagged(" , ".join(f"Ana{n}/(1)" for n in range(300))))
    page.click("#next")
    expect(page.locator(".strip")).to_be_in_viewport(ratio=1)


def test_pointing_at_a_quotation_names_its_speaker(show, page):
    story = tagged('" Wait " said Ana/(1) , and she/(1) sat . " Why "')
    show(replace(story, quotations=(Quotation(0, 2, story.entities[0][1]), Quotation(10, 12))))
    page.hover("text=Wait")
    assert texts(page, "output") == ["Said by Ana"]
    assert texts(page, ".mention.pointed") == ["Ana", "she"]
    page.tap("text=Why")
    assert texts(page, "output") == ["Speaker unknown"]


def test_a_mention_in_a_quotation_shows_the_speaker(show, page):
    story = tagged('" Wait for Jon/(1) " said Ana/(2) , and he/(1) came')
    show(replace(story, quotations=(Quotation(0, 4, story.entities[1][0]),)))
    page.tap(".mention >> text=Jon")
    assert texts(page, "output") == ["1 of 2: Jon · Said by Ana"]
    page.keyboard.press("n")
    assert texts(page, "output") + texts(page, ".speaker") == ["2 of 2: Jon"]
    page.keyboard.press("n")
    assert texts(page, ".speaker") == ["Said by Ana"]


def test_a_finger_reaches_the_list_and_steps(show, page):
    page.set_viewport_size(PHONE)
    show(BOOK, BOOK)
    scroll_to(page, "section + section [data-chain='2'] >> text=He")
    page.tap("#list")
    expect(page.locator("nav:visible")).to_be_in_viewport(ratio=1)
    page.tap("nav:visible button >> text=Zoë")
    expect_at(page, "Zozo", "2 of 3")
    page.tap("#next")
    expect_at(page, "She", "3 of 3")
    page.tap("#previous")
    expect_at(page, "Zozo", "2 of 3")
    assert page.locator("section + section .current").count() == 1
    page.tap("#release")
    assert page.locator(".followed, nav:visible").count() == 0


def test_a_text_is_laid_out_as_typed_in_its_language_and_direction(show, page):
    prose = "Ana/(1) met him at the market , where he sold\nlamps ."
    text = f"{prose}\n\n- one\n    - her/(1) two\n\nAna/(1) ذهبت إلى السوق"
    show(tagged(text), language="ar")
    assert page.locator("article p").all_inner_texts() == [
        "Ana met him at the market , where he sold lamps .",
        "- one",
        "    - her two",
        "Ana ذهبت إلى السوق",
    ]
    assert page.locator("article p:dir(rtl):lang(ar)").count() == 1


def lefts(page, words):
    """Where each word starts on the screen."""
    return page.evaluate(
        """words => words.map(word => {
        const walker = document.createTreeWalker(document.querySelector("article"), 4);
        while (!walker.nextNode().data.includes(word));
        const range = new Range(), at = walker.currentNode.data.indexOf(word);
        range.setStart(walker.currentNode, at), range.setEnd(walker.currentNode, at + word.length);
        return range.getBoundingClientRect().left; })""",
        words,
    )


@pytest.mark.parametrize(
    ("text", "from_the_left"),
    [
        (
            "قالت لنا في ذلك اليوم إن Marie/(1) told John/(2) that she/(1) loved him/(2) ثم ذهبت",
            "ذهبت ثم Marie told John that she loved him إن قالت",
        ),
        (
            "He wrote to us that مريم/(1) رأت يوسف/(2) هناك and left",
            "wrote هناك يوسف رأت مريم left",
        ),
        ("אמרה לנו היום כי in 2020/(1) Marie/(2) left ואז הלכה", "הלכה in 2020 Marie left אמרה"),
    ],
)
def test_marks_change_no_words_place_in_a_text_of_two_directions(show, page, text, from_the_left):
    for key in None, tagged(re.sub(r"/\S+", "", text)):
        show(tagged(text), key=key)
        places = lefts(page, from_the_left.split())
        assert places == sorted(places)


def test_the_reader_can_switch_between_joined_lines_and_those_typed(show, page):
    def is_on_one_line():
        return len({own.bounding_box()["y"] for own in page.locator(".mention").all()}) == 1

    wrapped = "Ana/(1) met him at the market , where he sold\nher/(1) lamps ."
    signature = "Ana/(1) Ruiz , head of sales in the north\nAcme/(2) Lamps and Shades of Leeds"
    for text, is_joined in (wrapped, True), (signature, False):
        show(tagged(text))
        assert is_on_one_line() == is_joined
        page.click("#lines")
        assert is_on_one_line() != is_joined
        expect(page.locator("#lines")).to_have_attribute("aria-pressed", str(is_joined).lower())
        page.keyboard.press("l")
        assert is_on_one_line() == is_joined


def faults(page):
    found = "all => all.map(e => [e.dataset.chain, e.textContent])"
    return page.locator("article .fault").evaluate_all(found)


def test_errors_against_a_key_are_marked(resolve, page, predict, tmp_path):
    predict("(1) _ (2) _ (3 3) _ (1) _ (2) (4 4) _")
    sentences = [s.split() for s in ("Ana met Jon at the market .", "She gave him a lamp .")]
    clusters = [[[0, 0]], [[1, 1]], [[2, 2], [9, 9]], [[5, 5]], [[7, 7]], [[10, 11]]]
    row = {"doc_key": "d", "sentences": sentences, "clusters": clusters}
    resolve(row, "--key", tmp_path / "in.jsonl")
    assert faults(page) == [["missed", "met"], ["boundary", "the market"], ["fused", "She"]]
    assert texts(page, ".legend b") == ["missed", "boundary", "fused"]
    page.click(".legend >> text=boundary")
    assert texts(page, ".links") == ["market", "the market"]
    page.click("article >> text=met")
    assert texts(page, "#card h3") == ["The key: met", "Ours: none"]


def test_every_mention_in_the_wrong_entity_is_marked_and_compared(show, page):
    show(OURS, key=KEY)
    assert faults(page) == [[k, w] for w in ("hers", "herself") for k in ("split", "fused")]
    page.click(".legend >> text=fused")
    expect_at(page, "hers", "1 of 2")
    assert texts(page, "#card > p") == [
        "splitThe key has it in the entity “Ana”. We put it in entity 2, “Jon”, and most of the "
        "others in entity 1, “Ana”.",
        "fusedWe joined it to the key's “Jon”, in entity 2. The key has it in another entity, "
        "“Ana”.",
    ]
    assert texts(page, "#card h3") == ["The key: Ana", "Ours: 2 Jon"]
    theirs, ours = page.locator(".links").all()
    assert theirs.bounding_box()["y"] == ours.bounding_box()["y"]
    assert texts(theirs, "button") == ["Ana", "she", "her", "hers", "herself"]
    assert texts(ours, ".differs") == ["Jon", "he", "him"]
    ours.locator("text=him").click()
    assert texts(page, ".visited") == ["him"]
    page.keyboard.press("n")
    expect_at(page, "herself", "2 of 2")


def test_a_note_names_the_keys_entities_and_tells_namesakes_apart(show, page):
    key = tagged("Emma/(1) , she/(1) , her/(1) . Emma/(2) , hers/(2)")
    show(tagged("Emma/(1) , she/(2) , her/(2) . Emma/(2) , hers/(1)"), key=key)
    notes = {own.get_attribute("title") for own in page.locator("article .fault").all()}
    assert (
        "We joined it to the key's “Emma”, in entity 2. The key has it in another entity, "
        "“Emma (2)”."
    ) in notes
    show(
        tagged("Emma/(1) , she/(2) , her/(2) . Weston/(2)"),
        key=tagged("Emma/(1) , she/(1) , her/(1) . Weston/(2)"),
    )
    page.click(".legend >> text=split")
    assert "The key has it in the entity “Emma”." in texts(page, ".note")[0]


def test_without_singletons_a_note_says_that_only_the_link_is_wrong(show, page):
    ours = tagged("Ana/(1) , she/(1) , it/(1) , her/(2)").without_singletons()
    show(ours, key=tagged("Ana/(1) , she/(1) , it/(2) , her/(1)"))
    assert page.locator("article .fault").evaluate_all("all => all.map(e => e.title)") == [
        "The key links it to nothing.",
        "We linked it to nothing. The key has it in the entity “Ana”.",
    ]


def test_a_page_that_an_older_release_began_still_works(show, page):
    show(OURS, key=KEY, start=(STORED / "page-1/begun.html.partial").read_text())
    for name, second in ("Bea", "Bea"), ("Ana", "she"), ("fused", "herself"):
        page.click(f"nav >> text={name}")
        page.keyboard.press("n")
        assert texts(page, ".current") == [second]


def test_the_servers_page_warns_of_each_foreign_text_and_keeps_no_stale_result(
    browser, monkeypatch, predict
):
    pytest.importorskip("fastapi")
    from tests.servers import served

    predict("_")
    monkeypatch.setattr(language_watch, "model_language", lambda _: "en")
    with browser.new_page() as page:
        view = page.frame_locator("iframe")

        def paste(text):
            page.fill("#text", text)
            page.click("button")

        with served() as server:
            page.goto(server.url)
            for name in "مريم", "ليلى":
                paste(f"ذهبت {name} إلى السوق في الصباح واشترت الخبز ثم عادت إلى بيتها")
                expect(view.locator("article")).to_contain_text(name)
                expect(view.locator(".warning")).to_contain_text("multilingual")
            paste(STORY)
            expect(view.locator("article")).to_have_text(STORY)
            expect(view.locator(".warning")).to_have_count(0)
        paste("Jon left.")
        expect(page.locator("output")).to_have_text("The server does not answer.")
        expect(page.locator("iframe")).to_have_count(0)


def test_a_document_shows_itself_in_a_notebook(page):
    page.set_content(Resolver.load("rules")(f'{STORY} "{SCRIPT}')._repr_html_())
    frame = page.frame_locator("iframe")
    assert frame.locator("article").text_content() == f'{STORY} "{SCRIPT}'
    frame.locator(".mention").first.click()
    assert frame.locator(".current").text_content() == "Ana"
