"""Copies of English texts with other occupations, so that none comes to imply a gender."""

import random
import re
from collections.abc import Iterable

from fairseq_coref.data.augment.swapping import GENDER, rewritten
from fairseq_coref.formats.brackets import Bracketed

_DESCRIPTION = re.compile(r"(?i:the|my|our) ([a-z]+)")


class OccupationSwapper:
    """For texts whose answers do not depend on who does what. Draws from the texts themselves."""

    def __init__(self, texts: Iterable[Bracketed]) -> None:
        found = set()
        for text in texts:
            linked = [(text.text[start:end], own) for start, end, own in text.spans if own]
            people = {entity for words, entity in linked if words.lower() in GENDER}
            described = (_DESCRIPTION.fullmatch(words) for words, own in linked if own in people)
            found |= {description[1] for description in described if description}
        self._occupations = sorted(found)

    def swapped(self, text: Bracketed, draw: random.Random) -> Bracketed:
        own = sorted(set(_DESCRIPTION.findall(text.text)).intersection(self._occupations))
        others = dict(zip(own, draw.sample(self._occupations, len(own)), strict=True))
        return rewritten(text, lambda word: others.get(word[0], word[0]))
