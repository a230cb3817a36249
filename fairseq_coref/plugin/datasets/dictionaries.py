"""fairseq dictionaries for words and tags."""

from collections.abc import Iterable, Mapping

import torch
from fairseq.data import Dictionary
from torch import Tensor

from fairseq_coref.data.sequences.vocabulary import source_symbol


class _OpenDictionary(Dictionary):
    """The symbols of training, and ids past its length for any other, which is never `<unk>`."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        super().__init__()
        for symbol, count in counts.items():
            self.add_symbol(symbol, count)
        self._unseen: list[str] = []
        self._unseen_ids: dict[str, int] = {}

    def __getitem__(self, index: int) -> str:
        index = int(index)
        return self.symbols[index] if index < len(self) else self._unseen[index - len(self)]

    def spell(self, symbols: Iterable[str]) -> Tensor:
        """For printing. A model cannot read these ids."""
        return torch.tensor([*map(self._id_of, symbols), self.eos()])

    def _id_of(self, symbol: str) -> int:
        if symbol in self.indices:
            return self.indices[symbol]
        if symbol not in self._unseen_ids:
            self._unseen_ids[symbol] = len(self) + len(self._unseen)
            self._unseen.append(symbol)
        return self._unseen_ids[symbol]


class SourceDictionary(_OpenDictionary):
    def encode(self, pieces: Iterable[str]) -> Tensor:
        return torch.tensor([*(self.index(source_symbol(piece)) for piece in pieces), self.eos()])


class TagDictionary(_OpenDictionary):
    """A softmax ranges over the tags of training, but a document may combine any entities."""

    def known_only(self, ids: Tensor) -> Tensor:
        return ids.masked_fill(ids >= len(self), self.unk())
