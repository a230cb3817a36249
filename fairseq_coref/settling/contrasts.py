"""Names of one form that one voice uses in one passage: "Keiko drove. Bruno slept." has two."""

from collections.abc import Mapping

from fairseq_coref.settling import names
from fairseq_coref.settling.names import Name
from fairseq_coref.settling.reading import Reading

_PASSAGE, _APPOSITION = 60, 3  # words between
_NAMES_BACK = 5
_SAME_START = 3  # letters, as of Sid and Siddy


def contrasted_names(reading: Reading, name_of: Mapping[int, Name]) -> list[tuple[int, int]]:
    """Pairs of mentions. Not of two parts of a full name, nor of names linked in apposition."""
    numbers, sentence_of = sorted(name_of), reading.document.sentence_of
    pairs = []
    alike = {
        frozenset(Name("", (word,)) for word in (name.words[0], name.words[-1]))
        for name in name_of.values()
    }
    for index, number in enumerate(numbers):
        mention = reading.mentions[number]
        for earlier in numbers[max(0, index - _NAMES_BACK) : index]:
            before = reading.mentions[earlier]
            gap = mention.start - before.end - 1
            if gap > _PASSAGE or reading.quotation_of(earlier) != reading.quotation_of(number):
                continue
            if gap > _APPOSITION or sentence_of(before.start) != sentence_of(mention.start):
                if _contrast(reading, earlier, number):
                    pairs.append((earlier, number))
            elif dict(reading.antecedents[number]).get(earlier, 0) > 0.5:
                alike.add(frozenset((name_of[earlier], name_of[number])))
    return [pair for pair in pairs if frozenset(name_of[n] for n in pair) not in alike]


def _contrast(reading: Reading, *numbers: int) -> bool:
    """Those with an article or in capitals are often second names: "the Boss", "UK"."""
    wordings = [reading.wordings[number] for number in numbers]
    one, other = (own.name for own in wordings)
    if not (one and other) or (bool(one.title), one.is_full) != (bool(other.title), other.is_full):
        return False
    in_capitals = (own.core and reading.text.words[own.core[1]].isupper() for own in wordings)
    if any(in_capitals) or any(own.has_article for own in wordings):
        return False
    mentions = [reading.mentions[number] for number in numbers]
    # A thing has second names in plenty, as Russia has Moscow. So its sentences must be parallel.
    is_parallel = len({reading.text.at(own.end + 1) for own in mentions}) == 1
    if not (is_parallel or one.title or all(own.kind == "person" for own in mentions)):
        return False
    starts = [{word[:_SAME_START] for word in name.words} for name in (one, other)]
    return starts[0].isdisjoint(starts[1]) and not names.agree(one, other)
