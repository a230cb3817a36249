"""The line before a chunk, which lists what its entities are called in the whole document."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING

from fairseq_coref.text.english import closed
from fairseq_coref.text.pronouns import Pronouns
from fairseq_coref.writing.resolved.editing import escaped

if TYPE_CHECKING:
    from fairseq_coref.resolving.results import Entity

_OTHER_NAMES = 4
_LONGEST_NAME, _LONGEST_OTHER = 8, 4  # words
_MAX_CHARACTERS = 80  # of one name, for scripts without spaces
_SOURCE_MARKS = re.compile(r"[<>\[\]*_`&|]")


def words_of(name: str) -> set[str]:
    return set(re.findall(r"\w+", name.casefold())) - {"the", "a", "an"}


def names_of(entity: "Entity", pronouns: Pronouns) -> list[str]:
    """Its name, and the short phrases that the document uses for it more than once."""

    def is_pronoun(word: str) -> bool:
        is_personal = pronouns.is_third_person(word, False) or pronouns.is_speaker_or_hearer(word)
        return is_personal or word in closed.PRONOUNS or word in closed.DEFINITES

    def fits(name: str, longest: int) -> bool:
        is_short = len(name.split()) <= longest and len(name) <= _MAX_CHARACTERS
        return is_short and (name in entity.aliases or not is_pronoun(name.lower()))

    counts, spelled = Counter[str](), dict[str, str]()
    for phrase in (" ".join(own.text.split()) for own in entity.mentions):
        is_plain = not _SOURCE_MARKS.search(phrase) and closed.PRONOUNS.isdisjoint(words_of(phrase))
        if is_plain and fits(phrase, _LONGEST_OTHER):
            counts[phrase.lower()] += 1
            spelled.setdefault(phrase.lower(), phrase)
    names = [entity.name] if fits(entity.name, _LONGEST_NAME) else []
    for phrase, count in counts.most_common(_OTHER_NAMES):
        if count > 1 and not words_of(phrase) <= words_of(" ".join(names)):
            names.append(spelled[phrase])
    return names


def heading(names: Iterable[str], passage: str, markup: str | None) -> str:
    """A flat list, which does not claim that any two of them are one. None, if it adds no word."""
    listed = "; ".join(dict.fromkeys(names))
    listed = escaped(listed, markup) if markup == "markdown" else listed
    return f"[{listed}]\n\n" if words_of(listed) - words_of(passage) else ""
