"""Which words speak, and which cannot. examples/bundled/speakers/words.py makes both lists."""

import re
from functools import cache
from pathlib import Path

from fairseq_coref.core.files import read_lines

VERBS, THINGS = (Path(__file__).with_name(f"{own}.txt") for own in ("speech-verbs", "things"))
_ENDING = re.compile(r"(?<=\w\w)(ie[sd]|y|ying|ys|e[sd]?|ing|s)$")


def is_speech_verb(word: str) -> bool:
    """In any of its forms."""
    return _stem(word) in _verbs()


def is_thing(word: str) -> bool:
    """Whether it is an ordinary word that means no person, group or animal, and is no name."""
    return word.lower() in _things()


def _stem(word: str) -> str:
    return _ENDING.sub("", word)


@cache
def _verbs() -> frozenset[str]:
    return frozenset(map(_stem, read_lines(VERBS)))


@cache
def _things() -> frozenset[str]:
    return frozenset(read_lines(THINGS))
