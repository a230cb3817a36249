"""Run a pretrained encoder over documents, a segment at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from fairseq_coref.core.document import Document
from fairseq_coref.networks.devices import in_bf16
from fairseq_coref.networks.encoder.frozen_layers import FrozenMemory
from fairseq_coref.networks.encoder.inputs import CUE_KINDS, Segment, split_into_segments
from fairseq_coref.networks.encoder.pretrained import Pretrained
from fairseq_coref.networks.model_folder import ENCODER
from fairseq_coref.text.language import own_name

# Subwords in a batch, padding included. A CPU is as fast on one full segment as on many.
_CPU_SUBWORDS, _GPU_SUBWORDS = 512, 8192


class EncodedSegment(NamedTuple):
    """The encoder's view of a segment, which is the same under every annotation scheme."""

    words: Tensor  # [words, encoder size]
    cues: Tensor  # [words]


class EncoderReader(nn.Module):
    def __init__(
        self, pretrained: Pretrained, segment_length: int, mixed_layers: int, input_cues: bool
    ) -> None:
        super().__init__()
        self.tokenizer = pretrained.tokenizer
        self.transformer = pretrained.model
        self.mixed_precision = True
        config = self.transformer.config
        # RoBERTa's first two positions are not for text.
        self.segment_length = min(segment_length, config.max_position_embeddings - 2)
        self.input_cues = zero_embedding(CUE_KINDS, config.hidden_size) if input_cues else None
        self.layer_weights = nn.Parameter(torch.zeros(mixed_layers))
        self._memory: FrozenMemory | None = None

    @property
    def device(self) -> torch.device:
        return self.layer_weights.device

    def save_architecture(self, model: Path) -> None:
        self.transformer.config.save_pretrained(model / ENCODER)
        self.tokenizer.save_pretrained(model / ENCODER)

    def read(self, document: Document) -> Iterator[EncodedSegment]:
        return self._read(self._segments(document))

    def _segments(self, document: Document) -> Iterator[Segment]:
        # XLM-R cannot tell the language from a few words, and then misreads their grammar.
        language = self.transformer.config.model_type == "xlm-roberta" and document.language
        name = own_name(language) if language and language != "en" else None
        return split_into_segments(document, self.tokenizer, self.segment_length, name)

    def read_many(self, documents: Sequence[Document]) -> list[Iterable[EncodedSegment]]:
        """Segments of like length are read together, whichever document they are from.

        One that comes again, as under another scheme, is read once.
        """
        if len(documents) == 1:
            return [self.read(documents[0])]  # lazily, as it may be a book
        cut = [[(own.key, own) for own in self._segments(document)] for document in documents]
        segments = dict(chain(*cut))
        order = sorted(segments, key=lambda key: len(segments[key].subwords))
        read = dict(zip(order, self._read(segments[key] for key in order), strict=True))
        return [[read[key] for key, _ in own] for own in cut]

    def _read(self, segments: Iterable[Segment]) -> Iterator[EncodedSegment]:
        device = self.device
        for batch in _batches(segments, _CPU_SUBWORDS if device.type == "cpu" else _GPU_SUBWORDS):
            yield from _word_means(batch, self._mix_layers(batch, device))

    def _mix_layers(self, batch: Sequence[Segment], device: torch.device) -> Tensor:
        """[segments, subwords, encoder size]: a learned mix of the encoder's layers."""

        def padded(rows: list[Tensor], value: int = 0) -> Tensor:
            return pad_sequence(rows, batch_first=True, padding_value=value).to(device)

        subwords = padded([s.subwords for s in batch], self.tokenizer.pad_token_id)
        mask = padded([torch.ones_like(s.subwords) for s in batch])
        embedded = self.transformer.get_input_embeddings()(subwords)
        if self.input_cues:
            cues = padded([nn.functional.pad(s.cues, (1, 0))[s.word_of] for s in batch])
            embedded = embedded + 0.1 * self.input_cues(cues)  # slow to grow past the words
        if self._memory and device.type == "cpu":
            self._memory.key = (len(batch), subwords.numpy().tobytes())
        with in_bf16(device, self.mixed_precision):
            layers = self.transformer(
                inputs_embeds=embedded, attention_mask=mask, output_hidden_states=True
            ).hidden_states[-len(self.layer_weights) :]
        shares = (5 * self.layer_weights).softmax(0)  # quick to move in a short run
        size = layers[0].shape[-1:]
        normed = (nn.functional.layer_norm(layer.float(), size) for layer in layers)
        mixed = next(normed) * shares[0]
        for layer, share in zip(normed, shares[1:], strict=True):
            mixed = mixed.addcmul_(layer, share)
        return nn.functional.layer_norm(mixed, size)


def _word_means(batch: Sequence[Segment], states: Tensor) -> Iterator[EncodedSegment]:
    """`states` is [segments, subwords, encoder size]."""
    sizes = [len(segment.cues) for segment in batch]
    # Row 0 gathers the markers and the padding of all segments.
    numbers = [
        torch.where(segment.word_of > 0, segment.word_of + before, 0)
        for segment, before in zip(batch, accumulate(sizes, initial=0), strict=False)
    ]
    rows, device = pad_sequence(numbers, batch_first=True).flatten(), states.device
    sums = states.new_zeros(1 + sum(sizes), states.shape[-1])
    sums = sums.index_add(0, rows.to(device), states.flatten(0, 1))
    means = (sums / rows.bincount()[:, None].to(device))[1:]
    cues = torch.cat([segment.cues for segment in batch]).to(device)
    return map(EncodedSegment, means.split(sizes), cues.split(sizes))


def _batches(segments: Iterable[Segment], subwords: int) -> Iterator[list[Segment]]:
    batch: list[Segment] = []
    for segment in segments:
        if batch and (len(batch) + 1) * max(len(s.subwords) for s in [*batch, segment]) > subwords:
            yield batch
            batch = []
        batch.append(segment)
    if batch:
        yield batch


def zero_embedding(rows: int, size: int) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.zeros(rows, size), freeze=False)
