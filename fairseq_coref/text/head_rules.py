"""Guess the head of a mention from its words, where neither a model nor a tree gives one.

The heads are those of Universal Dependencies: the noun, and the first word of a person's name.
"""

from collections.abc import Sequence

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.heads import head_of

_NOUN_LAST = frozenset("eu fi hi hu ja ko mn ta tr zh".split())
_NOUN_FIRST = frozenset("ca es fr gl it pt ro".split())
_SHORTEST_NOUN = 4  # letters; in those languages, most shorter words are determiners
# What follows the noun in English, Dutch and German.
_AFTER_NOUN = {
    "en": "of in on at for with from to by about as between into over under like around that "
    "which who whom whose where when and or i you he she we they",
    "nl": "van in op aan voor met uit naar bij over te die dat waar en of",
    "de": "von vom in im an am auf für mit aus zu zum zur bei über des der und oder",
}
_ENDS_NOUN = {language: frozenset(words.split()) for language, words in _AFTER_NOUN.items()}
_BREAKS = frozenset(",(:;\u2013\u2014")
_POSSESSIVE = frozenset({"'s", "\u2019s"})


def with_guessed_heads(document: Document) -> Document:
    if all(head_of(mention, document) is not None for mention in document.mentions):
        return document
    return document.with_entities(
        [
            m._replace(head=guess_head(m, document)) if head_of(m, document) is None else m
            for m in own
        ]
        for own in document.entities
    )


def guess_head(mention: Mention, document: Document) -> int:
    language, words = document.language or "en", document.words
    overt = [position for position in mention.positions if not words[position].is_empty]
    if language not in _NOUN_LAST:
        overt = _up_to_noun(overt, document, _ENDS_NOUN.get(language, frozenset()))
    spelled = {position: words[position].text for position in overt}
    nouns = [i for i, w in spelled.items() if w not in _POSSESSIVE and any(map(str.isalnum, w))]
    if not nouns:
        return mention.start
    if mention.kind == "person" and all(spelled[position].istitle() for position in nouns):
        return nouns[spelled[nouns[0]] in ("The", "A") and len(nouns) > 1]
    if language in _NOUN_FIRST:
        return next((i for i in nouns if len(spelled[i]) >= _SHORTEST_NOUN), nouns[-1])
    return nouns[-1]


def _up_to_noun(positions: Sequence[int], document: Document, enders: frozenset[str]) -> list[int]:
    for index, position in enumerate(positions[1:], 1):
        word = document.words[position].text
        if word in _BREAKS or word.lower() in enders:
            return list(positions[:index])
    return list(positions)
