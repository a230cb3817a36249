"""Pronouns that corpora teach a model to leave alone, though a reader knows who is meant."""

from itertools import groupby

from fairseq_coref.resolving.characters import lexicon
from fairseq_coref.resolving.characters.decoding import BY_RULE, Decoding
from fairseq_coref.resolving.characters.names import FEMALE, MALE
from fairseq_coref.resolving.characters.reading import Reading

_OWNERS = {"hers": FEMALE, "his": MALE}
_SOLE_FIT = 0.95


def settle_addressed(reading: Reading, decoding: Decoding) -> None:
    """The "you" of "Brenda, you take the orchard", outside quotations and turns."""
    text, mentions = reading.text, reading.mentions
    plain = (
        number
        for number in range(len(mentions))
        if reading.quotation_of(number) is None and reading.speaker_of(number) is None
    )
    for _, sentence in groupby(plain, lambda n: reading.document.sentence_of(mentions[n].start)):
        numbers = list(sentence)
        hearers = [n for n in numbers if reading.wordings[n].pronoun in lexicon.YOU]
        # "Lincoln, you will recall, was tall" calls no one.
        is_aside = any(
            text.at(start - 1) == "," and "," in text.lower[start + 2 : start + 4]
            for start in (mentions[n].start for n in hearers)
        )
        called = [n for n in numbers if hearers and _is_called(reading, n)]
        if len(called) == 1 and not is_aside:
            decoding.assign(hearers, decoding.owners[called[0]], BY_RULE)


def _is_called(reading: Reading, number: int) -> bool:
    mention = reading.mentions[number]
    is_named = mention.kind == "person" and reading.wordings[number].name is not None
    return is_named and reading.text.is_address(mention)


def settle_owners(reading: Reading, decoding: Decoding) -> None:
    """The "hers" of "Ana said it was hers", if its sentence has only one person who fits."""
    document, seen = reading.document, set()
    for number, (mention, wording) in enumerate(
        zip(reading.mentions, reading.wordings, strict=True)
    ):
        is_new = decoding.owners[number] not in seen
        seen.add(decoding.owners[number])
        gender = _OWNERS.get(wording.pronoun)
        if not (gender and is_new) or reading.text.at(mention.end + 1)[:1].isalnum():
            continue
        opening = document.sentence_starts[document.sentence_of(mention.start)]
        people = {
            decoding.owners[n]
            for n in reading.between(opening, mention.start)
            if reading.wordings[n].gender
            or (reading.wordings[n].name and reading.mentions[n].kind == "person")
        }
        if len(fitting := [own for own in people if own.gender * gender >= 0]) == 1:
            decoding.assign([number], fitting[0], _SOLE_FIT)
