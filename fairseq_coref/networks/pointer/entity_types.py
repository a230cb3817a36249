"""Say what type of thing each mention names."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from fairseq_coref.networks.devices import rows_at_once
from fairseq_coref.networks.settings import PointerSettings

_UNKNOWN = -100


class TypeClassifier(nn.Module):
    def __init__(self, settings: PointerSettings) -> None:
        super().__init__()
        self.names, hidden = settings.entity_types, settings.hidden_size
        self.layers = nn.Sequential(
            nn.Linear(settings.word_size, hidden), nn.GELU(), nn.Linear(hidden, len(self.names))
        )

    def loss(self, mentions: Tensor, kinds: Sequence[str | None]) -> Tensor:
        """`mentions` is [mentions, word_size]. One of no known type adds nothing."""
        numbers = [self.names.index(kind) if kind in self.names else _UNKNOWN for kind in kinds]
        targets = mentions.new_tensor(numbers).long()
        logits = self.layers(mentions)
        return nn.functional.cross_entropy(logits, targets, ignore_index=_UNKNOWN, reduction="sum")

    def predict(self, mentions: Tensor, biases: Sequence[float]) -> list[str]:
        blocks = map(self.layers, mentions.split(rows_at_once(mentions)))
        logits = torch.cat(list(blocks)) + mentions.new_tensor(biases or 0)
        return [self.names[number] for number in logits.argmax(1).tolist()]
