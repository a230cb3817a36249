"""Two small networks: one weighs each candidate, and one each move from a pair to the next.

examples/bundled/speakers learns their weights.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fairseq_coref.core.files import read_json
from fairseq_coref.settling.speech.chain import Array

WEIGHTS = Path(__file__).with_name("weights.json")

Features = dict[str, float]


class Network(NamedTuple):
    columns: Mapping[str, int]
    direct: Array  # [features, outputs]
    inner: Array  # [features, hidden]
    outer: Array  # [hidden, outputs]

    def __call__(self, table: Array) -> Array:
        return table @ self.direct + (table @ self.inner).clip(0) @ self.outer


def table_of(rows: Sequence[Features], columns: Mapping[str, int]) -> np.ndarray:
    """A last column takes the features that have none."""
    table = np.zeros((len(rows), len(columns) + 1))
    places = [columns.get(name, -1) for row in rows for name in row]
    numbers = np.arange(len(rows)).repeat(list(map(len, rows)))
    table[numbers, places] = [value for row in rows for value in row.values()]
    return table[:, :-1]


@cache
def stored_networks() -> list[Network]:
    """That of candidates, and that of moves."""
    return [
        Network({name: n for n, name in enumerate(names)}, *map(np.array, weights))
        for names, *weights in read_json(WEIGHTS)
    ]
