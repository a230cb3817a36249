"""Say which word heads each mention."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from fairseq_coref.networks.pointer.mentions import Mentions
from fairseq_coref.networks.settings import PointerSettings

_SIZE = 64
_UNKNOWN = -100
_MENTIONS_AT_ONCE = 512


class HeadFinder(nn.Module):
    """Apart from `Mentions.headness`: a tree makes "Peter" the head, where linking needs "Dunn"."""

    def __init__(self, settings: PointerSettings) -> None:
        super().__init__()
        self.key = nn.Linear(settings.word_size, _SIZE)
        self.query = nn.Linear(settings.word_size, _SIZE + 2)

    def forward(self, words: Tensor, mentions: Mentions) -> Iterator[Tensor]:
        """Blocks of logits, [mentions, words of the widest], from each mention's first word on."""
        all_keys = self.key(words)
        blocks = (own.split(_MENTIONS_AT_ONCE) for own in (mentions.spans, mentions.vectors))
        for spans, vectors in zip(*blocks, strict=True):
            start, end = spans[:, :, None].unbind(1)
            positions = start + torch.arange(int((end - start).max()) + 1, device=words.device)
            keys = nn.functional.embedding(positions.minimum(end), all_keys)
            query, first, last = self.query(vectors).split([_SIZE, 1, 1], -1)
            logits = (keys @ query[:, :, None])[..., 0] / _SIZE**0.5
            logits = logits + first * (positions == start) + last * (positions == end)
            yield logits.masked_fill(positions > end, -torch.inf)

    def loss(self, words: Tensor, mentions: Mentions, heads: Sequence[int | None]) -> Tensor:
        """`heads` count from each mention's first word. One that is not known adds nothing."""
        targets = mentions.index.new_tensor([_UNKNOWN if own is None else own for own in heads])
        blocks = zip(self(words, mentions), targets.split(_MENTIONS_AT_ONCE), strict=True)
        losses = [cross_entropy(*own, ignore_index=_UNKNOWN, reduction="sum") for own in blocks]
        return torch.stack(losses).sum()

    def predict(self, words: Tensor, mentions: Mentions) -> list[int]:
        """The position of each mention's head."""
        offsets = torch.cat([logits.argmax(1) for logits in self(words, mentions)])
        return (mentions.spans[:, 0] + offsets).tolist()
