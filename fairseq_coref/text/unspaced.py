"""Words of the scripts that put no spaces between them, by ICU's dictionaries."""

from collections.abc import Iterator

import regex
from icu4py.breakers import WordBreaker

from fairseq_coref.core.document import Token

UNSPACED = regex.compile(
    r"[[\p{L}\p{M}]&&[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]",
    regex.V1,
)
# The dictionary takes "he does not" and "my" for single words, which would hide their pronouns.
_PRONOUN = regex.compile(
    "^([我你您他她它][们們]?)(?=[的不是在也就都很还還会會要有说說想去把先再没沒留用讲講])"
)


def words_of(token: Token) -> Iterator[Token]:
    if token.text.isascii() or not UNSPACED.search(token.text):
        yield token
        return
    start = token.start_char
    pieces = (own for word in WordBreaker(token.text, "und") for own in _PRONOUN.split(word))
    for word in filter(None, pieces):
        yield Token(word, start, start + len(word))
        start += len(word)
