"""The span ranker's words: fixed vectors, characters and a frozen encoder, under a BiLSTM."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from fairseq_coref.core.document import MASK, Document
from fairseq_coref.core.windows import even_chunks
from fairseq_coref.networks.encoder.pretrained import Pretrained
from fairseq_coref.networks.encoder.reader import EncoderReader
from fairseq_coref.networks.layers.bilstm import run_bilstm
from fairseq_coref.networks.settings import SpanRankerSettings
from fairseq_coref.networks.span_ranker.word_table import WordTable
from fairseq_coref.text.cues import normalize

_CHARACTER_SIZE, _WIDTHS, _FILTERS = 8, (3, 4, 5), 50
_BYTES = 20  # of a word that the convolutions see: its start and its end
_WORDS_AT_ONCE = 600
_MIXED_LAYERS = 4
_INPUT_DROPOUT = 0.5


class FrozenEncoder(EncoderReader):
    def __init__(self, pretrained: Pretrained) -> None:
        super().__init__(
            pretrained, 512, min(_MIXED_LAYERS, pretrained.model.config.num_hidden_layers), False
        )
        self.transformer.requires_grad_(False)

    def train(self, mode: bool = True) -> "FrozenEncoder":
        return super().train(False)


class SpanWords(nn.Module):
    def __init__(
        self, table: WordTable, pretrained: Pretrained | None, settings: SpanRankerSettings
    ) -> None:
        super().__init__()
        self.use_table(table)
        self.frozen = FrozenEncoder(pretrained) if pretrained else None
        self.characters = nn.Embedding(257, _CHARACTER_SIZE, padding_idx=0)
        self.filters = nn.ModuleList(nn.Conv1d(_CHARACTER_SIZE, _FILTERS, w) for w in _WIDTHS)
        self.input_size = settings.vector_size + len(_WIDTHS) * _FILTERS
        self.input_size += pretrained.model.config.hidden_size if pretrained else 0
        self.context = nn.LSTM(self.input_size, settings.lstm_size, bidirectional=True)
        self.input_dropout, self.dropout = nn.Dropout(_INPUT_DROPOUT), nn.Dropout(settings.dropout)

    def use_table(self, table: WordTable) -> None:
        self.table = table
        self._rows = {word: row for row, word in enumerate(table.words)}

    def forward(self, documents: Sequence[Document]) -> list[Tensor]:
        """For each document, [words, the BiLSTM's output and then its input]."""
        # Where the text is cut must not depend on its annotation.
        sizes = [
            len(c) for d in documents for c in even_chunks(d.with_entities(()), _WORDS_AT_ONCE)
        ]
        texts = [normalize(word.text) for document in documents for word in document.words]
        starts = range(0, len(texts), _WORDS_AT_ONCE)
        inputs = torch.cat([self._embed(texts[first : first + _WORDS_AT_ONCE]) for first in starts])
        if self.frozen:
            readings = self.frozen.read_many(documents)
            frozen = torch.cat([reading.words for own in readings for reading in own])
            inputs = torch.cat([inputs, 0.3 * frozen], -1)
        inputs = self.input_dropout(inputs)
        context = torch.cat(run_bilstm(self.context, inputs.split(sizes)))
        words = torch.cat([self.dropout(context), inputs], -1)
        return list(words.split([len(document.words) for document in documents]))

    def _embed(self, texts: Sequence[str]) -> Tensor:
        """An unknown word has a vector of zeros, and a mask no characters either."""
        device = self.characters.weight.device
        rows = torch.tensor([self._rows.get(t, self._rows.get(t.lower(), -1)) for t in texts])
        # Scaled to be heard beside the characters.
        vectors = 8 * (self.table.vectors[rows] * (rows >= 0)[:, None]).to(device)
        spelled = [b"" if text == MASK else text.encode() for text in texts]
        short = (s if len(s) <= _BYTES else s[: _BYTES // 2] + s[-_BYTES // 2 :] for s in spelled)
        codes = [[byte + 1 for byte in word] + [0] * (_BYTES - len(word)) for word in short]
        characters = self.characters(torch.tensor(codes, device=device)).transpose(1, 2)
        return torch.cat([vectors, *(f(characters).amax(-1).relu() for f in self.filters)], -1)
