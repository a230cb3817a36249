"""Turn what a user hands over into a document, within the limits of size."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import regex

from fairseq_coref.core.document import Document, Word
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.placing import placed
from fairseq_coref.text.detection import detect_language
from fairseq_coref.text.given import (
    MAX_CHARACTERS,
    MAX_WORDS,
    Text,
    Written,
    are_messages,
    check_limit,
    transcript,
)
from fairseq_coref.text.language import AUTO
from fairseq_coref.text.raw import TextSplitter
from fairseq_coref.text.splitting import split_text

_TAG_OR_SCRIPT = re.compile(r"<(script|style)\b.*?(</\1|$)|<[^<>]*>", re.DOTALL | re.IGNORECASE)
_ABOUT_A_WORD = regex.compile(
    r"[\p{Han}\p{Hira}\p{Kana}]{1,2}|['\u2019]?\w++(?:(?:[-.]|(?<=\d),(?=\d))\w++)*+|\.+|-+|\S"
)


def take_in(name: str, given: Text, splitter: TextSplitter) -> Document:
    """`given` is raw text, messages, a list of tokens, or a list of sentences of tokens."""
    if are_messages(given):
        given = transcript(name, given)
    if isinstance(given, str | Written):
        document = _of_raw(name, Written(given) if isinstance(given, str) else given, splitter)
    elif _are_tokens(given):
        check_limit(name, len(given), MAX_WORDS, "words")
        _check_encodable(name, "".join(map(str, given)))
        tokens = [str(token) for token in given]
        splitter = splitter.for_text(" ".join(tokens))
        document = in_language(_of_sentences(name, splitter.group(tokens)), splitter.language)
    elif isinstance(given, list | tuple) and all(map(_are_tokens, given)):
        check_limit(name, sum(map(len, given)), MAX_WORDS, "words")
        _check_encodable(name, "".join(map("".join, given)))
        document = in_language(_of_sentences(name, given), splitter.language)
    else:
        raise TypeError(f"{name}: expected a string, or a list of tokens, sentences or turns.")
    check_size(document)
    return document


def in_language(document: Document, language: str) -> Document:
    """For words that are cut already. A language that the document has stays."""
    if document.language:
        return document
    if language == AUTO:
        language = detect_language(" ".join(word.text for word in document.words))
    return replace(document, language=language)


def _of_raw(name: str, raw: Written, splitter: TextSplitter) -> Document:
    check_limit(name, len(raw.text), MAX_CHARACTERS)
    _check_encodable(name, raw.text)
    _check_words(name, _TAG_OR_SCRIPT.sub(" ", raw.text) if raw.markup == "html" else raw.text)
    return split_text(name, raw, splitter)


def _check_words(name: str, text: str) -> None:
    """By a count that takes no time or memory, so that a text is not split only to be refused."""
    if len(text) > MAX_WORDS:
        check_limit(name, sum(1 for _ in _ABOUT_A_WORD.finditer(text)), MAX_WORDS, "words")


def _check_encodable(name: str, text: str) -> None:
    if half := re.search("[\ud800-\udfff]", text):
        raise InputError(
            f"{name}: holds {half[0]!a}, which is no character. Decode the text again."
        )


def _are_tokens(given: object) -> bool:
    return isinstance(given, list | tuple) and all(isinstance(token, str) for token in given)


def _of_sentences(name: str, sentences: Iterable[Sequence[str]]) -> Document:
    words = tuple(tuple(map(Word, sentence)) for sentence in sentences if sentence)
    return placed(Document(name, words))


def check_size(document: Document) -> None:
    check_limit(document.place(), len(document.words), MAX_WORDS, "words")
