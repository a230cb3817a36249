"""Turn what a user hands over into a document, within the limits of size."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from fairseq_coref.core.document import Document, Word
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.located import Located
from fairseq_coref.text.raw import TextSplitter

MAX_CHARACTERS = 5_000_000
MAX_WORDS = 1_000_000
_BATCH_WORDS = 2000
_BATCH_DOCUMENTS = 64

Text = str | Sequence[str] | Sequence[Sequence[str]]
T = TypeVar("T")


def locate(name: str, given: Text, splitter: TextSplitter) -> Located:
    """`given` is raw text, a list of tokens, or a list of sentences of tokens."""
    if isinstance(given, str):
        _check(name, len(given), MAX_CHARACTERS, "characters")
        _check_encodable(name, given)
        located = Located.of_tokens(name, given, splitter.split(given))
    elif _are_tokens(given):
        _check(name, len(given), MAX_WORDS, "words")
        _check_encodable(name, "".join(map(str, given)))
        located = _of_sentences(name, splitter.group([str(token) for token in given]))
    elif isinstance(given, list | tuple) and all(map(_are_tokens, given)):
        _check_encodable(name, "".join(map("".join, given)))
        located = _of_sentences(name, given)
    else:
        raise TypeError(f"{name}: expected a string, a list of tokens, or a list of such lists.")
    check_size(located.document)
    return located


def _check_encodable(name: str, text: str) -> None:
    if half := re.search("[\ud800-\udfff]", text):
        raise InputError(
            f"{name}: holds {half[0]!a}, which is no character. Decode the text again."
        )


def _are_tokens(given: object) -> bool:
    return isinstance(given, list | tuple) and all(isinstance(token, str) for token in given)


def _of_sentences(name: str, sentences: Iterable[Sequence[str]]) -> Located:
    words = tuple(tuple(map(Word, sentence)) for sentence in sentences if sentence)
    return Located.of_document(Document(name, words))


def check_size(document: Document) -> None:
    _check(document.place(), len(document.words), MAX_WORDS, "words")


def _check(name: str, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(
            f"{name}: has {size:,} {unit}, and one document may have {limit:,}. Split it."
        )


def in_batches(
    items: Iterable[T],
    words_in: Callable[[T], int],
    max_words: int = _BATCH_WORDS,
    max_items: int = _BATCH_DOCUMENTS,
) -> Iterator[list[T]]:
    """Consecutive items, up to a bound on their words and their number."""
    batch: list[T] = []
    words = 0
    for item in items:
        size = words_in(item)
        if batch and words + size > max_words:
            yield batch
            batch, words = [], 0
        batch.append(item)
        words += size
        if words >= max_words or len(batch) >= max_items:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch
