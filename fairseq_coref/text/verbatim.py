"""Code and addresses: each is one word, and none is a mention."""

import re
from collections.abc import Iterable
from dataclasses import replace

from fairseq_coref.core.document import Document, Mention

_REST = r"[^\s<>\"`]{0,2000}[\w/]"
_ADDRESS = re.compile(
    rf"(?<![\w.+/@-])(?:[a-z][a-z+]{{1,15}}://{_REST}|www\.{_REST}"
    r"|(?:mailto:)?[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"
    rf"|(?:[\w-]{{1,63}}\.){{1,5}}[a-z]{{2,12}}/{_REST}"  # a host with a path
    rf"|(?:~|\.\.?)?/[\w.-]{{1,99}}/{_REST}|[A-Z]:\\{_REST})"  # a file's path
)
_MAY_HOLD_ADDRESS = re.compile(r"[/@\\]|www\.")
_CODE = re.compile("`[^`].*`")
_NAMES_NOTHING = re.compile(r"\W+|the|an?|['\u2019]s", re.IGNORECASE)


def masked(text: str, code: Iterable[tuple[int, int]]) -> str:
    """A copy of equal length, in which the tokenizer sees a plain word for each."""
    pieces, done = [], 0
    for start, end in code:
        pieces += [text[done:start], _plain_word(end - start)]
        done = end
    text = "".join([*pieces, text[done:]])
    if not _MAY_HOLD_ADDRESS.search(text):
        return text
    return _ADDRESS.sub(lambda address: _plain_word(len(address[0])), text)


def _plain_word(length: int) -> str:
    return "X".ljust(length, "x")  # with a capital, since it may start a sentence


def is_verbatim(word: str) -> bool:
    return not word.isalnum() and bool(_CODE.search(word) or _ADDRESS.match(word))


def without_verbatim(document: Document) -> Document:
    """A phrase such as "the `retries` option" stays. So does whatever a corpus marks."""
    words = document.words if document.paragraph_starts else ()
    verbatim = {position for position, word in enumerate(words) if is_verbatim(word.text)}

    def is_prose(mention: Mention) -> bool:
        rest = [words[at].text for at in mention.positions if at not in verbatim]
        return len(rest) == len(mention.positions) or not all(map(_NAMES_NOTHING.fullmatch, rest))

    if not verbatim or all(map(is_prose, document.mentions)):
        return document
    kept = [number for number, mention in enumerate(document.mentions) if is_prose(mention)]
    moved = {number: place for place, number in enumerate(kept)}
    antecedents = tuple(
        tuple((moved[earlier], share) for earlier, share in own if earlier in moved)
        for number, own in enumerate(document.antecedents)
        if number in moved
    )
    prose = document.with_entities(filter(is_prose, entity) for entity in document.entities)
    return replace(prose, antecedents=antecedents)
