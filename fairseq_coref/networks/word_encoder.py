"""One vector per word, from a pretrained encoder."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from fairseq_coref.document import Document
from fairseq_coref.networks.inputs import CUE_KINDS, Segment, split_into_segments
from fairseq_coref.networks.pretrained import Pretrained
from fairseq_coref.networks.settings import PointerSettings

_SEGMENTS_AT_ONCE_ON_GPU = 16


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware computes in bfloat16. Emulating it is far slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


class WordEncoder(nn.Module):
    def __init__(self, pretrained: Pretrained, settings: PointerSettings) -> None:
        super().__init__()
        self.tokenizer = pretrained.tokenizer
        self.transformer = pretrained.model
        self.mixed_precision = True
        config = self.transformer.config
        # RoBERTa's first two positions are not for text.
        self.segment_length = min(settings.segment_length, config.max_position_embeddings - 2)
        # A corpus has few of the vocabulary's words; moving those would strand the rest.
        self.transformer.get_input_embeddings().requires_grad_(False)
        if settings.adapter_rank:
            _add_adapters(self.transformer, settings.adapter_rank)

        size = settings.word_size
        self.input_cues = nn.Embedding(CUE_KINDS, config.hidden_size, padding_idx=0)
        self.layer_weights = nn.Parameter(torch.zeros(config.num_hidden_layers))
        self.project = nn.Linear(config.hidden_size, size)
        self.output_cues = nn.Embedding(CUE_KINDS, size)
        self.schemes = nn.Embedding(len(settings.schemes), size)
        for table in (self.input_cues, self.output_cues, self.schemes):
            nn.init.zeros_(table.weight)
        self.context = nn.LSTM(size, size // 2, bidirectional=True)
        self.norm = nn.LayerNorm(size)
        self.dropout = nn.Dropout(settings.dropout)

    def forward(self, document: Document, scheme: int) -> Tensor:
        """[words, word_size]"""
        segments = list(split_into_segments(document, self.tokenizer, self.segment_length))
        device = self.layer_weights.device
        # On a CPU batches are no faster, and one segment at a time needs no padding.
        step = 1 if device.type == "cpu" else _SEGMENTS_AT_ONCE_ON_GPU
        vectors = []
        for first in range(0, len(segments), step):
            batch = segments[first : first + step]
            for segment, states in zip(batch, self._read(batch, device), strict=True):
                vectors.append(self._pool(segment, states, scheme))
        return torch.cat(vectors)

    def _read(self, batch: Sequence[Segment], device: torch.device) -> Tensor:
        """[segments, subwords, encoder size]: a learned mix of the encoder's layers."""

        def padded(rows: list[Tensor], value: int = 0) -> Tensor:
            return pad_sequence(rows, batch_first=True, padding_value=value).to(device)

        subwords = padded([s.subwords for s in batch], self.tokenizer.pad_token_id)
        cues = padded([nn.functional.pad(s.cues, (1, 0))[s.word_of] for s in batch])
        mask = padded([torch.ones_like(s.subwords) for s in batch])
        embedded = self.transformer.get_input_embeddings()(subwords) + 0.1 * self.input_cues(cues)
        with torch.autocast(
            device.type, torch.bfloat16, enabled=self.mixed_precision and has_bf16(device)
        ):
            layers = self.transformer(
                inputs_embeds=embedded, attention_mask=mask, output_hidden_states=True
            ).hidden_states[1:]
        shares = (5 * self.layer_weights).softmax(0)
        size = layers[0].shape[-1:]
        normed = torch.stack([nn.functional.layer_norm(layer.float(), size) for layer in layers])
        return nn.functional.layer_norm(torch.tensordot(shares, normed, 1), size)

    def _pool(self, segment: Segment, states: Tensor, scheme: int) -> Tensor:
        word_of = segment.word_of.to(states.device)
        sums = states.new_zeros(len(segment.cues) + 1, states.shape[-1])
        means = sums.index_add(0, word_of, states[: len(word_of)]) / word_of.bincount()[:, None]
        words = self.project(self.dropout(means[1:]))
        words = words + self.output_cues(segment.cues.to(states.device))
        words = words + self.schemes.weight[scheme]
        return self.norm(words + self.context(words)[0])


def _add_adapters(transformer: nn.Module, rank: int) -> None:
    from peft import LoraConfig, inject_adapter_in_model

    config = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear")
    inject_adapter_in_model(config, transformer)
