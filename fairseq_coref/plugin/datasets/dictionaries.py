"""fairseq dictionaries for words and tags."""

from collections.abc import Iterable, Mapping

import torch
from fairseq.data import Dictionary
from torch import Tensor

from fairseq_coref.data.sequences.vocabulary import source_symbol


class SourceDictionary(Dictionary):
    def __init__(self, counts: Mapping[str, int]) -> None:
        super().__init__()
        for symbol, count in counts.items():
            self.add_symbol(symbol, count)

    def encode(self, pieces: Iterable[str]) -> Tensor:
        return torch.tensor([*(self.index(source_symbol(piece)) for piece in pieces), self.eos()])


class TagDictionary(Dictionary):
    """The tags of training, which a softmax ranges over, and ids past its length for any other.

    A document may hold any combination of hundreds of entities, and none may print as `<unk>`.
    """

    def __init__(self, counts: Mapping[str, int]) -> None:
        super().__init__()
        for tag, count in counts.items():
            self.add_symbol(tag, count)
        self._unseen: list[str] = []
        self._unseen_ids: dict[str, int] = {}

    def __getitem__(self, index: int) -> str:
        index = int(index)
        return self.symbols[index] if index < len(self) else self._unseen[index - len(self)]

    def spell(self, tags: Iterable[str]) -> Tensor:
        return torch.tensor([*map(self._id_of, tags), self.eos()])

    def _id_of(self, tag: str) -> int:
        if tag in self.indices:
            return self.indices[tag]
        if tag not in self._unseen_ids:
            self._unseen_ids[tag] = len(self) + len(self._unseen)
            self._unseen.append(tag)
        return self._unseen_ids[tag]

    def known_only(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids >= len(self), self.unk())
