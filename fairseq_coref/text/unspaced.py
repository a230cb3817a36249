"""Words of the scripts that put no spaces between them, by ICU's dictionaries."""

from collections.abc import Iterable, Iterator

import regex
from icu4py.breakers import WordBreaker

from fairseq_coref.core.document import Token

UNSPACED = regex.compile(
    r"[[\p{L}\p{M}]&&[\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]]",
    regex.V1,
)
# The dictionary takes "he does not" and "my" for single words, which would hide their pronouns.
_PRONOUN = regex.compile(
    "^(?!(?:我[国國军軍方]|他[人乡鄉杀殺日]|[你您]好)$)([我你妳您他她它][们們]?+)(?=.)"
)
_KANA = regex.compile(r"[\p{Hira}\p{Kana}]")  # in Japanese, those characters start other words


def words_of(token: Token) -> Iterator[Token]:
    if token.text.isascii() or not UNSPACED.search(token.text):
        yield token
        return
    start = token.start_char
    pieces: Iterable[str] = WordBreaker(token.text, "und")
    if not _KANA.search(token.text):
        pieces = (own for word in pieces for own in _PRONOUN.split(word))
    for word in filter(None, pieces):
        yield Token(word, start, start + len(word))
        start += len(word)
