"""The two halves of Tex2kor when its encoder is a pretrained one."""

from collections.abc import Sequence
from typing import Any

import torch
from fairseq.models import FairseqEncoder
from fairseq.models.transformer import TransformerDecoderBase
from torch import Tensor, nn

from fairseq_coref.core.document import Document
from fairseq_coref.plugin.two_rate_adam import mark_as_encoder

EncoderOut = dict[str, list[Tensor]]


class PretrainedEncoder(FairseqEncoder):
    def __init__(self, dictionary: Any, windows: Any) -> None:
        super().__init__(dictionary)
        self.windows = windows
        mark_as_encoder(windows.words.transformer)

    def forward(self, src_tokens: Tensor, passages: Sequence[Document], **_: Any) -> EncoderOut:
        vectors, padding = self.windows(passages)
        return {"encoder_out": [vectors], "encoder_padding_mask": [padding]}

    def reorder_encoder_out(self, encoder_out: EncoderOut, new_order: Tensor) -> EncoderOut:
        (vectors,), (padding,) = encoder_out["encoder_out"], encoder_out["encoder_padding_mask"]
        return {
            "encoder_out": [vectors[:, new_order]],
            "encoder_padding_mask": [padding[new_order]],
        }


class WordsAsPositions(nn.Module):
    """Adds to step n the vectors of word n, whose tag comes next, and of the word just tagged.

    The decoder then need not learn where it is, and can look an entity's number up by its words.
    """

    def __init__(self, positions: Any, size: int) -> None:
        super().__init__()
        self.positions = positions
        self.max_positions = positions.max_positions
        self.words = nn.Linear(2 * size, size)
        self.source = torch.empty(0)  # [words + 1, windows, size]
        self.added: Tensor | int = 0

    def forward(self, tokens: Tensor, incremental_state: Any = None) -> Tensor:
        first = 0 if incremental_state is None else tokens.shape[1] - 1
        steps = torch.arange(first, tokens.shape[1], device=tokens.device)
        now, before = (self.source[i.clamp(0, len(self.source) - 1)] for i in (steps, steps - 1))
        words = self.words(torch.cat([now, before], -1)).transpose(0, 1)
        return 0.3 * self.positions(tokens, incremental_state) + 2 * words + self.added


class AlignedDecoder(TransformerDecoderBase):
    def extract_features(
        self, tokens: Tensor, encoder_out: EncoderOut, added: Tensor | int = 0, **options: Any
    ) -> Any:
        """`added` joins the input of the steps that are computed."""
        inputs = self.embed_positions
        inputs.source, inputs.added = encoder_out["encoder_out"][0], added
        try:
            return super().extract_features(tokens, encoder_out, **options)
        finally:
            inputs.source, inputs.added = torch.empty(0), 0
