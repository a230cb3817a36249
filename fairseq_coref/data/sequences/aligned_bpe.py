"""Byte-pair encoding that keeps one tag per piece."""

import contextlib
import io
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise

from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from fairseq_coref.core.tags import NO_MENTION, Bracket, format_tag, order_brackets, parse_tag

CONTINUES = "@@"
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


def spread_tags(tags: Sequence[str], lengths: Sequence[int]) -> list[str]:
    """Opening brackets go to a word's first piece, and closing ones to its last."""
    spread = []
    for tag, length in zip(tags, lengths, strict=True):
        if length == 1:
            spread.append(tag)
            continue
        brackets = parse_tag(tag)
        # `1)|(1` stays together, since `(1` and then `1)` would read as a one-word mention.
        reopened = {bracket.label for bracket in brackets if not bracket.closes}
        closing = [bracket for bracket in brackets if not bracket.opens]
        first = [bracket for bracket in closing if bracket.label in reopened]
        first += [bracket._replace(closes=False) for bracket in brackets if bracket.opens]
        last = [b._replace(opens=False) for b in brackets if b.opens and b.closes]
        last += [bracket for bracket in closing if bracket.label not in reopened]
        spread += [format_tag(first), *[NO_MENTION] * (length - 2), format_tag(last)]
    return spread


def gather_tags(tags: Sequence[str], lengths: Sequence[int]) -> list[str]:
    """Undo `spread_tags`: one tag for each word, with the brackets of all its pieces."""
    bounds = pairwise(accumulate(lengths, initial=0))
    return [tags[start] if stop == start + 1 else _join(tags[start:stop]) for start, stop in bounds]


def _join(tags: Iterable[str]) -> str:
    opening, single, closing = (list[Bracket]() for _ in range(3))
    for bracket in (bracket for tag in tags for bracket in parse_tag(tag)):
        own = [i for i, opened in enumerate(opening) if opened.label == bracket.label]
        if bracket.opens:
            (single if bracket.closes else opening).append(bracket)
        elif own:
            single.append(opening.pop(own[-1])._replace(closes=True))
        else:
            closing.append(bracket)
    return format_tag(order_brackets(opening, single, closing))
