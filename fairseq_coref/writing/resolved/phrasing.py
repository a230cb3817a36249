"""Fit the mention that names an entity into the middle of another sentence."""

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.wordings import Wording, Wordings
from fairseq_coref.text.english import closed

_SHORT = 6  # words; a longer description loses what follows its noun
_LONGEST = 9
_SHARES = closed.AMOUNTS | {*"% percent half third quarter majority minority rest".split()}
_ROUND_A_NUMBER = "RB", "RBR", "RBS", "JJR", "JJS", "IN", "TO"
_MADE_DEFINITE = dict.fromkeys("a an all many most one several some".split(), "the") | {
    "another": "the other",
    "few": "the few",
}


def usable(text: Wordings, name: Wording, is_possessive: bool) -> Mention | None:
    """Cut to a length that a sentence can bear. None for what is no noun phrase."""
    if name.name:
        return name.short
    positions, head = list(name.short.positions), name.head
    # "Everyone lost their keys" does not say that everyone lost everyone's.
    if not text.is_noun(head) or not closed.QUANTIFIERS.isdisjoint(
        text.lower[i] for i in (positions[0], head)
    ):
        return None
    positions = _from_its_number(text, positions, head)
    modifiers = [min(text.below(own)) for own in text.children(head, "nmod") if own > head]
    if is_possessive or len(positions) > _SHORT:
        positions = _before(positions, [i for i in modifiers if text.lower[i] != "of"])
    if len(positions) > _LONGEST:
        positions = _before(positions, modifiers)
    return Mention.covering(positions) if 0 < len(positions) <= _LONGEST else None


def reads_as_plural(text: Wordings, name: Wording, is_possessive: bool) -> bool:
    """By its last word: "half of the voters are", and "the Museum of Fine Arts' doors"."""
    ends_in_plural = text.tags[name.short.end] in ("NNS", "NNPS")
    return ends_in_plural and (is_possessive or text.lower[name.head] in _SHARES)


def _from_its_number(text: Wordings, positions: list[int], head: int) -> list[int]:
    """Once they are known, "more than 20 men" are "the 20 men"."""
    if text.tags[head] != "NNS":
        return positions
    for index, word in enumerate(positions):
        if word < head and (text.tags[word] == "CD" or text.lower[word] in ("many", "few")):
            return positions[index:]
        if text.tags[word] not in _ROUND_A_NUMBER:
            break
    return positions


def _before(positions: list[int], cuts: list[int]) -> list[int]:
    return [position for position in positions if not cuts or position < cuts[0]]


def first_word(text: Wordings, name: Wording, start: int) -> str:
    """Definite, and without a capital that only the start of its sentence gave it."""
    word, lower = text.document.words[start].text, text.lower[start]
    if start >= name.core[0] and name.name:
        return word
    is_opening = start in text.starts or not text.at(start - 1)[-1:].isalnum()
    if start < name.head and text.tags[start] in ("DT", "CD", "JJ", "JJS", "PDT", "PRP$"):
        if text.tags[start + 1] in ("DT", "PRP$") or text.lower[start + 1] in closed.AMOUNTS:
            return lower
        is_count = text.tags[start] == "CD" and (lower.isalpha() or text.tags[name.head] == "NNS")
        if lower in _MADE_DEFINITE or is_count:
            return _MADE_DEFINITE.get(lower, f"the {lower}")
    is_plain = word.istitle() or word[1:].islower() or text.tags[start] == "DT"
    is_proper = text.is_proper(start) or (text.is_noun(start) and text.is_proper(name.head))
    return lower if is_opening and is_plain and not is_proper else word
