"""Tags and trees from word vectors: a BiLSTM, and a biaffine score for each possible parent."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from fairseq_coref.networks.layers.dropout import drop

PADDING = -100
_ARC_SIZE, _RELATION_SIZE = 128, 96
_REACH = 16  # distances beyond it count alike


class Analysis(NamedTuple):
    """Each is [sentences, words]. The root of a sentence is its own parent."""

    tags: Tensor
    parents: Tensor
    relations: Tensor


class GrammarNetwork(nn.Module):
    def __init__(
        self, inputs: int, size: int, layers: int, tags: int, relations: int, dropout: float = 0
    ) -> None:
        super().__init__()
        self.dropout = dropout
        widths = [inputs, *[2 * size] * (layers - 1)]
        self.ahead, self.back = (
            nn.ModuleList(nn.LSTM(width, size, batch_first=True) for width in widths)
            for _ in range(2)
        )
        self.tag = nn.Linear(2 * size, tags)
        self.roles = nn.Linear(2 * size, 2 * (_ARC_SIZE + _RELATION_SIZE))
        self.arc = nn.Linear(_ARC_SIZE, _ARC_SIZE + 2 * _REACH + 1)
        self.relation = nn.Linear(3 * _RELATION_SIZE, relations)

    def _in_context(self, words: Tensor, lengths: Tensor) -> Tensor:
        """Each sentence is turned round by itself, so that padding always comes last."""
        places = torch.arange(words.shape[1])
        rows = torch.arange(len(words))[:, None]
        turned = torch.where(places < lengths[:, None], lengths[:, None] - 1 - places, places)
        for layer, (ahead, back) in enumerate(zip(self.ahead, self.back, strict=True)):
            read = drop(words, self.dropout, self.training)
            both = torch.cat([ahead(read)[0], back(read[rows, turned])[0][rows, turned]], -1)
            words = words + both if layer else both
        return drop(words, self.dropout, self.training)

    def _scores(self, words: Tensor, lengths: Tensor, parents: Tensor | None) -> Analysis:
        """Logits. Those of the relations are for the given parents, or else for the likeliest."""
        words = self._in_context(words, lengths)
        roles = nn.functional.leaky_relu(self.roles(words), 0.1)
        child, parent, own, other = roles.split([_ARC_SIZE] * 2 + [_RELATION_SIZE] * 2, -1)
        query, by_distance = self.arc(child).tensor_split([_ARC_SIZE], -1)
        places = torch.arange(words.shape[1])
        distances = (places - places[:, None]).clamp(-_REACH, _REACH) + _REACH
        arcs = query @ parent.mT + by_distance.gather(2, distances.expand(len(words), -1, -1))
        arcs = arcs.float().masked_fill(places >= lengths[:, None, None], -torch.inf)
        chosen = arcs.argmax(-1) if parents is None else parents.clamp(min=0)
        other = other[torch.arange(len(words))[:, None], chosen]
        relations = self.relation(torch.cat([own, other, own * other], -1))
        return Analysis(self.tag(words).float(), arcs, relations.float())

    def loss(self, words: Tensor, lengths: Tensor, gold: Analysis) -> Tensor:
        pairs = zip(self._scores(words, lengths, gold.parents), gold, strict=True)
        return torch.stack([cross_entropy(a.flatten(0, 1), b.flatten()) for a, b in pairs]).sum()

    def forward(self, words: Tensor, lengths: Tensor) -> Analysis:
        """`words` is [sentences, words, inputs]."""
        return Analysis(*(own.argmax(-1) for own in self._scores(words, lengths, None)))


def like_lengths(lengths: Sequence[int], words: int) -> Iterator[list[int]]:
    """Batches of sentences, by their numbers, with at most `words` once padded."""
    batch: list[int] = []
    for number in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[number] > words:
            yield batch
            batch = []
        batch.append(number)
    if batch:
        yield batch
