"""All that some figure is measured on, which no English model may train on."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from sources import gap_rows, json_rows, written

from fairseq_coref.core.document import Document
from fairseq_coref.core.files import read_text
from fairseq_coref.formats import read_corpus

_BIOGRAPHIES = "Lord Byron", "Emperor Norton"  # in GUM dev
_CORPORA = (
    "gum/dev.conllu.gz",
    "litbank-quotes/dev.jsonl.gz",
    "tne/dev.jsonl.gz",
    "craft/dev.jsonl.gz",
    "fantasycoref/dev.conll.gz",
)
_RUN, _RUNS = 8, 20  # a text that shares this many runs of so many words is no coincidence


class HeldOut:
    """Corpora share texts, so it goes by the words too, and not only by names."""

    def __init__(self, corpora: Path) -> None:
        wikicoref = read_corpus(corpora / "wikicoref/key.conll")
        gap = gap_rows(corpora / "gap/validation.tsv")
        asked = [row for path in corpora.glob("retrieval/*.gz") for row in json_rows(path)]
        self._titles = {
            *map(_title, _BIOGRAPHIES),
            *(_title(document.name) for document in wikicoref),
            *(_title(row["URL"]) for row in gap),
            *(_title(row["doc_key"]) for row in asked),
        }
        scored = (document for name in _CORPORA for document in read_corpus(corpora / name))
        texts = (
            *map(_text, (*scored, *wikicoref)),
            *(row["Text"] for row in gap),
            *(row["text"] for row in asked),
            *(row["sentence"] for row in json_rows(corpora / "winogrande/dev.jsonl.gz")),
            *(read_text(path, "utf-8") for path in corpora.glob("pdnc/*/novel_text.txt.gz")),
            *(text.text for text in written("dev")),
        )
        self._runs = {run for text in texts for run in _runs(text)}

    def add(self, documents: Iterable[Document]) -> None:
        self._runs.update(run for own in documents for run in _runs(_text(own)))

    def has_article(self, title_or_address: str) -> bool:
        return _title(title_or_address) in self._titles

    def has_text(self, document: Document) -> bool:
        runs = set(_runs(_text(document)))
        return len(runs & self._runs) > min(_RUNS, len(runs) // 2)


def _title(name: str) -> str:
    return unquote(name.rpartition("/wiki/")[2]).replace("_", " ").casefold()


def _text(document: Document) -> str:
    return " ".join(word.text for word in document.words)


def _runs(text: str) -> Iterator[int]:
    words = re.findall(r"[^\W_]+", text.casefold())
    return map(hash, zip(*(words[first:] for first in range(_RUN)), strict=False))
