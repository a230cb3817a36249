"""Write the corpora that `multilingual` trains on, cut or repeated to their share of each round.

python examples/bundled/multilingual/corpora.py CORPORA OUT
"""

import sys
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.core.windows import even_chunks, passages
from fairseq_coref.formats import read_corpus, write_corpus

CORPORA, OUT = map(Path, sys.argv[1:])
WRITTEN = Path(__file__).parents[3] / "corpus"
SCORED_NOVEL = "Manon_Lescaut"


def openings(documents: list[Document], words: int) -> list[Document]:
    """The start of many documents teaches more than the whole of a few."""
    return [next(passages(own, even_chunks(own, words))) for own in documents]


def first(documents: list[Document], words: int) -> list[Document]:
    totals = accumulate(len(own.words) for own in documents)
    return [own for own, total in zip(documents, totals, strict=True) if total <= words]


def repeated(documents: list[Document], times: int) -> list[Document]:
    return [replace(own, name=f"{own.name}-{n}") for n in range(times) for own in documents]


def given(name: str) -> list[Document]:
    return read_corpus(CORPORA / name, lenient=True)


def written_in(*languages: str) -> list[Document]:
    return [
        replace(text, name=f"{language}-{text.name}")
        for language in languages
        for text in read_corpus(WRITTEN / language / "train.txt")
    ]


french = [book for book in given("fr-litbank/train.jsonl.gz") if book.name != SCORED_NOVEL]
laws, english = given("democrat-legal/train.jsonl.gz"), read_corpus(WRITTEN / "english/train")
drama, dutch = given("gerdracor"), given("openboek/train")
japanese = given("wac/train.conllu.gz")
written, short_french = written_in("basque", "spanish", "chinese"), written_in("french")
# Round 2 is for French novels, and round 3 for short texts. Each has enough of the rest to keep it.
for name, rounds in {
    "novels.jsonl": (
        openings(given("litbank/train"), 200) + openings(french, 6000),
        openings(french, 6000),
        openings(french, 1000),
    ),
    "laws.jsonl": (
        openings(laws, 8000),
        openings(laws, 5000),
        openings(laws, 500) + repeated(short_french, 4),
    ),
    "gerdracor.jsonl": (drama, drama[::3], drama[1::9]),
    "openboek.jsonl": (dutch, openings(dutch, 8000), openings(dutch, 3000)),
    "wac.conllu": (first(japanese, 55_000), first(japanese[::-1], 25_000), first(japanese, 10_000)),
    "written-english.jsonl": (english[::2], english[1::4], english[3::8]),
    "written-others.jsonl": (repeated(written, 2), written, written[::2] + short_french),
}.items():
    for number, documents in enumerate(rounds, 1):
        (OUT / str(number)).mkdir(exist_ok=True)
        write_corpus(documents, OUT / str(number) / name)
