"""Byte-pair encoding that keeps one tag per piece."""

import contextlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping

from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from fairseq_coref.core.pieces import CONTINUES

# subword-nmt splits its input at white space, and reserves </w>. Longer words are not language.
_SEGMENTABLE = re.compile(r"(?!.*</w>)\S{2,200}")


class AlignedBpe:
    """`codes` is the text of a subword-nmt codes file. With no merges, words stay whole."""

    def __init__(self, codes: str) -> None:
        self.codes = codes
        merges = [line for line in codes.split("\n") if line and not line.startswith("#version:")]
        self._bpe = BPE(io.StringIO(codes), separator="") if merges else None

    @classmethod
    def learn(cls, words: Iterable[str] | Mapping[str, int], merges: int) -> "AlignedBpe":
        """From running words, or from each word's count."""
        counts = Counter(words).items()
        vocabulary = io.StringIO(
            "".join(f"{w} {n}\n" for w, n in counts if _SEGMENTABLE.fullmatch(w))
        )
        codes = io.StringIO()
        # It raises when no pair is left to merge. The merges up to there are complete.
        with contextlib.redirect_stderr(io.StringIO()), contextlib.suppress(ValueError):
            learn_bpe(vocabulary, codes, merges, is_dict=True)
        return cls(codes.getvalue())

    def split(self, word: str) -> list[str]:
        """Pieces that join to the word, unmarked."""
        if self._bpe is None or not _SEGMENTABLE.fullmatch(word):
            return [word]
        return self._bpe.segment_tokens([word])

    def segment(self, words: Iterable[str]) -> tuple[list[str], list[int]]:
        """Marked pieces, and how many each word has.

        The counts are the word boundaries. The marks cannot be, as a word may end in `@@`.
        """
        split = [self.split(word) for word in words]
        marked = [[piece + CONTINUES for piece in pieces[:-1]] + pieces[-1:] for pieces in split]
        return [piece for pieces in marked for piece in pieces], list(map(len, split))
