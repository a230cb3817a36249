"""A name as it is compared with those of other documents."""

import math
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from fairseq_coref.settling.across.lexicon import Lexicon, Sense
from fairseq_coref.settling.names import Name, agree, parse_label
from fairseq_coref.text.english.titles import TITLES

_UNSPOKEN = regex.compile(r"(?<=\p{Latin})\p{M}+|\s?['\u2019]s\b|(?<=\b\p{L})\.(?=\p{L}\b)")
_WORD = regex.compile(r"[\p{L}\p{N}\p{M}]+[+#]*")
_LEGAL_FORMS = frozenset(
    "inc incorporated ltd limited llc llp plc co corp corporation gmbh ag sa".split()
)
_LINKS = frozenset("the of and for at in on".split())
_UNKNOWN = Sense("", 0.0, 0, ())
_FEW_BEARERS, _MANY_BEARERS = 2, 1000

# How two names may be of one thing, from the surest.
LIKENESSES = "equal", "synonym", "fuller", "initials", "surname", "given", "start", "end"


class Form(NamedTuple):
    text: str
    spelling: str  # the same whatever the case, accents and stops
    words: tuple[str, ...]  # without a person's title, or a firm's legal form
    person: Name | None
    sense: Sense
    is_ordinary: bool  # as "Supreme Court" is
    commonness: float  # from 0 to 1, of a person's name
    gender: int  # by a title, else by the given name

    @property
    def key(self) -> str:
        return " ".join(self.words)

    @property
    def meaning(self) -> str:
        """The same for the names that nearly always stand for one thing."""
        return self.sense.target if self.sense.share > 0.6 else self.key

    @property
    def initials(self) -> str:
        letters = "".join(word[0] for word in self.words if word not in _LINKS)
        return letters if len(letters) > 1 and not self.person else ""

    @property
    def fullness(self) -> int:
        return sum(2 if len(word) > 1 else 1 for word in self.words)


def words_of(name: str) -> tuple[str, ...]:
    words = _WORD.findall(_UNSPOKEN.sub("", unicodedata.normalize("NFKD", name)).casefold())
    return tuple(words[1:] if len(words) > 1 and words[0] == "the" else words) or (name,)


def spelling_of(name: str) -> str:
    return " ".join(words_of(name))


@lru_cache(maxsize=2**16)
def form_of(text: str, kind: str | None, lexicon: Lexicon) -> Form:
    """Where no type is known, a title or a given name makes it a person's."""
    words = spelled = words_of(text)
    first = words[0] if len(words) > 1 else ""
    is_person = kind == "person" if kind else first in lexicon.genders or first in TITLES
    if person := parse_label(" ".join(spelled)) if is_person else None:
        words = person.words
    elif len(words) > 1 and words[-1] in _LEGAL_FORMS:
        words = words[:-1]
    return Form(
        text,
        " ".join(spelled),
        words,
        person,
        lexicon.senses.get(" ".join(words), _UNKNOWN),
        lexicon.ordinary.issuperset(spelled),
        math.prod(_commonness(word, lexicon) for word in {words[0], words[-1]}) if person else 0,
        (person.gender or person.is_full * lexicon.genders.get(words[0], 0)) if person else 0,
    )


def _commonness(word: str, lexicon: Lexicon) -> float:
    bearers = lexicon.bearers.get(word, _FEW_BEARERS) if len(word) > 1 else _MANY_BEARERS
    return min(1.0, math.log(bearers / _FEW_BEARERS, _MANY_BEARERS / _FEW_BEARERS))


def likeness(one: Form, other: Form) -> str | None:
    if one.words == other.words or one.spelling == other.spelling:
        return "equal"
    if one.meaning == other.meaning or "".join(one.words) == "".join(other.words):
        return "synonym"
    short, long = (one, other) if len(one.words) <= len(other.words) else (other, one)
    if short.person and long.person:
        if not agree(short.person, long.person):
            return None
        if short.person.is_full:
            return "fuller"
        return "surname" if short.words[0] == long.words[-1] else "given"
    if short.key == long.initials:
        return "initials"
    if long.words[: len(short.words)] == short.words:
        return "start"
    return "end" if long.words[-len(short.words) :] == short.words else None
