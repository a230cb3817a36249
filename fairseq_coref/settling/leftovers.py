"""Pronouns that corpora teach a model to leave alone, though a reader knows who is meant."""

from itertools import pairwise

from fairseq_coref.settling.decoding import BY_RULE, Decoding
from fairseq_coref.settling.names import FEMALE, MALE
from fairseq_coref.settling.reading import Reading
from fairseq_coref.text.english import people

_OWNERS = {"hers": FEMALE, "his": MALE}
_COPULAS = frozenset("is was are were be been 's".split())
_IN_MIND = 100  # words
_SOLE_FIT = 0.95


def settle_addressed(reading: Reading, decoding: Decoding) -> None:
    """The "you" of "Brenda, you take the orchard", outside quotations and turns."""
    for start, stop in pairwise(reading.document.sentence_starts):
        plain = [
            number
            for number in reading.between(start, stop)
            if reading.quotation_of(number) is None and reading.speaker_of(number) is None
        ]
        hearers = [number for number in plain if reading.wordings[number].pronoun in people.YOU]
        # A second comma may close an aside: "Lincoln, as you know, was tall".
        if hearers and reading.text.lower[start:stop].count(",") == 1:
            comma = reading.text.lower.index(",", start)
            if (called := _called(reading, plain, comma)) is not None:
                decoding.assign(hearers, decoding.owners[called], BY_RULE)


def _called(reading: Reading, numbers: list[int], comma: int) -> int | None:
    """The name beside the comma, unless it is in apposition: "You met the guide, Maria"."""
    for number in numbers:
        mention, wording = reading.mentions[number], reading.wordings[number]
        if mention.kind != "person" or wording.pronoun:
            continue
        if mention.start < comma <= mention.end + 1 or mention.start == comma + 1:
            is_called = wording.name and reading.text.is_address(mention)
            return number if is_called and not mention.start < comma < mention.end else None
    return None


def settle_owners(reading: Reading, decoding: Decoding) -> None:
    """The "hers" of "Ana said it was hers", if only one person of late can be meant."""
    text, seen = reading.text, set()
    for number, (start, end, *_) in enumerate(reading.mentions):
        is_new = decoding.owners[number] not in seen
        seen.add(decoding.owners[number])
        gender = _OWNERS.get(reading.wordings[number].pronoun)
        is_predicate = text.at(start - 1) in _COPULAS and not text.at(end + 1)[:1].isalnum()
        if gender and is_new and is_predicate:
            recent = reading.between(start - _IN_MIND, start)
            people = {decoding.owners[n]: n for n in recent if _is_third_person(reading, n)}
            fitting = [own for own in people if own.gender * gender >= 0]
            if len(fitting) == 1 and (
                fitting[0].gender or reading.wordings[people[fitting[0]]].name
            ):
                decoding.assign([number], fitting[0], _SOLE_FIT)


def _is_third_person(reading: Reading, number: int) -> bool:
    wording, kind = reading.wordings[number], reading.mentions[number].kind
    return bool(wording.gender) or (kind == "person" and not wording.pronoun)
