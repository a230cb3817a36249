"""Copies of English texts with other names, and with men and women exchanged."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from fairseq_coref.formats.brackets import Bracketed, Span

_PAIRS = """he:she himself:herself man:woman men:women boy:girl boys:girls mr:ms father:mother
dad:mum daddy:mummy papa:mama son:daughter sons:daughters brother:sister brothers:sisters uncle:aunt
husband:wife nephew:niece grandfather:grandmother grandpa:grandma grandad:granny king:queen
grandson:granddaughter boyfriend:girlfriend prince:princess lord:lady duke:duchess widower:widow
stepfather:stepmother godfather:godmother groom:bride waiter:waitress landlord:landlady monk:nun
spokesman:spokeswoman chairman:chairwoman policeman:policewoman postman:postwoman male:female"""
_OPPOSITE = {a: b for pair in _PAIRS.split() for a, b in (pair.split(":"), pair.split(":")[::-1])}
_OPPOSITE |= {"him": "her", "hers": "his", "mrs": "mr", "miss": "mr", "mom": "dad"}
_ONE_SIDED = re.compile(
    r"(?i)\b(pregnan\w+|birth|maiden|née|beard\w*|sir|dame|madam\w*|ma'am|miss|gentle\w+|ladies|bridegroom|"
    r"guys?|lads?|bloke|nan|gran|auntie|\w+ess|[js]r)\b"
)
GENDER = dict.fromkeys(("he", "him", "his", "himself"), "m")
GENDER |= dict.fromkeys(("she", "her", "hers", "herself"), "f")
_WORD = re.compile(r"[^\W\d_]+")
_NAME = re.compile(r"([A-Z][^\W\d_]+)(?: ([A-Z][^\W\d_]+))?(?=$|['’]s$|,| \(| —)")
_TITLED = re.compile(r"(?:Mrs?|Ms|Dr|Miss)\.? ([A-Z][a-z]+)(?=$|['’]s$|,)")
_NO_NAMES = frozenset(
    "the my our your his their this that it its we you they captain nurse".split()
)


class _Person(NamedTuple):
    gender: str
    first_names: set[str]
    surnames: set[str]
    capitalised: set[str]  # all that may be names, in any of its mentions


class Swapper:
    """Draws its names from the texts themselves, where a pronoun shows each one's gender."""

    def __init__(self, texts: Iterable[Bracketed]) -> None:
        texts = list(texts)
        self._common = {w for text in texts for w in _WORD.findall(text.text) if w.islower()}
        genders, surnames = defaultdict[str, Counter[str]](Counter), set()
        for person in (person for text in texts for person in self._people(text)):
            surnames |= person.surnames
            for name in person.first_names:
                genders[name][person.gender] += 1
        self._gender_of = {name: next(iter(own)) for name, own in genders.items() if len(own) == 1}
        self._surnames = sorted(surnames - genders.keys())
        self._first_names = {
            gender: sorted(
                n for n, own in self._gender_of.items() if own == gender and n not in surnames
            )
            for gender in "mf"
        }

    def swapped(self, text: Bracketed, genders: bool, draw: random.Random) -> Bracketed:
        """Genders are exchanged only where that can be done for everyone in the text."""
        people = list(self._people(text))
        # With two first names, one is a nickname that would no longer fit.
        plain = [person for person in people if len(person.first_names) < 2]
        flips = genders and len(plain) == len(people) and self._can_flip(text, people)
        names: dict[str, str] = {}
        taken = set(_WORD.findall(text.text))

        def rename(old: str, pool: list[str]) -> None:
            free = [name for name in pool if name not in taken]
            if free and old.lower() not in names:
                names[old.lower()] = draw.choice(free)
                taken.add(names[old.lower()])

        for name in sorted(name for person in plain for name in person.surnames):
            rename(name, self._surnames)
        known = {name: self._gender_of.get(name) for name in self._names(text, people) if flips}
        known |= {name: person.gender for person in plain for name in person.first_names}
        for name, gender in sorted(known.items()):
            if gender:
                rename(name, self._first_names["mf"[(gender == "f") != flips]])

        def new_word(word: re.Match[str]) -> str:
            old = word[0].lower()
            new = names.get(old) or (_opposite(word, text) if flips else None)
            return _in_case_of(word[0], new) if new else word[0]

        return rewritten(text, new_word)

    def _people(self, text: Bracketed) -> Iterator[_Person]:
        entities = defaultdict(list)
        for start, end, entity in text.spans:
            entities[entity].append(text.text[start:end])
        everywhere = [own for entity in entities.values() for own in entity]
        last = {name[2] for name in map(_NAME.match, everywhere) if name and name[2]}
        last |= {name[1] for name in map(_TITLED.match, everywhere) if name}
        for entity, mentions in entities.items():
            genders = {GENDER[own.lower()] for own in mentions if own.lower() in GENDER}
            if entity and len(genders) == 1:
                names = [n for n in map(_NAME.match, mentions) if n and self._is_name(n[1])]
                words = set(filter(self._is_name, _WORD.findall(" ".join(mentions))))
                first_names = {name[1] for name in names} - last
                yield _Person(genders.pop(), first_names, last & words, words)

    def _is_name(self, word: str) -> bool:
        lower = word.lower()
        is_known = lower in _NO_NAMES or lower in _OPPOSITE or lower in GENDER or lower == "dr"
        return word.istitle() and not is_known and lower not in self._common

    def _names(self, text: Bracketed, people: list[_Person]) -> Iterator[str]:
        """The words that may be a person's first name."""
        yield from (word for person in people for word in person.capitalised - person.surnames)
        things = {s.entity for s in text.spans if text.text[slice(*s[:2])].lower() in ("it", "its")}
        for start, end, entity in text.spans:
            name = _NAME.match(text.text[start:end])
            is_place = re.search(r"\b(in|at|on|of|from|near|by|until) $", text.text[:start][-7:])
            if name and self._is_name(name[1]) and not is_place and entity not in things - {""}:
                yield name[1]

    def _can_flip(self, text: Bracketed, people: list[_Person]) -> bool:
        known = {name for person in people for name in person.first_names | person.surnames}
        marked = {span[:2] for span in text.spans}
        return (
            not (text.text.islower() or text.text.isupper() or _ONE_SIDED.search(text.text))
            and all(name in known or name in self._gender_of for name in self._names(text, people))
            and all(own.span() in marked for own in re.finditer(r"\b[Hh](er|is)\b", text.text))
            # Two wives would become one Mr. Orr.
            and not (re.search(r"\bMs\b", text.text) and re.search(r"\bMrs\b", text.text))
        )


def _opposite(word: re.Match[str], text: Bracketed) -> str | None:
    old = word[0].lower()
    if old not in ("her", "his"):
        return _OPPOSITE.get(old)
    start, end = word.span()
    owns = not re.match(r",| and | or ", text.text[end:]) and any(
        span.start_char <= start < end < span.end_char
        and text.text[span.start_char : start].lower() in ("", "all ", "both ", "half ")
        for span in text.spans
    )
    return {"her": ("him", "his"), "his": ("hers", "her")}[old][owns]


def _in_case_of(old: str, new: str) -> str:
    return new.upper() if old.isupper() else new.lower() if old.islower() else new.capitalize()


def rewritten(text: Bracketed, new_word: Callable[[re.Match[str]], str]) -> Bracketed:
    growth = [
        (word.end(), len(new_word(word)) - len(word[0])) for word in _WORD.finditer(text.text)
    ]
    growth = [own for own in growth if own[1]]

    def moved(offset: int) -> int:
        return offset + sum(change for end, change in growth if end <= offset)

    spans = tuple(Span(moved(start), moved(end), entity) for start, end, entity in text.spans)
    return Bracketed(text.name, _WORD.sub(new_word, text.text), spans)
