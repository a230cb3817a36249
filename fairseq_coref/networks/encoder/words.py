"""One vector per word, from a pretrained encoder that learns."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

import torch
from torch import Tensor, nn

from fairseq_coref.core.batches import in_batches
from fairseq_coref.networks.devices import in_passes
from fairseq_coref.networks.encoder.frozen_layers import FrozenMemory
from fairseq_coref.networks.encoder.inputs import CUE_KINDS
from fairseq_coref.networks.encoder.pretrained import Pretrained
from fairseq_coref.networks.encoder.reader import EncodedSegment, EncoderReader, zero_embedding
from fairseq_coref.networks.encoder.trainable_parts import choose_trainable, has_adapters
from fairseq_coref.networks.layers.bilstm import run_bilstm
from fairseq_coref.networks.settings import PointerSettings

LONG_TEXT = 5000  # words


class WordEncoder(EncoderReader):
    def __init__(self, pretrained: Pretrained, settings: PointerSettings) -> None:
        config, frozen = pretrained.model.config, settings.frozen_layers
        choose_trainable(pretrained.model, frozen, settings.adapter_rank)
        mixed_layers = config.num_hidden_layers - max(0, frozen - 1)
        # Cues at the input would need gradients through the frozen layers.
        super().__init__(pretrained, settings.segment_length, mixed_layers, input_cues=not frozen)
        self._frozen_layers, size = frozen, settings.word_size
        self.project = nn.Linear(config.hidden_size, size)
        self.output_cues = zero_embedding(CUE_KINDS, size)
        self.schemes = zero_embedding(len(settings.schemes), size)
        self.context = nn.LSTM(size, size // 2, bidirectional=True)
        self.norm = nn.LayerNorm(size)
        self.dropout = nn.Dropout(settings.dropout)

    def remember_frozen_layers(self) -> None:
        """For training, which reads the same texts again and again."""
        if not self._memory and (self._frozen_layers or has_adapters(self.transformer)):
            exact = not self.mixed_precision
            self._memory = FrozenMemory(self.transformer, self._frozen_layers, exact)

    def forward(self, texts: Iterable[tuple[Iterable[EncodedSegment], int]]) -> list[Tensor]:
        """[words, word_size] for each text, under the scheme that it comes with."""
        projected = [list(self._projected(readings, scheme)) for readings, scheme in texts]
        # In one call, since a GPU's LSTM takes as long for one sequence as for many.
        contexts = iter(run_bilstm(self.context, list(chain(*projected))))
        return [
            self.norm(torch.cat(own).add_(torch.cat(list(islice(contexts, len(own))))))
            for own in projected
        ]

    def encode_long(self, readings: Iterable[EncodedSegment], scheme: int, words: int) -> Tensor:
        """A part at a time, so that a book's vectors are in memory once and not five times."""
        vectors, done = self.norm.weight.new_empty(words, len(self.norm.weight)), 0
        for part in in_batches(readings, lambda own: len(own.cues), LONG_TEXT):
            (encoded,) = self([(part, scheme)])
            vectors[done : done + len(encoded)] = encoded
            done += len(encoded)
        return vectors

    def _projected(self, readings: Iterable[EncodedSegment], scheme: int) -> Iterator[Tensor]:
        for batch in in_passes(readings, lambda own: len(own.cues), self.device):
            words, cues = map(torch.cat, zip(*batch, strict=True))
            joined = self.project(self.dropout(words)) + self.output_cues(cues)
            yield from (joined + self.schemes.weight[scheme]).split([len(r.cues) for r in batch])
