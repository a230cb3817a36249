"""The mentions in and around each quotation, and the part that each plays."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech.clauses import Clause, addressee
from fairseq_coref.settling.speech.tags import Speech


class Utterance(NamedTuple):
    speech: Speech
    roles: dict[int, str]  # by mention

    def playing(self, *roles: str) -> list[int]:
        return [number for number, role in self.roles.items() if role in roles]

    @property
    def tag(self) -> int | None:
        return next(iter(self.playing("tag")), None)


def read_utterances(reading: Reading, speech: Iterable[Speech]) -> list[Utterance]:
    utterances = []
    for own in speech:
        around = {number: role for number, role in _around(reading, own) if number is not None}
        tag = {n: role for n, role in around.items() if role == "tag"}  # in French it lies inside
        utterances.append(Utterance(own, around | dict(_inside(reading, own)) | tag))
    return utterances


def kept_apart(reading: Reading, utterances: Sequence[Utterance]) -> Iterator[tuple[int, int]]:
    """Pairs of mentions: whoever speaks is not who is addressed, spoken of, or answered."""
    last: list[int] = []
    paragraph_of, last_end = reading.text.paragraph_of, 0
    for own in utterances:
        start, end, *_ = own.speech.quotation
        step = paragraph_of[start] - paragraph_of[last_end]
        speaking = own.playing("tag") + own.playing("I")[:1]
        others = own.playing("vocative", "told", "spoken of") + own.playing("you")[:1]
        answers = step == 1 or start == last_end + 1
        yield from product(speaking, others + (last if answers else []))
        goes_on = not (step or answers) and reading.document.paragraph_starts
        last, last_end = speaking + (last[:2] if goes_on else []), end


def _inside(reading: Reading, speech: Speech) -> Iterator[tuple[int, str]]:
    text = reading.text
    for number in reading.between(speech.quotation.start, speech.quotation.end + 1):
        mention, wording = reading.mentions[number], reading.wordings[number]
        if mention.start in text.quoted_twice:
            continue
        if person := text.person_of(wording):
            yield number, person
        elif text.is_address(mention):
            yield number, "vocative"
        elif (wording.name or wording.gender) and not text.is_introduced(mention):
            yield number, "spoken of"


def _around(reading: Reading, speech: Speech) -> Iterator[tuple[int | None, str]]:
    for clause, side in (speech.after, "after"), (speech.before, "before"):
        if clause:
            yield _mention_at(reading, clause, addressee(reading.text, clause)), "told"
            role = f"{'attached' if clause.is_attached else 'acts'} {side}"
            yield _mention_at(reading, clause, clause.subject), role
    if speech.tag:
        yield _mention_at(reading, speech.tag, speech.tag.subject), "tag"


def _mention_at(reading: Reading, clause: Clause, word: int | None) -> int | None:
    """The one that the word heads, or is part of the name of."""
    for number in reading.between(clause.words.start, word + 1) if word is not None else ():
        head, _, (first, last), _, name, *_ = reading.wordings[number]
        if head == word or (name and word in range(first, last + 1)):
            return reading.named_by[first, last][0]
    return None
