"""Words and their tags, to and from the pieces of byte-pair encoding."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from fairseq_coref.core.tags import NO_MENTION, Bracket, format_tag, order_brackets, parse_tag

CONTINUES = "@@"


def joined_words(pieces: Sequence[str], lengths: Sequence[int]) -> list[str]:
    """`lengths` holds each word's number of pieces, of which all but the last are marked."""
    return [
        "".join(own.removesuffix(CONTINUES) for own in pieces[start : stop - 1]) + pieces[stop - 1]
        for start, stop in pairwise(accumulate(lengths, initial=0))
    ]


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
