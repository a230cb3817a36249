"""The proper names of WordNet's nouns, and what it says of places."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fairseq_coref.core.files import read_lines
from fairseq_coref.settling.across.forms import spelling_of, words_of
from fairseq_coref.settling.across.lexicon import Sense

GROUPS, PLACES = "14", "15"  # the numbers of the lexicographers' files


class Synset(NamedTuple):
    file: str
    lemmas: list[str]
    related: list[str]  # its parts, and what it is a part or a member of
    gloss: str


class WordNet:
    def __init__(self, folder: Path) -> None:
        self._synsets = dict(map(_synset, _entries(folder / "data.noun")))
        counted = (line.split() for line in read_lines(folder / "cntlist.rev"))
        uses = {(key.split("%")[0], int(rank)): int(n) for key, rank, n in counted if "%1" in key}
        self._uses: dict[str, Counter[str]] = defaultdict(Counter)
        self.common_nouns = set()
        for cells in map(str.split, _entries(folder / "index.noun")):
            name = cells[0].replace("_", " ")
            for rank, offset in enumerate(cells[-int(cells[2]) :], 1):
                if any(own.lower() == name != own for own in self._synsets[offset].lemmas):
                    self._uses[spelling_of(name)][offset] += 1 + uses.get((cells[0], rank), 0)
                elif rank == 1:
                    self.common_nouns.add(name)
        for own in self._uses.values():  # a country's name for its government is no other sense
            files = {offset: self._synsets[offset].file for offset in own}
            for offset in (o for o in files if files[o] == GROUPS and PLACES in files.values()):
                del own[offset]

    def senses(self) -> dict[str, Sense]:
        return {name: self._sense(uses) for name, uses in self._uses.items()}

    def clues(self) -> dict[str, str]:
        """For each place, the words of its gloss and the names of the places related to it."""
        clues = {}
        for offset, own in self._synsets.items():
            if own.file == PLACES and own.lemmas[0][0].isupper():
                related = (self._synsets[other].lemmas[0] for other in own.related[:20])
                words = dict.fromkeys(words_of(" ".join([own.gloss, *related])))
                clues[self._target(offset)] = " ".join(word for word in words if len(word) > 2)
        return clues

    def _sense(self, uses: Counter[str]) -> Sense:
        """Paris in Texas is too slight to be a namesake, and the island of Cuba too close."""
        ((offset, count),) = uses.most_common(1)
        sizes = {o: len(self._synsets[o].related) for o in uses if self._synsets[o].file == PLACES}
        places, near = [], set()
        for own in sizes:
            related = {own, *self._synsets[own].related}
            if 4 * sizes[own] >= max(sizes.values()) and near.isdisjoint(related):
                places.append(self._target(own))
                near |= related
        namesakes = tuple(places) if len(places) > 1 else ()
        share = round(count / uses.total(), 2)
        return Sense(self._target(offset), share, min(20, 1 + count), namesakes)

    def _target(self, offset: str) -> str:
        name = spelling_of(self._synsets[offset].lemmas[0])
        return name if list(self._uses.get(name, ())) == [offset] else f"{name} {int(offset)}"


def _entries(path: Path) -> Iterator[str]:
    return (line for line in read_lines(path) if not line.startswith(" "))


def _synset(line: str) -> tuple[str, Synset]:
    fields, _, gloss = line.partition(" | ")
    offset, file, _, count, *rest = fields.split()
    lemmas = [word.replace("_", " ") for word in rest[: 2 * int(count, 16) : 2]]
    return offset, Synset(file, lemmas, re.findall(r"[#%][pm] (\d{8}) n", fields), gloss)
