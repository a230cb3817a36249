"""The parts of a proper name, and whether two names can be one person's."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import regex
from nicknames import NickNamer

from fairseq_coref.text.english import closed, titles

MALE, FEMALE = 1, -1  # so that votes add up, and 0 is unknown
_MAX_WORDS = 8
_SURNAME_FIRST = regex.compile(
    r"((?:\p{Ll}+ ){0,2}[^\s,]+), (\p{Lu}\p{Ll}+(?:[ -]\p{Lu}(?:\p{Ll}+|\.?))?)"
)
NUMERAL = regex.compile(r"(?=.)X{0,2}(IX|IV|V?I{0,3})")


class Name(NamedTuple):
    """In lower case, without particles or stops."""

    title: str
    words: tuple[str, ...]
    generation: str = ""  # "jr", or a monarch's "ii"

    @property
    def gender(self) -> int:
        return (self.title in titles.MALE_TITLES) - (self.title in titles.FEMALE_TITLES)

    @property
    def is_full(self) -> bool:
        return len(self.words) > 1


def bare(word: str) -> str:
    return word.casefold().strip("._@")


def parse(words: Sequence[str], is_person: bool = True) -> Name | None:
    """None for a title alone, and for an office such as "King of Spain"."""
    own = [word.strip("_@") for word in words if any(map(str.isalnum, word))]
    if not 0 < len(own) <= _MAX_WORDS or own[0][0].isdigit():
        return None
    is_titled = bare(own[0]) in (titles.TITLES if is_person else titles.ONLY_TITLES)
    if is_titled and own[1:2] in ([], ["of"]):
        return None
    title = generation = ""
    while is_titled and len(own) > 1 and bare(own[0]) in titles.TITLES:
        first = bare(own.pop(0))
        title = title if Name(title, ()).gender else titles.SAME_TITLES.get(first, first)
    if len(own) > 1 and (bare(own[-1]) in titles.GENERATIONS or NUMERAL.fullmatch(own[-1])):
        last = bare(own.pop())
        generation = titles.GENERATIONS.get(last, last)
    elif len(own) > 1 and bare(own[-1]) in closed.NAME_SUFFIXES:
        own.pop()
    if title and "of" in own[1:]:
        own = own[: own.index("of", 1)]
    kept = [word for word in own if word not in closed.NAME_PARTICLES and word != "the"]
    return Name(title, tuple(map(bare, kept)), generation) if kept else None


def given_name_first(label: str) -> str:
    """Of a directory's "Quill, Nora". What follows in "Dunn, Jr." is no given name."""
    parts = _SURNAME_FIRST.fullmatch(label)
    is_suffix = parts and bare(parts[2]) in closed.NAME_SUFFIXES | titles.GENERATIONS.keys()
    return f"{parts[2]} {parts[1]}" if parts and not is_suffix else label


def parse_label(label: str) -> Name | None:
    """A name that is known to be one, in any case: "ana_ruiz", "AnaRuiz"."""
    words = regex.split(r"[\s_,]+|(?<=\p{Ll}{3})(?=\p{Lu})", given_name_first(label))
    return parse(words)


def agree(one: Name, other: Name) -> bool:
    """Whether one is the other with something left off, or by a nickname or an initial."""
    short, long = sorted((one, other), key=lambda name: (len(name.words), bool(name.title)))
    if short.is_full:
        rest = iter(long.words[:-1])
        return short.words[-1] == long.words[-1] and all(
            any(_is_same_given(word, own) for own in rest) for word in short.words[:-1]
        )
    word = short.words[0]
    if long.title in titles.NOBLE_TITLES and not short.title:
        return long.is_full and word == long.words[-1]  # no one calls Lady Ann "Ann"
    as_given = not takes_surname(short) and (long.is_full or not takes_surname(long))
    as_surname = not long.is_full or (
        short.title not in titles.BEFORE_GIVEN_NAMES and long.words[-2] != "of"
    )
    return (as_surname and word == long.words[-1]) or (
        as_given and long.words[0] in (word, *variants(word))
    )


def conflict(one: Name, other: Name) -> bool:
    """What shows two names to be of two things, whatever they name."""
    if one.gender * other.gender < 0 or len({one.generation, other.generation} - {""}) > 1:
        return True
    if one.title != other.title and {one.title, other.title} <= titles.RANKS:
        return True
    if not len(one.words) == len(other.words) > 1 or agree(one, other):
        return False
    return one.words[:-1] == other.words[:-1] or one.words[1:] == other.words[1:]


def are_unlike(one: Name, other: Name) -> bool:
    """They share no word, and neither is the other's abbreviation: Sp is of Senterpartiet."""
    short, long = sorted(("".join(name.words) for name in (one, other)), key=len)
    letters = iter(long)
    abbreviates = short[0] == long[0] and all(letter in letters for letter in short)
    return set(one.words).isdisjoint(other.words) and not abbreviates


def takes_surname(name: Name) -> bool:
    either = titles.BEFORE_GIVEN_NAMES | titles.BEFORE_EITHER_NAME
    return bool(name.title) and name.title not in either


@lru_cache(maxsize=4096)
def variants(given: str) -> set[str]:
    """Its nicknames, and what it is a nickname for."""
    spellings = {given, regex.sub("y$", "ie", given), regex.sub("ie$", "y", given)}
    table = _nicknames()
    found = {n for own in spellings for n in table.nicknames_of(own) | table.canonicals_of(own)}
    return found | {regex.sub("ie$", "y", name) for name in found}


def _is_same_given(one: str, other: str) -> bool:
    return one in (other, other[0]) or other == one[0] or other in variants(one)


@cache
def _nicknames() -> NickNamer:
    return NickNamer()
