"""What is known of words and names. examples/bundled/gather makes the file."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

BUNDLED = Path(__file__).with_name("lexicon.npz")


class Sense(NamedTuple):
    """What a name usually stands for, by WordNet and by Wikipedia's links."""

    target: str
    share: float  # of the name's uses, that mean it
    uses: int
    namesakes: Sequence[str]  # the places that it may mean, if there are several


@dataclass(frozen=True, eq=False)
class Lexicon:
    rows: dict[str, int]  # of each word in `vectors`
    vectors: np.ndarray  # [words, size], longer for rarer words
    ordinary: frozenset[str]  # words that are mostly written in lower case
    bearers: dict[str, int]  # how many in 100,000 have a given name or surname
    genders: dict[str, int]  # of given names
    clues: dict[str, str]  # words that go with each place
    senses: dict[str, Sense]

    @cached_property
    def uses(self) -> Counter[str]:
        """Of each target, under any name."""
        counts = Counter[str]()
        for own in self.senses.values():
            counts[own.target] += own.uses
        return counts

    def meaning(self, words: Iterable[str]) -> np.ndarray:
        return self.vectors[[self.rows[word] for word in words if word in self.rows]].sum(0)

    def save(self, path: Path) -> None:
        tables: list[object] = [list(self.rows), sorted(self.ordinary), self.bearers, self.genders]
        tables += [self.clues, self.senses]
        vectors = np.round(self.vectors * 127 / np.abs(self.vectors).max()).astype(np.int8)
        encoded = np.frombuffer(json.dumps(tables).encode(), np.uint8)
        np.savez_compressed(path, vectors=vectors, tables=encoded)


@cache
def load_lexicon(path: Path = BUNDLED) -> Lexicon:
    with np.load(path) as file:
        words, ordinary, bearers, genders, clues, senses = json.loads(file["tables"].tobytes())
        return Lexicon(
            {word: row for row, word in enumerate(words)},
            file["vectors"].astype(np.float32),
            frozenset(ordinary),
            bearers,
            genders,
            clues,
            {name: Sense(*own) for name, own in senses.items()},
        )
