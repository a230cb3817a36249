"""Write all that `multilingual` learns from into the current folder.

python examples/bundled/multilingual/corpora.py CORPORA [SHARE]

The first round trains on gold/, the second on more/, and the last on a third of gold/, in thin/.
dev/ shows how training goes.
A SHARE below 1 shortens all.
"""

import logging
import random
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from japanese import as_raw_text

from fairseq_coref.core.document import Document
from fairseq_coref.core.files import write_json
from fairseq_coref.core.windows import even_chunks, passages
from fairseq_coref.formats import read_corpus, write_corpus

sys.path.append(str(Path(__file__).parents[1]))
from kept_out import FRENCH_NOVEL, GUM_GENRES

CORPORA, SHARE = Path(sys.argv[1]), float(sys.argv[2]) if sys.argv[2:] else 1.0
WRITTEN = Path(__file__).parents[3] / "corpus"
WRITTEN_LANGUAGES = "Basque Chinese French German Italian Portuguese Russian Spanish".split()
WRITTEN_COPIES = 3  # they are all that it sees of most of those languages
COPIES_AGAIN, SHARE_AGAIN = 2, 0.75  # the second round is shorter
ALL, DEV_WORDS = 1_000_000, 2_000

# By language, source and document, so that one which both rounds see counts once.
lengths: dict[str, dict[str, dict[str, int]]] = defaultdict(lambda: defaultdict(dict))


@cache
def given(name: str) -> list[Document]:
    return read_corpus(CORPORA / name, lenient=True)


def drawn(documents: Iterable[Document], words: int = ALL, again: bool = False) -> list[Document]:
    """`again` draws from the other end, so that those left out before come first."""
    listed, kept, total = list(documents), [], 0
    random.Random(1).shuffle(listed)
    while listed and total < words * SHARE * (SHARE_AGAIN if again else 1):
        kept.append(listed.pop(0 if again else -1))
        total += len(kept[-1].words)
    return kept


def openings(documents: Iterable[Document], words: int) -> list[Document]:
    """The start of many documents teaches more than the whole of a few."""
    return [next(passages(own, even_chunks(own, words))) for own in documents]


def counted(documents: list[Document], language: str, source: str) -> list[Document]:
    lengths[language][source] |= {own.key.removesuffix("-raw"): len(own.words) for own in documents}
    return documents


def written(language: str, again: bool) -> list[Document]:
    folder = WRITTEN / language.lower()
    paths = sorted(path for path in folder.glob("*.txt") if path.stem != "dev")
    paths += sorted(folder.glob("second/*.txt")) if again else []
    texts = (replace(own, name=f"{language}-{own.name}") for p in paths for own in read_corpus(p))
    return counted(drawn(texts), language, "written")


def copies(documents: Sequence[Document], count: int) -> list[Document]:
    """With no source, or its row would be written under its old name."""
    numbered = ((number, own) for number in range(count) for own in documents)
    return [replace(own, name=f"{own.name}-{number}", source=None) for number, own in numbered]


def gold(again: bool) -> dict[str, list[Document]]:
    draw = partial(drawn, again=again)
    gum = draw((own for own in given("gum/train.conllu.gz") if own.genre not in GUM_GENRES), 60_000)
    ontogum = {own.name: own for own in given("ontogum/train.conllu.gz")}
    novels = (own for own in given("fr-litbank/train.jsonl.gz") if own.name != FRENCH_NOVEL)
    japanese = draw(given("wac/train.conllu.gz"), 160_000)
    indonesian = draw(given("indocoref/train.jsonl.gz"), 80_000)
    korean = draw(given("koconovel/train.jsonl.gz"), 120_000)
    count = COPIES_AGAIN if again else WRITTEN_COPIES
    texts = {language: copies(written(language, again), count) for language in WRITTEN_LANGUAGES}
    each = {
        "gum.conllu": ("English", "GUM", gum),
        "written-english.jsonl": (
            "English",
            "written",
            draw(read_corpus(WRITTEN / "english/train"), 45_000),
        ),
        "litbank.jsonl": ("English", "LitBank", draw(openings(given("litbank/train"), 300))),
        "fr-litbank.jsonl": ("French", "fr-litbank", draw(openings(novels, 8000))),
        "democrat.jsonl": (
            "French",
            "Democrat",
            draw(openings(given("democrat-legal/train.jsonl.gz"), 8000)),
        ),
        "gerdracor.jsonl": ("German", "GerDraCor", draw(given("gerdracor"))),
        "openboek.jsonl": ("Dutch", "OpenBoek", draw(given("openboek/train"))),
        "korkor.conllu": ("Hungarian", "KorKor", draw(given("korkor/train.conllu.gz"))),
        "wac.conllu": ("Japanese", "WAC", japanese[::2]),
        "wac-raw.conllu": ("Japanese", "WAC", list(map(as_raw_text, japanese[1::2]))),
        "narc.jsonl": ("Norwegian", "NARC", draw(given("narc/train.jsonl.gz"), 220_000)),
        "indocoref.jsonl": ("Indonesian", "IndoCoref", indonesian),
        "koconovel.jsonl": ("Korean", "KoCoNovel", korean),
    }
    return {name: counted(documents, *about) for name, (*about, documents) in each.items()} | {
        "ontogum.conllu": [ontogum[own.name] for own in gum],
        "written.jsonl": [own for documents in texts.values() for own in documents],
        "written-french.jsonl": texts["French"],
        "german.jsonl": texts["German"],
        "basque.jsonl": texts["Basque"],
    }


def dev() -> dict[str, list[Document]]:
    return {
        "narc.jsonl": drawn(given("narc/dev.jsonl.gz"), DEV_WORDS),
        "openboek.jsonl": openings(given("openboek/dev"), DEV_WORDS),
        "korkor.conllu": drawn(given("korkor/dev.conllu.gz"), DEV_WORDS),
    }


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # the corpora's known quirks
    folders = {"gold": gold(again=False), "more": gold(again=True), "dev": dev()}
    folders["thin"] = {name: documents[::3] for name, documents in folders["gold"].items()}
    for folder, corpora in folders.items():
        for name, documents in corpora.items():
            write_corpus(documents, Path(folder, name))
    words = {
        language: {source: sum(own.values()) for source, own in sources.items()}
        for language, sources in lengths.items()
    }
    write_json(Path("words.json"), words)  # last, as it says that this stage is done
