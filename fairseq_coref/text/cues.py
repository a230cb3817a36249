"""Surface cues that an encoder's subwords hide: capitals, sentence starts and quotation."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from fairseq_coref.core.document import Document, Word

SHAPES = 7
_STRAIGHT = str.maketrans("“”„«»‘’", '"""""' + "''")
_QUOTES = frozenset({'"', "``", "''", "「", "」"})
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


def shape_of(word: Word) -> int:
    text = word.text
    tests = (
        word.is_empty,
        len(text) > 1 and text.isupper(),
        text[:1].isupper(),
        text.islower(),
        any(map(str.isdigit, text)),
        any(map(str.isalpha, text)),
        True,
    )
    return tests.index(True)


def read_cues(document: Document) -> Iterator[Cues]:
    quoted, quotes = False, 0
    for number, sentence in enumerate(document.sentences):
        last = len(sentence) - 1
        for index, word in enumerate(sentence):
            if normalize(word.text) in _QUOTES:
                # A sentence's edge tells which way a mark faces, so one stray mark does not
                # turn the rest of the document inside out.
                quoted = index == 0 if last and index in (0, last) else not quoted
                quotes += 1
            yield Cues(shape_of(word), index == 0, quoted, quotes, number)
