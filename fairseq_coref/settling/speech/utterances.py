"""The mentions in and around each quotation, and the part that each plays."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from fairseq_coref.core.document import Quotation
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech import tags
from fairseq_coref.text.english import closed, people

_NEAR = 60  # words
_NO_SUBJECTS = closed.POSSESSIVE_DETERMINERS | frozenset(
    "him me them us it himself herself myself".split()
)
SURE_TAGS = "tag after", "tag after, verb first", "tag before"


class Utterance(NamedTuple):
    quotation: Quotation
    gap: str  # from the one before: "joined", "turn", "tag", "near" or "far"
    asks: bool
    roles: dict[int, str]  # by mention

    def playing(self, *roles: str) -> list[int]:
        return [number for number, role in self.roles.items() if role in roles]

    @property
    def tag(self) -> int | None:
        return next(iter(self.playing(*SURE_TAGS)), None)


def read_utterances(reading: Reading, speech: Sequence[Quotation]) -> list[Utterance]:
    reader = _Reader(reading)
    return [reader.utterance(*pair) for pair in pairwise([None, *speech])]  # type: ignore[arg-type]


def kept_apart(utterances: Sequence[Utterance]) -> Iterator[tuple[int, int]]:
    """Pairs of mentions: whoever speaks is not who is addressed, spoken of, or answered."""
    last: list[int] = []
    for own in utterances:
        speaking = own.playing(*SURE_TAGS)[:1] + own.playing("I")[:1]
        others = own.playing("vocative", "told", "spoken of") + own.playing("you")[:1]
        yield from product(speaking, others + (last if own.gap == "turn" else []))
        last = speaking + (last[:2] if own.gap == "joined" else [])


class _Reader:
    def __init__(self, reading: Reading) -> None:
        self.reading, self.text = reading, reading.text

    def utterance(self, previous: Quotation | None, quotation: Quotation) -> Utterance:
        roles = {n: role for n, role in reversed(list(self._around(quotation))) if n is not None}
        roles |= dict(self._inside(quotation))
        asks = tags.last_word(self.text, quotation) == "?"
        return Utterance(quotation, self._gap(previous, quotation), asks, roles)

    def _inside(self, quotation: Quotation) -> Iterator[tuple[int, str]]:
        for number in self.reading.between(quotation.start, quotation.end + 1):
            mention, wording = self.reading.mentions[number], self.reading.wordings[number]
            if mention.start in self.text.quoted_twice:
                continue
            if wording.pronoun in people.ME | people.YOU:
                yield number, "I" if wording.pronoun in people.ME else "you"
            elif self.text.is_address(mention):
                yield number, "vocative"
            elif (wording.name or wording.gender) and not self.text.is_introduced(mention):
                yield number, "spoken of"

    def _is_personal(self, number: int) -> bool:
        wording, kind = self.reading.wordings[number], self.reading.mentions[number].kind
        if wording.pronoun or not kind:
            return bool(wording.pronoun in people.PERSONAL or wording.name or wording.gender)
        return kind == "person"

    def _around(self, quotation: Quotation) -> Iterator[tuple[int | None, str]]:
        text = self.text
        first, verb = tags.after(text, quotation), tags.tag_after(text, quotation)
        if first is not None:
            if first == verb:
                yield self._subject_in(first + 1, first + 3), "tag after, verb first"
            elif verb is not None:
                is_shared = self._leads_on(verb) and tags.last_word(text, quotation) in "!?"
                yield self._subject_in(first, verb), f"tag after{', or before' * is_shared}"
            else:
                is_open = text.words[first].islower() or tags.last_word(text, quotation) == ","
                yield self._subject_in(first, first + 3), "tag, no verb" if is_open else "next"
        elif self._is_one_paragraph(quotation.end, quotation.end + 1):
            yield self._subject_in(quotation.end + 1, quotation.end + 4), "next"
        start = self._clause_start(quotation.start)
        lead = tags.tag_before(text, quotation)
        if start < quotation.start:
            is_stopped = text.at(quotation.start - 1) in tags.STOPS
            if lead is not None:
                subjects = list(self._subjects_in(start, lead))
                near = [n for n in subjects if self._is_subject_of(n, lead)]
                inverted = self._subject_in(lead + 1, lead + 2) if lead == start else None
                yield (near[0] if near else subjects[0] if subjects else inverted), "tag before"
            elif not is_stopped:
                yield self._subject_in(start, quotation.start), "leads in"
            elif self._is_one_paragraph(start, quotation.start):
                yield self._subject_in(start, quotation.start), "acts"
        for own in filter(None, (verb, lead)):
            yield self._told(own), "told"

    def _told(self, verb: int) -> int | None:
        """The one in "told Ana", or in "said she to Ana" or "turned to Ana and said"."""
        text = self.text
        is_direct = text.at(verb) in ("told", "tells", "asked") and text.at(verb - 1).isalpha()
        places = [i + 1 for i in range(verb + 1, verb + 6) if text.at(i) == "to"]
        if text.at(verb - 1) == "and":
            places += [
                i + 1
                for i in range(verb - 5, verb - 2)
                if text.lower[i - 1 : i + 1] == ["turned", "to"]
            ]
        for place in [verb + 1] * is_direct + places:
            if tags.STOPS.isdisjoint(text.lower[verb:place]):
                for number in self.reading.between(place, place + 1):
                    is_told = self._is_personal(number) or is_direct
                    if is_told and self.reading.quotation_of(number) is None:
                        return number
        return None

    def _leads_on(self, verb: int) -> bool:
        return self.text.at(verb + 1) in tags.PAUSES and self.text.at(verb + 2) in ('"', "'")

    def _is_subject_of(self, number: int, verb: int) -> bool:
        between = self.text.lower[self.reading.mentions[number].end + 1 : verb]
        return all(word in people.AUXILIARIES or word.endswith("ly") for word in between)

    def _is_one_paragraph(self, first: int, last: int) -> bool:
        return len(set(self.text.paragraph_of[first : last + 1])) == 1

    def _clause_start(self, stop: int) -> int:
        """Of the sentence that ends or goes on at `stop`, but not in an earlier quotation."""
        text, start = self.text, stop
        while start > max(0, stop - _NEAR) and text.quotation_of[start - 1] is None:
            start -= 1
            if start in text.starts:
                break
        return start

    def _subject_in(self, start: int, stop: int) -> int | None:
        """The first person, else the first thing."""
        subjects = list(self._subjects_in(start, stop))
        return next(iter([*filter(self._is_personal, subjects), *subjects]), None)

    def _subjects_in(self, start: int, stop: int) -> Iterator[int]:
        free = start
        for number in self.reading.between(start, stop):
            mention, text = self.reading.mentions[number], self.text
            if mention.start < free or self.reading.quotation_of(number) is not None:
                continue
            free = mention.end + 1
            is_object = mention.start > start and text.tags[mention.start - 1] == "IN"
            is_owner = "'s" in (text.at(mention.end), text.at(mention.end + 1))
            if not (is_object or is_owner or self.reading.wordings[number].pronoun in _NO_SUBJECTS):
                yield number

    def _gap(self, previous: Quotation | None, quotation: Quotation) -> str:
        if previous is None:
            return "far"
        text, length = self.text, quotation.start - previous.end - 1
        if text.document.paragraph_starts:
            paragraphs = text.paragraph_of[quotation.start] - text.paragraph_of[previous.end]
            if paragraphs < 2:
                return "turn" if paragraphs else "joined"
        elif not length:
            return "turn"
        elif self._clause_start(quotation.start) == previous.end + 1 and tags.after(text, previous):
            return "tag" if text.at(quotation.start - 1) in tags.STOPS else "joined"
        return "near" if length <= _NEAR else "far"
