"""A pretrained encoder's words as a sequence model's source."""

from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from fairseq_coref.core.document import Document
from fairseq_coref.networks.encoder.pretrained import Pretrained
from fairseq_coref.networks.encoder.words import WordEncoder
from fairseq_coref.networks.settings import PointerSettings


class WindowEncoder(nn.Module):
    def __init__(self, pretrained: Pretrained, size: int, dropout: float) -> None:
        super().__init__()
        self.words = WordEncoder(pretrained, PointerSettings(word_size=size, dropout=dropout))
        self.end = nn.Parameter(torch.zeros(1, size))

    def forward(self, windows: Sequence[Document]) -> tuple[Tensor, Tensor]:
        """Vectors, [words + 1, windows, size], and which are padding, [windows, words + 1]."""
        (words,) = self.words([(chain(*self.words.read_many(windows)), 0)])
        vectors = [
            torch.cat([own, self.end]) for own in words.split([len(w.words) for w in windows])
        ]
        padding = [own.new_zeros(len(own), dtype=torch.bool) for own in vectors]
        return pad_sequence(vectors), pad_sequence(padding, True, True)
