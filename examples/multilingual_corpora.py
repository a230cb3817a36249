"""Write the corpora that `multilingual` trains on, each cut or repeated to its share of an epoch.

python examples/multilingual_corpora.py CORPORA OUT
"""

import sys
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.core.windows import even_chunks, passages
from fairseq_coref.formats import read_corpus, write_corpus

CORPORA, OUT = map(Path, sys.argv[1:])
WRITTEN = Path(__file__).parents[1] / "corpus"


def openings(documents: list[Document], words: int) -> list[Document]:
    """The start of many documents teaches more than the whole of a few."""
    return [next(passages(own, even_chunks(own, words))) for own in documents]


def first(documents: list[Document], words: int) -> list[Document]:
    totals = accumulate(len(own.words) for own in documents)
    return [own for own, total in zip(documents, totals, strict=True) if total <= words]


def repeated(documents: list[Document], times: int) -> list[Document]:
    return [replace(own, name=f"{own.name}-{n}") for n in range(times) for own in documents]


french = read_corpus(CORPORA / "fr-litbank/train.jsonl.gz")
french = [book for book in french if book.name != "Manon_Lescaut"]  # which is scored
novels = openings(read_corpus(CORPORA / "litbank/train"), 200) + openings(french, 6000)
written = [
    replace(text, name=f"{language}-{text.name}")
    for language in ("basque", "spanish", "chinese")
    for text in read_corpus(WRITTEN / language / "train.txt")
]
for name, documents in {
    "novels.jsonl": novels,
    "laws.jsonl": openings(read_corpus(CORPORA / "democrat-legal/train.jsonl.gz"), 8000),
    "wac.conllu": first(read_corpus(CORPORA / "wac/train.conllu.gz"), 55_000),
    "written-english.jsonl": read_corpus(WRITTEN / "english/train")[::2],
    "written-others.jsonl": repeated(written, 2),
}.items():
    write_corpus(documents, OUT / name)
