"""A document together with its text, and the place of each word in that text."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairseq_coref.core.document import Document, Mention, Token, Word


@dataclass(frozen=True)
class Located:
    document: Document
    text: str
    offsets: Sequence[tuple[int, int]]  # [start, end) of each word, in characters

    @classmethod
    def of_tokens(cls, name: str, text: str, sentences: Sequence[Sequence[Token]]) -> "Located":
        words = tuple(
            tuple(
                Word(t.text, space_after=not text[t.end_char : t.end_char + 1].strip())
                for t in sentence
            )
            for sentence in sentences
        )
        offsets = [(t.start_char, t.end_char) for sentence in sentences for t in sentence]
        return cls(Document(name, words), text, offsets)

    @classmethod
    def of_document(cls, document: Document, text: str | None = None) -> "Located":
        """In `text` if it holds the words in order, and else in the words joined by spaces."""
        if text is not None and (found := _find_words(document, text)) is not None:
            return cls(document, text, found)
        offsets, start = [], 0
        for word in document.words:
            offsets.append((start, start + len(word.text)))
            start += len(word.text) + 1
        return cls(document, " ".join(word.text for word in document.words), offsets)

    def characters(self, mention: Mention) -> tuple[int, int]:
        return self.offsets[mention.start][0], self.offsets[mention.end][1]

    def text_of(self, mention: Mention) -> str:
        return self.text[slice(*self.characters(mention))]


def _find_words(document: Document, text: str) -> list[tuple[int, int]] | None:
    offsets, end = [], 0
    for word in document.words:
        start = text.find(word.text, end)
        if start < 0 or any(map(str.isalnum, text[end:start])):
            return None
        end = start + len(word.text)
        offsets.append((start, end))
    return offsets
