"""Entities as one tag per word: `(1` opens a mention, `1)` closes it, `(1)` does both."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from fairseq_coref.core.document import Entity, Mention, in_order, reading_order

NO_MENTION = "_"
ANY_ENTITY = "*"  # the label of mention-only tags
BLANK_TAGS = frozenset({"_", "-", ""})

_BRACKET = re.compile(r"\|?(?:\(([^()|\s]+)(\)?)|([^()|\s]+)\))\|?")


class Bracket(NamedTuple):
    label: str
    opens: bool
    closes: bool

    def __str__(self) -> str:
        return "(" * self.opens + self.label + ")" * self.closes


class Unmatched(NamedTuple):
    position: int
    bracket: Bracket


@lru_cache(maxsize=65536)
def parse_tag(tag: str) -> tuple[Bracket, ...]:
    """The brackets of a tag, in any order and with or without `|`. Raises ValueError."""
    if tag in BLANK_TAGS:
        return ()
    brackets, offset = [], 0
    while offset < len(tag):
        match = _BRACKET.match(tag, offset)
        if not match:
            raise ValueError(tag)
        opened, also_closed, closed = match.groups()
        brackets.append(Bracket(opened or closed, bool(opened), bool(also_closed or closed)))
        offset = match.end()
    return tuple(brackets)


def format_tag(brackets: Iterable[Bracket]) -> str:
    return "|".join(map(str, brackets)) or NO_MENTION


def order_brackets(
    opening: Sequence[Bracket], single: Sequence[Bracket], closing: Sequence[Bracket]
) -> list[Bracket]:
    """The one order that is written, which is also CorefUD's.

    Closing brackets precede opening ones, so that an entity can end and start on one word.
    """
    return [*closing, *opening, *single] if opening else [*single, *closing]


def place_brackets(spans: Iterable[tuple[Mention, str, str]], length: int) -> list[list[Bracket]]:
    """Each word's brackets, from spans with the labels that open and close them."""
    opening, single, closing = (defaultdict[int, list[Bracket]](list) for _ in range(3))
    for span, opening_label, closing_label in sorted(spans, key=lambda s: reading_order(s[0])):
        if span.start == span.end:
            single[span.start].append(Bracket(opening_label, True, True))
        else:
            opening[span.start].append(Bracket(opening_label, True, False))
            closing[span.end].append(Bracket(closing_label, False, True))
    return [
        order_brackets(opening.get(i, ()), single.get(i, ()), closing.get(i, [])[::-1])
        for i in range(length)
    ]


def match_brackets(
    brackets: Iterable[Sequence[Bracket]],
) -> tuple[dict[str, list[Mention]], list[Unmatched]]:
    """The mentions of each label, labels by first appearance, and the brackets left over."""
    mentions: dict[str, list[Mention]] = {}
    open_at: dict[str, list[int]] = defaultdict(list)
    unmatched = []
    for position, on_word in enumerate(brackets):
        for bracket in on_word:
            found, starts = mentions.setdefault(bracket.label, []), open_at[bracket.label]
            if bracket.opens:
                starts.append(position)
            if bracket.closes and starts:
                found.append(Mention(starts.pop(), position))
            elif bracket.closes:
                unmatched.append(Unmatched(position, bracket))
    for label, starts in open_at.items():
        unmatched += [Unmatched(start, Bracket(label, True, False)) for start in starts]
    return mentions, sorted(unmatched)


def without_repeats(entities: Iterable[Iterable[Mention]]) -> tuple[list[Entity], list[Mention]]:
    """Leave each span to the first entity that lists it, as the reference scorer does."""
    seen = set()
    kept_entities, repeats = [], list[Mention]()
    for entity in entities:
        kept: list[Mention] = []
        for mention in entity:
            (repeats if mention.span in seen else kept).append(mention)
            seen.add(mention.span)
        kept_entities.append(tuple(kept))
    return kept_entities, repeats


def without_interleaved(entity: Iterable[Mention]) -> Entity:
    """Drop a mention that starts inside another of its entity and ends after it.

    Brackets with one label always nest, so such a pair would be read back as two other spans.
    """
    kept = []
    enclosing_ends: list[int] = []
    for mention in sorted(entity, key=reading_order):
        while enclosing_ends and enclosing_ends[-1] <= mention.start:
            enclosing_ends.pop()
        if not enclosing_ends or mention.end <= enclosing_ends[-1]:
            kept.append(mention)
            enclosing_ends.append(mention.end)
    return tuple(kept)


def encode_tags(entities: Iterable[Iterable[Mention]], length: int) -> list[str]:
    """One tag per word, with entities numbered from 1 in order of appearance."""
    spans = (
        (mention, str(number), str(number))
        for number, entity in enumerate(in_order(entities), 1)
        for mention in entity
    )
    return [format_tag(brackets) for brackets in place_brackets(spans, length)]


def encode_mention_tags(mentions: Iterable[Mention], length: int) -> list[str]:
    """Brackets with no entity numbers. The mentions must nest."""
    spans = ((mention, ANY_ENTITY, ANY_ENTITY) for mention in mentions)
    return [format_tag(brackets) for brackets in place_brackets(spans, length)]


def decode_tags(tags: Iterable[str]) -> tuple[tuple[Entity, ...], list[Unmatched]]:
    """The entities that tags spell, and the brackets that belong to no mention."""
    mentions, unmatched = match_brackets(map(parse_tag, tags))
    alone = [[mention] for mention in mentions.pop(ANY_ENTITY, ())]
    return in_order([*mentions.values(), *alone]), unmatched
