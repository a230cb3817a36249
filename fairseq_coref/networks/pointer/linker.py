"""Group mentions into entities block by block, at a cost per mention that stays bounded."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from torch import Tensor, nn

from fairseq_coref.core.document import Antecedents
from fairseq_coref.core.support import support_of

BLOCK = 256
RECENT = 512
_LARGEST_ENTITIES = 32
_ENTITIES_PER_WORD = 2
_WORDS_LOOKED_UP = 8
_UNLIKELY = 1e-3  # two thirds of all candidates are, and leaving them out changes no score


def likely_links(logits: Tensor, candidates: Tensor) -> Iterator[tuple[Antecedents, float]]:
    """For each row of [mentions, top], its antecedents and the probability that it has none."""
    probabilities = nn.functional.pad(logits, (1, 0)).softmax(1)
    new, old = probabilities[:, 0], probabilities[:, 1:]
    likely = old > _UNLIKELY
    shares = old * (old.sum(1, True) / (old * likely).sum(1, True))
    pairs = zip(candidates[likely].tolist(), shares[likely].tolist(), strict=True)
    for count, none in zip(likely.sum(1).tolist(), new.tolist(), strict=True):
        yield tuple(islice(pairs, count)), none


class Linker:
    """The entities so far. `texts` holds each mention's word forms, in reading order."""

    def __init__(self, texts: Sequence[tuple[int, ...]]) -> None:
        self.texts = texts
        self.entities: list[list[int]] = []
        self.entity_of: list[int] = []
        self.confidences: list[float] = []  # of each mention's link, or of its being new
        self.antecedents: list[Antecedents] = []
        self._indexed = 0
        self._latest_with_text: dict[tuple[int, ...], int] = {}
        self._latest_with_word: dict[int, dict[int, int]] = defaultdict(dict)
        self._largest: list[int] = []

    def candidates(self, block: range) -> list[int]:
        """The mentions that a block may point to: itself, the recent ones, and old ones.

        An old entity is reachable at any distance, through a mention with the same text or one
        of the same words, and through its first and last mentions if it is among the largest.
        """
        horizon = max(0, block.start - RECENT)
        self._index_up_to(horizon)
        old = set()
        for mention in block:
            text = self.texts[mention]
            if text in self._latest_with_text:
                old.add(self._latest_with_text[text])
            for word in text[:_WORDS_LOOKED_UP]:
                old.update(self._latest_with_word.get(word, {}).values())
        for entity in self._largest:
            old.update((self.entities[entity][0], self.entities[entity][-1]))
        return sorted(old.union(range(horizon, block.stop)))

    def _index_up_to(self, horizon: int) -> None:
        passed = range(self._indexed, horizon)
        for mention in passed:
            entity = self.entity_of[mention]
            self._latest_with_text[self.texts[mention]] = mention
            for word in self.texts[mention][:_WORDS_LOOKED_UP]:
                holders = self._latest_with_word[word]
                holders.pop(entity, None)
                holders[entity] = mention
                if len(holders) > _ENTITIES_PER_WORD:
                    del holders[min(holders, key=self._size)]
        contenders = {*self._largest, *(self.entity_of[mention] for mention in passed)}
        self._largest = heapq.nlargest(_LARGEST_ENTITIES, sorted(contenders), key=self._size)
        self._indexed = horizon

    def _size(self, entity: int) -> int:
        return len(self.entities[entity])

    def link(self, antecedents: Antecedents, new: float) -> None:
        """Add the next mention to the entity whose mentions are likeliest in sum, or start one."""
        mention = len(self.entity_of)
        support = {len(self.entities): new} | support_of(antecedents, self.entity_of.__getitem__)
        self.antecedents.append(antecedents)
        entity = max(support, key=support.__getitem__)
        if entity == len(self.entities):
            self.entities.append([])
        self.entities[entity].append(mention)
        self.entity_of.append(entity)
        self.confidences.append(min(1.0, support[entity]))
