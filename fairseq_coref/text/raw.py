"""Split raw text into sentences of tokens, each with its place in the text as it was given."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from typing import NamedTuple

import regex
import sentencex

from fairseq_coref.core.document import Token
from fairseq_coref.text.cues import normalize
from fairseq_coref.text.language import language_code
from fairseq_coref.text.moses import OffsetTokenizer

_LINE_END = r"(?:\r\n|[\n\x0b\x85\u2028]|\r(?!\n))"
_PARAGRAPH_END = re.compile(rf"{_LINE_END}[^\S\r\n\x0b\x85\u2028]*{_LINE_END}|[\f\u2029]")
_GRAPHEME = regex.compile(r"\X")
_ZERO_WIDTH_SPACE = "\u200b"


class _Plain(NamedTuple):
    """A paragraph with one character for each that a reader sees, and where each came from.

    Line wrapping, curly quotes, decomposed accents and invisible marks are all gone from it, so
    none of them can move a boundary.
    """

    text: str
    starts: list[int]
    ends: list[int]


class TextSplitter:
    def __init__(self, language: str = "en") -> None:
        self.language = language_code(language)
        self._tokenizer = OffsetTokenizer(self.language)

    def split(self, text: str) -> list[list[Token]]:
        sentences = []
        for start, stop in _paragraphs(text):
            plain = _plain(text, start, stop)
            for first, last in self._sentence_ranges(plain.text):
                spans = [
                    (plain.starts[first + token.start_char], plain.ends[first + token.end_char - 1])
                    for token in self._tokenizer.tokenize_sentence(plain.text[first:last])
                ]
                sentences.append([Token(text[a:b], a, b) for a, b in spans])
        return [sentence for sentence in sentences if sentence]

    def group(self, tokens: Sequence[str]) -> list[list[str]]:
        """Group given tokens into sentences. No token is split or joined."""
        spelled = [" ".join(normalize(token).split()) for token in tokens]
        # The splitter expects punctuation to lean on the word before it.
        spaced = [t if re.fullmatch(r"[.,;:!?)\]]+", t) else f" {t}" for t in spelled]
        ends = [last for _, last in self._sentence_ranges("".join(spaced))]
        last_characters = accumulate(map(len, spaced), initial=-1)
        next(last_characters)
        numbers = (bisect_right(ends, offset) for offset in last_characters)
        groups = groupby(zip(numbers, tokens, strict=True), key=lambda pair: pair[0])
        return [[token for _, token in group] for _, group in groups]

    def _sentence_ranges(self, text: str) -> Iterator[tuple[int, int]]:
        """Ranges that cover the whole text, whatever the library leaves between its sentences."""
        boundaries = sentencex.get_sentence_boundaries(self.language, text)
        starts = sorted({0, *(boundary["start_index"] for boundary in boundaries)})
        return zip(starts, [*starts[1:], len(text)], strict=True)


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for end in _PARAGRAPH_END.finditer(text):
        yield start, end.start()
        start = end.end()
    yield start, len(text)


def _plain(text: str, start: int, stop: int) -> _Plain:
    characters: list[str] = []
    starts, ends = [], []
    for grapheme in _GRAPHEME.finditer(text, start, stop):
        character = _stand_in(grapheme[0])
        if character and (character != " " or (characters and characters[-1] != " ")):
            characters.append(character)
            # A stray accent forms a grapheme with the space before it.
            starts.append(grapheme.end() - len(grapheme[0].lstrip() or grapheme[0]))
            ends.append(grapheme.end())
    return _Plain("".join(characters), starts, ends)


def _stand_in(grapheme: str) -> str:
    """One character, a space for what separates words, or nothing for what is invisible."""
    if len(grapheme) == 1 and grapheme.isascii():
        return grapheme if grapheme.isprintable() else " "
    if grapheme == _ZERO_WIDTH_SPACE or unicodedata.category(grapheme[0]) == "Cc":
        return " "
    return normalize(grapheme).strip()[:1] or (" " if grapheme[0].isspace() else "")
