"""Moses tokenization that keeps character offsets and never alters a character."""

import re
import unicodedata

from sacremoses import MosesTokenizer

from fairseq_coref.core.document import Token

# Written without their last full stop. Moses keeps those with an inner one (K.a., e.a.) anyway.
_BASQUE_ABBREVIATIONS = "adib and arg art etab etorb h.d ik jn lib or orr tel zenb zk"
_STAND_IN = "x"
_NEGATION = re.compile(r"[a-z]n't", re.IGNORECASE)


class OffsetTokenizer:
    def __init__(self, language: str = "en") -> None:
        self._language = language
        self._moses = MosesTokenizer(language)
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

    def tokenize_sentence(self, text: str) -> list[Token]:
        """A sentence's last full stop is a token even after one letter, as in "So did I."."""
        tokens = self.tokenize(text)
        if tokens and re.fullmatch(r"\w\.", tokens[-1].text):
            word, start, end = tokens.pop()
            tokens += [Token(word[0], start, end - 1), Token(".", end - 1, end)]
        return tokens


def _mask(character: str) -> str:
    """Moses deletes control characters, and splits words at accents and soft hyphens."""
    if character.isspace():
        return " "
    if unicodedata.category(character) in ("Cc", "Cf", "Mn", "Mc", "Me"):
        return _STAND_IN
    return "'" if character == "\u2019" else character
