"""Surface cues that an encoder's subwords hide: capitals, sentence starts and quotation."""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import regex

from fairseq_coref.core.document import Document
from fairseq_coref.text.quotations import DOUBLE_MARKS, quoted_runs

SHAPES = 7
DECORATION = regex.compile(r"_*|\*\*+|[\p{Extended_Pictographic}\p{Regional_Indicator}].*")
_REMEMBERED_WORDS = 50_000
_STRAIGHT = str.maketrans("“”„«»‘’", '"""""' + "''")
_QUOTES = DOUBLE_MARKS - {*"『』"}  # which no stored model has seen as marks in a corpus
_TREEBANK_ESCAPES = {
    "``": '"',
    "''": '"',
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}


class Cues(NamedTuple):
    shape: int
    starts_sentence: bool
    is_quoted: bool
    quotes_before: int
    sentence: int


def normalize(text: str) -> str:
    """One spelling of each accent and quotation mark. For the model only, never for output."""
    if text.isascii():
        return _TREEBANK_ESCAPES.get(text, text)
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return unicodedata.normalize("NFC", visible).translate(_STRAIGHT)


@lru_cache(maxsize=_REMEMBERED_WORDS)
def _shape(text: str, is_empty: bool) -> int:
    tests = (
        is_empty,
        len(text) > 1 and text.isupper(),
        text[:1].isupper(),
        text.islower(),
        any(map(str.isdigit, text)),
        any(map(str.isalpha, text)),
        True,
    )
    return tests.index(True)


def read_cues(document: Document) -> Iterator[Cues]:
    changes = _marks_of_text(document) if document.paragraph_starts else _marks_of_corpus(document)
    quoted, quotes, position = False, 0, 0
    for number, sentence in enumerate(document.sentences):
        for index, word in enumerate(sentence):
            if position in changes:
                quoted, quotes = changes[position], quotes + 1
            position += 1
            yield Cues(_shape(word.text, word.is_empty), index == 0, quoted, quotes, number)


def _marks_of_text(document: Document) -> dict[int, bool]:
    """Where speech begins or ends, and whether the words from there on are quoted."""
    changes: dict[int, bool] = {}
    for first, last, is_closed in quoted_runs(document):
        changes |= {first: True, last + (not is_closed): False}
    return changes


def _marks_of_corpus(document: Document) -> dict[int, bool]:
    changes, quoted = {}, False
    for start, sentence in zip(document.sentence_starts, document.sentences, strict=False):
        last = len(sentence) - 1
        for index, word in enumerate(sentence):
            if normalize(word.text) in _QUOTES:
                # A sentence's edge tells which way a mark faces, so one stray mark does not
                # turn the rest of the document inside out.
                quoted = index == 0 if last and index in (0, last) else not quoted
                changes[start + index] = quoted
    return changes
