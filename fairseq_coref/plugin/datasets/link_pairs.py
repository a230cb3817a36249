"""A fairseq dataset whose pairs are drawn as they are needed."""

import random
from collections.abc import Sequence
from typing import Any

from fairseq.data import FairseqDataset

from fairseq_coref.data.wikipedia.sampling import Pair, PairSampler

_TOKENS_IN_A_PAIR = 60  # about; for --max-tokens


class LinkPairDataset(FairseqDataset):
    """Every other pair is a positive. With no seed, the pairs are the same in every epoch."""

    def __init__(self, sampler: PairSampler, size: int, seed: int | None) -> None:
        self._sampler, self._size, self._seed, self._epoch = sampler, size, seed, 1

    def __len__(self) -> int:
        return self._size

    def set_epoch(self, epoch: int) -> None:
        self._epoch = epoch

    def __getitem__(self, index: int) -> Pair:
        draw = "" if self._seed is None else f"{self._seed} {self._epoch}"
        return self._sampler.draw(bool(index % 2), random.Random(f"{draw} {index}"))

    def num_tokens(self, index: int) -> int:
        return _TOKENS_IN_A_PAIR

    size = num_tokens

    def batch_by_size(
        self,
        indices: Any,
        max_tokens: int | None = None,
        max_sentences: int | None = None,
        **_: Any,
    ) -> Any:
        size = max_sentences or max(1, (max_tokens or 0) // _TOKENS_IN_A_PAIR)
        return [indices[first : first + size] for first in range(0, len(indices), size)]

    def collater(self, pairs: Sequence[Pair]) -> dict[str, Any]:
        if not pairs:
            return {}
        return dict(zip(Pair._fields, map(list, zip(*pairs, strict=True)), strict=True))
