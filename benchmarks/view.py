"""Time the HTML view of a long book in Chromium, which must be on the PATH.

python benchmarks/view.py litbank/train OUT.html [WORDS]

The book is the corpus's documents in a row, with their gold entities and a paragraph to each four
sentences. The largest entities of all the documents are joined, as the hero.
"""

import shutil
import sys
import time
from itertools import cycle
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from fairseq_coref.core.document import Document, in_order
from fairseq_coref.core.placing import placed
from fairseq_coref.formats import read_corpus
from fairseq_coref.resolving import results
from fairseq_coref.writing.views import html

# From the event to the end of the frame that shows its result.
WATCH = """for (const kind of ["click", "keydown", "mousemove"]) addEventListener(kind, (event) => {
  window.took = new Promise((done) => requestAnimationFrame(() =>
    setTimeout(() => done(performance.now() - event.timeStamp))));
}, true)"""
NOW = (
    "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
)


def book(corpus: Path, length: int) -> Document:
    sentences, hero, entities, words = [], [], [], 0
    for document in cycle(read_corpus(corpus)):
        largest, *others = sorted(document.entities, key=len, reverse=True)
        hero += [mention.shifted(words) for mention in largest]
        entities += [[mention.shifted(words) for mention in entity] for entity in others]
        sentences += document.sentences
        words += len(document.words)
        if words >= length:
            break
    lines = (" ".join(word.text for word in sentence) for sentence in sentences)
    text = "".join(line + (" " if n % 4 else "\n\n") for n, line in enumerate(lines, 1))
    return placed(Document("book", tuple(sentences), in_order([hero, *entities])), text)


corpus, out = map(Path, sys.argv[1:3])
document = book(corpus, int(sys.argv[3]) if sys.argv[3:] else 200_000)
started = time.process_time()
section = html.section("book", results.Document(document, "en"))
out.write_text(html.page_start("book") + section + html.page_end())
print(
    f"{len(document.words):,} words, {len(document.mentions):,} mentions, "
    f"{len(document.entities):,} entities, the largest {max(map(len, document.entities)):,}: "
    f"{out.stat().st_size / 1e6:.1f} MB, written in {time.process_time() - started:.1f} s of CPU"
)

with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    page.add_init_script(WATCH)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    def measure(name, action, times=1):
        before, waits = cpu(), []
        for _ in range(times):
            action()
            waits.append(page.evaluate("took") / 1000)
        each = (cpu() - before) / times
        print(f"{name:24}{median(waits):8.3f}{max(waits):8.3f}{each:8.3f}")

    def middle(selector: str) -> tuple[float, float]:
        box = page.evaluate("s => document.querySelector(s).getBoundingClientRect()", selector)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    page.goto(out.resolve().as_uri())
    print(f"{'Seconds':24}{'Median':>8}{'Most':>8}{'CPU':>8}")
    print(f"{'Load':24}{page.evaluate(NOW) / 1000:8.3f}{'':8}{cpu():8.3f}")
    hero = middle("nav button")
    measure("Point at the largest", lambda: page.mouse.move(*hero))
    measure("Hold it", lambda: page.mouse.click(*hero))
    measure("Step", lambda: page.keyboard.press("n"), 40)
    x, y = middle(".strip")
    jumps = cycle(range(-350, 350, 70))
    measure("Jump by the strip", lambda: page.mouse.click(x + next(jumps), y), 10)
    print(f"{'':24}now at {page.text_content('output')}")
    page.keyboard.press("/")
    letters = iter("mother")
    measure("Type a letter to search", lambda: page.keyboard.press(next(letters)), 6)
