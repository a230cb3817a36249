"""Resolved text: English with each pronoun replaced by the name of its entity."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from fairseq_coref.core.document import Document, Entity, Mention, reading_order
from fairseq_coref.resolving.wording import english
from fairseq_coref.resolving.wording.naming import Namer

MIN_CONFIDENCE = 0.5
_MAX_NESTED_NAMES = 3  # "Ana's brother's dog's bowl" is as far as a reader follows


class Replacement(NamedTuple):
    start_char: int  # in the text as given
    end_char: int
    text: str


class _Target(NamedTuple):
    mention: Mention
    name: Mention


class Rewriter:
    def __init__(self, document: Document, min_confidence: float, descriptions: bool) -> None:
        self.document, self.text = document, document.text or ""
        self.namer = Namer(document)
        self.words = self.namer.words
        mentions = [*document.mentions, *document.left_out]  # they tell "her keys" from "saw her"
        self._starts = {mention.start for mention in mentions}
        self._phrase_starts = {mention.start for mention in mentions if mention.end > mention.start}
        self._apostrophe = "\u2019" if "\u2019" in self.text and "'" not in self.text else "'"
        self._targets = sorted(
            (
                target
                for entity in document.entities
                for target in self._targets_of(entity, min_confidence, descriptions)
            ),
            key=lambda target: reading_order(target.mention),
        )

    def replacements(self) -> list[Replacement]:
        return list(self._within(0, len(self.words) - 1, ()))

    def _targets_of(
        self, entity: Entity, min_confidence: float, descriptions: bool
    ) -> Iterator[_Target]:
        name = self.namer.best_name(entity) if len(entity) > 1 else None
        if name is None:
            return
        for index, mention in enumerate(entity):
            # A first mention has no link of its own, and is tied to its entity by the second's.
            confidence = entity[max(1, index)].confidence
            if confidence is not None and confidence < min_confidence:
                continue
            first = self.words[mention.start].lower()
            if self.namer.is_pronoun(mention):
                is_replaced = first in english.SUBJECTS_AND_OBJECTS | english.POSSESSIVES
            else:
                is_replaced = (
                    descriptions
                    and first in english.DEFINITES
                    and self.namer.is_name(name)
                    and not self.namer.is_name(mention)
                    and not self._is_beside_another(entity, index)
                )
            if is_replaced:
                yield _Target(mention, name)

    def _is_beside_another(self, entity: Entity, index: int) -> bool:
        """As in "Acme, the company" or "Acme is the company", where the name would only repeat."""
        return any(
            later.start - earlier.end <= 2
            and set(self.words[earlier.end + 1 : later.start]) <= english.EQUATING
            for earlier, later in pairwise(entity[max(0, index - 1) : index + 2])
        )

    def _within(self, first: int, last: int, inside: tuple[Mention, ...]) -> Iterator[Replacement]:
        """Replacements of the outermost targets among these words, in the names `inside`."""
        index = bisect_left(self._targets, first, key=lambda target: target.mention.start)
        while index < len(self._targets) and self._targets[index].mention.start <= last:
            mention, name = self._targets[index]
            index += 1
            fits = first <= mention.start and mention.end <= last
            is_circular = name in inside or mention.start <= name.start <= mention.end
            if fits and not is_circular and len(inside) <= _MAX_NESTED_NAMES:
                yield self._replace(mention, name, inside)
                first = mention.end + 1

    def _replace(self, mention: Mention, name: Mention, inside: tuple[Mention, ...]) -> Replacement:
        start, end = self.document.characters(mention)
        text = self._spell(name, inside)
        if self.words[mention.start][0].isupper():
            text = text[0].upper() + text[1:] if text.split()[0].islower() else text
        following = "".join(self.words[mention.end + 1 : mention.end + 2]).lower()
        if self._is_possessive(mention, following):
            plural = self.words[mention.start].lower() in english.PLURALS and text.endswith("s")
            text += self._apostrophe + ("" if plural else "s")
        elif following in english.CONTRACTIONS:
            text += f" {english.CONTRACTIONS[following]}"
            end = self.document.offsets[mention.end + 1][1]
        return Replacement(start, end, text)

    def _spell(self, name: Mention, inside: tuple[Mention, ...]) -> str:
        """The name as it would be written in mid-sentence, with its own pronouns replaced."""
        start, end = self.document.characters(name)
        nested = list(self._within(name.start, name.end, (*inside, name)))
        text = " ".join(apply(self.text, nested, start, end).split())
        first = self.words[name.start]
        if nested and nested[0].start_char == start:
            first = text.split()[0]
            return text[0].lower() + text[1:] if first.lower() in english.DETERMINERS else text
        if first.lower() in english.INDEFINITES and name.end > name.start:
            # In "An Nguyen" and "A Tale of Two Cities" it is part of the name.
            is_own = self.namer.is_capital_inside(name.start) or (
                first.istitle() and self.namer.is_name(name)
            )
            return text if is_own else "the" + text[len(first) :]
        is_common = self.namer.is_common(first) and not self.namer.is_name(name)
        return (
            text[0].lower() + text[1:]
            if first == "The" or (first.istitle() and is_common)
            else text
        )

    def _is_possessive(self, mention: Mention, following: str) -> bool:
        last = self.words[mention.end].lower()
        if last != "her" or mention.end > mention.start:
            return last in ("'s", "'") or (
                last in english.POSSESSIVES and mention.end == mention.start
            )
        if mention.start in self._phrase_starts:
            return following not in ("and", "or", ",")
        is_word = following[:1].isalnum() and following not in english.AFTER_AN_OBJECT
        is_adverb = following.endswith("ly") and following not in english.NOT_ADVERBS
        return is_word and not is_adverb and mention.end + 1 not in self._starts


def apply(text: str, replacements: Iterable[Replacement], start: int, end: int) -> str:
    parts = []
    for replacement in replacements:
        parts += [text[start : replacement.start_char], replacement.text]
        start = replacement.end_char
    return "".join([*parts, text[start:end]])
