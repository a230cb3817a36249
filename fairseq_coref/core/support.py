"""The rule by which every decoder links: probabilities are summed for each entity."""

from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from fairseq_coref.core.document import Antecedents

T = TypeVar("T")


def support_of(antecedents: Antecedents, owner_of: Callable[[int], T]) -> defaultdict[T, float]:
    support = defaultdict[T, float](float)
    for earlier, share in antecedents:
        support[owner_of(earlier)] += share
    return support
