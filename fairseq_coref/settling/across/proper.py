"""Which of a row's names can stand for an entity outside its document."""

import re
from collections.abc import Sequence
from itertools import takewhile

from fairseq_coref.settling.across.forms import form_of
from fairseq_coref.settling.across.lexicon import Lexicon
from fairseq_coref.text.english import closed
from fairseq_coref.text.english.titles import TITLES

_MAX_NAMES, _MAX_MENTIONS = 6, 6  # that are looked at, of one entity in one document
_NO_NAMES = closed.DEFINITES | closed.PRONOUNS | closed.QUANTIFIERS | closed.AMOUNTS | {"a", "an"}
_INITIAL = re.compile(r"([A-Z]\.)+")
_OF_A_REGION = re.compile("(north|south|east|west)+(ern)?|central")


def names_of(name: str, aliases: Sequence[str]) -> list[str]:
    """A bare noun may be a name without its capital, which the whole collection will show."""
    is_bare = name.isalpha() and name.islower() and name not in _NO_NAMES
    return list(dict.fromkeys([name, *aliases]))[:_MAX_NAMES] if aliases or is_bare else []


def whole(name: str, kind: str | None, mentions: Sequence[Sequence[str]]) -> str:
    """With the words that always stand by it, and make it another: "northern England", "US-75"."""
    words, wholes = name.split(), []
    for mention in mentions[:_MAX_MENTIONS]:
        starts = (n for n in range(len(mention)) if list(mention[n : n + len(words)]) == words)
        if (start := next(starts, None)) is not None:
            end = start + len(words)
            before, after = _run(mention[:start][::-1], kind), _run(mention[end:], kind)
            wholes.append(" ".join(mention[start - before : end + after]))
    return min(wholes, key=len, default=name)


def _run(words: Sequence[str], kind: str | None) -> int:
    """How many of the first belong to the name. To a person's, only initials do."""
    if kind == "person":
        return len(list(takewhile(_INITIAL.fullmatch, words)))
    size = 0
    for number, word in enumerate(words, 1):
        is_capital = word[:1].isupper() and word.lower() not in _NO_NAMES
        if is_capital or word[:1].isdigit() or _OF_A_REGION.fullmatch(word):
            size = number
        elif word != "-":
            break
    return size


def is_proper(name: str, kind: str | None, terms: set[str], lexicon: Lexicon) -> bool:
    """Not a date or an office, nor one of the `terms` that a document has given a capital."""
    form = form_of(name, kind, lexicon)
    if kind == "time" or not name.split():
        return False
    if name.islower():
        return not form.is_ordinary or kind == "abstract"
    if name.split()[-1].isupper() and len(form.spelling) <= 4:
        return True
    if kind == "person" and form.words[-1 if form.person else 0] in TITLES:
        # "Mr. King" and "Ana Bishop", and not "Mr. President"
        return bool(form.person) and form.words[-1] in lexicon.bearers
    if kind == "person" and form.is_ordinary and len(form.words) > 1:
        return form.words[0] in lexicon.genders  # "Bill Baker", and not "Prime Minister"
    return not (form.is_ordinary and " " not in form.spelling and name.split()[-1] in terms)
