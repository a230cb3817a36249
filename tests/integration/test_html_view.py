import json
import shutil

import pytest
from playwright.sync_api import sync_playwright

from fairseq_coref import Resolver
from fairseq_coref.core.tags import decode_tags
from fairseq_coref.resolving import predictors

STORY = "Ana met Jon at the market. Later she visited her cousin. Ana thanked her cousin."
STORY_TAGS = "(1) _ (2) _ (3 3) _ _ (1) _ (4|(1) 4) _ (1) _ (4|(1) 4) _"
SCRIPT = "<script>alert(1)</script>"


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


@pytest.fixture
def show(browser, cli, tmp_path):
    """Open the page of a row. Nothing may be fetched, alerted or thrown."""
    page, events = browser.new_page(), []
    page.on("dialog", lambda dialog: (events.append(dialog.message), dialog.dismiss()))
    page.on("pageerror", events.append)
    page.on("request", lambda request: request.url.endswith("out.html") or events.append(request))

    def show(row, *flags):
        (tmp_path / "in.jsonl").write_text(json.dumps(row))
        out = tmp_path / "out.html"
        cli("resolve", tmp_path / "in.jsonl", "--model", "rules", "--out", out, *flags)
        page.goto(out.as_uri())
        return page

    yield show
    page.close()
    assert events == []


def test_markup_in_a_text_or_its_name_stays_text(show):
    page = show({"doc_key": SCRIPT, "text": f"{STORY} {SCRIPT} &amp;"}, "--singletons")
    assert page.locator("h2").text_content() == SCRIPT
    assert page.locator("article").text_content() == f"{STORY} {SCRIPT} &amp;"


def test_a_chain_can_be_followed_by_pointer_and_by_keyboard(show):
    page = show({"text": STORY}, "--singletons")
    counts = list(map(int, page.locator("nav small").all_text_contents()))
    assert counts == sorted(counts, reverse=True)
    assert page.locator(".mention .mention").first.text_content() == "her"

    page.locator(".mention").first.hover()
    chain = page.locator("article .followed").all_text_contents()
    assert chain[:3] == ["Ana", "she", "her"]
    page.mouse.move(0, 0)
    for key, expected in ("Tab", None), ("Enter", "Ana"), ("n", "she"), ("n", "her"), ("p", "she"):
        page.keyboard.press(key)
        assert page.locator(".current").all_text_contents() == ([expected] if expected else [])
    page.keyboard.press("Escape")
    assert page.locator(".followed").count() == 0


def test_brackets_and_numbers_show_entities_without_colour(show):
    mention = show({"text": STORY}).locator(".mention").first
    assert mention.evaluate("e => getComputedStyle(e, '::after').content") in ('"]1"', '"]" "1"')


def test_errors_against_a_key_are_marked(show, predict, tmp_path):
    predict("(1) _ (2) _ (3 3) _ (1) _ (2) (4 4) _")
    sentences = [s.split() for s in ("Ana met Jon at the market .", "She gave him a lamp .")]
    clusters = [[[0, 0]], [[1, 1]], [[2, 2], [9, 9]], [[5, 5]], [[7, 7]], [[10, 11]]]
    row = {"doc_key": "d", "sentences": sentences, "clusters": clusters}
    page = show(row, "--key", tmp_path / "in.jsonl")
    faults = page.locator(".fault").evaluate_all(
        "all => all.map(e => [e.dataset.chain, e.textContent])"
    )
    assert faults == [["missed", "met"], ["boundary", "the market"], ["fused", "She"]]


def test_a_document_shows_itself_in_a_notebook(browser):
    page = browser.new_page()
    page.set_content(Resolver.load("rules")(f'{STORY} "{SCRIPT}')._repr_html_())
    frame = page.frame_locator("iframe")
    assert frame.locator("article").text_content() == f'{STORY} "{SCRIPT}'
    frame.locator(".mention").first.click()
    assert frame.locator(".current").text_content() == "Ana"
