"""Moses tokenization that keeps character offsets and never alters a character."""

import re
import unicodedata
from functools import lru_cache
from itertools import accumulate, pairwise

import regex

from fairseq_coref.core.document import Token

# Written without their last full stop. Moses keeps those with an inner one (K.a., e.a.) anyway.
_BASQUE_ABBREVIATIONS = "adib and arg art etab etorb h.d ik jn lib or orr tel zenb zk"
_STAND_IN = "x"
_SPLIT_AT_APOSTROPHES = ("en", "fr", "it", "ca")
_OTHER_LETTER = regex.compile(r"[\p{Lo}\p{Lm}]")  # Moses knows few of the scripts with no case
_APOSTROPHE_IN_A_WORD = regex.compile(r"(?<=\p{L})'(?=\p{L})")
_BEFORE_NO_CLITIC = regex.compile(r"(?i)(?<=\p{L})'(?=\p{L})(?!(?:[sdmt]|ll|re|ve|em)\b)")
_DUTCH_CLITIC = re.compile(r"(?<!\w)'(?=[tsnkmr]\b)")
_FRENCH_PRONOUNS = "je|tu|ils?|elles?|on|nous|(?<!rendez-)vous|moi|toi|lui|leur|les?|la|ce|en|y"
_FRENCH_CLITICS = re.compile(rf"(?:-t)?(?:-(?:{_FRENCH_PRONOUNS})){{1,2}}$", re.IGNORECASE)
_CHUNK = re.compile(r"(?:Mrs?|Ms|Dr)\.(?=[A-Z][a-z])|\S+")
_ADDRESS = re.compile(
    r"\b(?:https?://|www\.)[^\s<>\"]{0,2000}[\w/]|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"
)
_NEGATION = re.compile(r"[a-z]n't", re.IGNORECASE)


class OffsetTokenizer:
    def __init__(self, language: str = "en") -> None:
        from sacremoses import MosesTokenizer  # slow, and corpora and scores do without it

        self._language = language
        self._moses = MosesTokenizer(language)
        self._cached_spans = lru_cache(maxsize=50_000)(self._spans)
        if language == "eu":
            known = _BASQUE_ABBREVIATIONS.split()
            self._moses.NONBREAKING_PREFIXES = known + [word.capitalize() for word in known]
            self._moses.NUMERIC_ONLY_PREFIXES = []

    def tokenize(self, text: str) -> list[Token]:
        """Every character but white space is in exactly one token."""
        # Moses reads a copy of equal length, and only the lengths of its tokens are used.
        masked = "".join(map(_mask, text))
        masked = re.sub("DOTMULTI", _STAND_IN * 8, masked)  # its own marker for an ellipsis
        # Moses leaves a dash of two hyphens inside a word.
        tokens: list[Token] = []
        offset = 0
        for piece in self._moses.tokenize(re.sub("-{2,}", r" \g<0> ", masked), escape=False):
            start = masked.index(piece, offset)
            if self._language == "en" and _NEGATION.fullmatch(
                masked, max(0, start - 2), start + len(piece)
            ):
                _, first, _ = tokens.pop()  # "do n't", as corpora have it, for Moses' "don 't"
                start -= 1
                tokens += [Token(text[first:start], first, start)] if first < start else []
            offset = masked.index(piece, offset) + len(piece)
            tokens.append(Token(text[start:offset], start, offset))
        return tokens

    def spans_of_sentence(self, text: str) -> list[tuple[int, int]]:
        """Its last full stop is a token even after one letter, as in "So did I."."""
        spans = []
        for chunk in _CHUNK.finditer(text):
            if chunk[0].isascii() and chunk[0].isalnum():
                spans.append(chunk.span())
                continue
            following = text[chunk.end() : chunk.end() + 2].strip()
            after = following and (
                "x" if following.islower() else "1" if following.isdigit() else "X"
            )
            start = chunk.start()
            spans += [(start + a, start + b) for a, b in self._cached_spans(chunk[0], after)]
        if spans and re.fullmatch(r"\w\.", text[slice(*spans[-1])]):
            start, end = spans.pop()
            spans += [(start, end - 1), (end - 1, end)]
        return spans

    def _spans(self, chunk: str, after: str) -> list[tuple[int, int]]:
        """Moses is slow, and sees no more of a word's neighbours than the kind of the next letter.

        With no word before it, an opening quotation mark would stick to the chunk.
        """
        masked = _ADDRESS.sub(lambda address: _STAND_IN * len(address[0]), chunk)
        masked = _OTHER_LETTER.sub(_STAND_IN, masked)
        if self._language not in _SPLIT_AT_APOSTROPHES:
            masked = _APOSTROPHE_IN_A_WORD.sub(_STAND_IN, masked)
        elif self._language == "en":
            masked = _BEFORE_NO_CLITIC.sub(_STAND_IN, masked)
        if self._language in ("nl", "af"):
            masked = _DUTCH_CLITIC.sub(_STAND_IN, masked)
        tokens = self.tokenize(f"x {masked} {after}")[1 : -1 if after else None]
        if self._language == "fr":
            tokens = [part for token in tokens for part in _apart_from_clitics(token)]
        return [(token.start_char - 2, token.end_char - 2) for token in tokens]


def _apart_from_clitics(token: Token) -> list[Token]:
    """The pronoun of `dit-il` is a mention. Each hyphen is a word, as in the French novels."""
    clitics = _FRENCH_CLITICS.search(token.text, 1)
    if not clitics:
        return [token]
    parts = [token.text[: clitics.start()], *re.findall("-|[^-]+", clitics[0])]
    edges = pairwise(accumulate(map(len, parts), initial=token.start_char))
    return [Token(part, *own) for part, own in zip(parts, edges, strict=True)]


def _mask(character: str) -> str:
    """Moses deletes control characters, and splits words at accents and soft hyphens."""
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cc", "Cf", "Mn", "Mc", "Me"):
        return _STAND_IN
    return "'" if character == "\u2019" else character
