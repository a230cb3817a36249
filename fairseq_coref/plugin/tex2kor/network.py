"""Tex2kor (Urbizu, 2020): a small Transformer from words to coreference tags."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import FairseqEncoderDecoderModel
from fairseq.models.transformer import (
    Embedding,
    TransformerConfig,
    TransformerDecoderBase,
    TransformerEncoderBase,
)
from fairseq.models.transformer.transformer_config import DecoderConfig, EncDecBaseConfig
from fairseq.modules import FairseqDropout
from torch import Tensor, nn

from fairseq_coref.core.errors import InputError
from fairseq_coref.data.subset import Subset
from fairseq_coref.networks.layers.dropout import drop, use_quick_dropout
from fairseq_coref.plugin.datasets.dictionaries import SourceDictionary, TagDictionary
from fairseq_coref.plugin.tex2kor.copying import CopyingDecoder
from fairseq_coref.plugin.tex2kor.pretrained import (
    AlignedDecoder,
    PretrainedEncoder,
    WordsAsPositions,
)

if TYPE_CHECKING:
    from fairseq_coref.networks.encoder.pretrained import Pretrained
    from fairseq_coref.networks.encoder.words import WordEncoder

MAX_WINDOW_TOKENS = 8192  # attention's memory grows with the square of this


@dataclass
class Tex2korConfig(FairseqDataclass):
    layers: int = field(default=2, metadata={"help": "layers of the encoder, and of the decoder"})
    embed_dim: int = field(default=128, metadata={"help": "width of the model"})
    ffn_embed_dim: int = field(default=512, metadata={"help": "width of the feed-forward layers"})
    attention_heads: int = field(default=4, metadata={"help": "attention heads"})
    dropout: float = field(default=0.1, metadata={"help": "dropout probability"})
    positions: int = field(
        default=256, metadata={"help": "learned positions; a longer window reuses them in turn"}
    )
    diagonal_start: bool = field(
        default=False, metadata={"help": "start with tag n attending to token n, to learn sooner"}
    )
    encoder: str = field(
        default="", metadata={"help": "a pretrained one: Hugging Face name or folder"}
    )
    encoder_revision: str = field(default="", metadata={"help": "commit of the encoder on the hub"})
    copy_numbers: bool = field(
        default=False, metadata={"help": "with --encoder: copy entity numbers from earlier tags"}
    )
    init_model: str = field(
        default="", metadata={"help": "model folder to start from; its settings replace these"}
    )


_SIZES = ("layers", "embed_dim", "ffn_embed_dim", "attention_heads", "dropout", "positions")


class CyclicPositions(nn.Module):
    """Learned positions that start again after the last, so that no window is too long.

    Encoder and decoder share them: tag n belongs to token n.
    """

    max_positions = 3 * MAX_WINDOW_TOKENS  # free decoding may run past the source

    def __init__(self, count: int, size: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(count, size) * size**-0.5)

    def forward(self, tokens: Tensor, incremental_state: Any = None) -> Tensor:
        count, size = self.weight.shape
        first = 0 if incremental_state is None else tokens.shape[1] - 1
        positions = torch.arange(first, tokens.shape[1], device=tokens.device) % count
        # Scaled as fairseq scales the tokens, which would otherwise drown them.
        return self.weight[positions][None] * size**0.5


class _Encoder(TransformerEncoderBase):
    def forward(self, src_tokens: Tensor, src_lengths: Tensor, **_: Any) -> Any:
        return super().forward(src_tokens, src_lengths)


class _QuickDropout(FairseqDropout):
    def forward(self, inputs: Tensor, inplace: bool = False) -> Tensor:
        return drop(inputs, self.p, self.training or self.apply_during_inference)


def _start_on_the_diagonal(decoder: TransformerDecoderBase) -> None:
    """With equal queries and keys, the shared positions attract each other."""
    for layer in decoder.layers:
        attention = layer.encoder_attn
        nn.init.orthogonal_(attention.q_proj.weight, gain=1.5)
        attention.k_proj.load_state_dict(attention.q_proj.state_dict())


class Tex2korNetwork(FairseqEncoderDecoderModel):
    settings: dict[str, Any]

    @classmethod
    def from_config(
        cls,
        cfg: Tex2korConfig,
        source: SourceDictionary,
        tags: TagDictionary,
        pretrained: "Pretrained | None" = None,
    ) -> "Tex2korNetwork":
        size = cfg.embed_dim
        if size % cfg.attention_heads:
            raise InputError("--embed-dim must be a multiple of --attention-heads.")
        if cfg.copy_numbers and not pretrained:
            raise InputError("--copy-numbers needs an --encoder.")
        if cfg.diagonal_start and pretrained:
            raise InputError("--diagonal-start is for a model with no --encoder.")
        stack = {
            "embed_dim": size,
            "ffn_embed_dim": cfg.ffn_embed_dim,
            "layers": cfg.layers,
            "attention_heads": cfg.attention_heads,
        }
        # Both halves are passed anew: the defaults are shared between instances.
        config = TransformerConfig(
            encoder=EncDecBaseConfig(**stack),
            decoder=DecoderConfig(**stack, input_dim=size, output_dim=size),
            dropout=cfg.dropout,
            no_token_positional_embeddings=True,
            max_source_positions=CyclicPositions.max_positions,
            max_target_positions=CyclicPositions.max_positions,
        )
        settings = {name: getattr(cfg, name) for name in _SIZES}
        if pretrained:
            from fairseq_coref.networks.encoder.windows import WindowEncoder

            encoder = PretrainedEncoder(source, WindowEncoder(pretrained, size, cfg.dropout))
            decoder = (
                CopyingDecoder(config, tags, size)
                if cfg.copy_numbers
                else AlignedDecoder(config, tags, Embedding(len(tags), size, tags.pad()))
            )
            decoder.embed_positions = WordsAsPositions(CyclicPositions(cfg.positions, size), size)
            revision = pretrained.revision or cfg.encoder_revision
            settings |= {"encoder": cfg.encoder, "encoder_revision": revision}
            settings["copy_numbers"] = cfg.copy_numbers
        else:
            encoder = _Encoder(config, source, Embedding(len(source), size, source.pad()))
            decoder = TransformerDecoderBase(config, tags, Embedding(len(tags), size, tags.pad()))
            encoder.embed_positions = decoder.embed_positions = CyclicPositions(cfg.positions, size)
            if cfg.diagonal_start:
                _start_on_the_diagonal(decoder)
        model = cls(encoder, decoder)
        model.settings = settings
        use_quick_dropout(model)
        use_quick_dropout(model, _QuickDropout)
        return model

    @property
    def pretrained(self) -> "WordEncoder | None":
        return self.encoder.windows.words if isinstance(self.encoder, PretrainedEncoder) else None

    @property
    def has_own_precision(self) -> bool:
        return self.pretrained is not None

    def set_precision(self, full: bool) -> "Tex2korNetwork":
        if self.pretrained:
            self.pretrained.mixed_precision = not full
        return self

    def forward(self, prev_output_tokens: Tensor, **source: Any) -> Any:
        return self.decoder(prev_output_tokens, encoder_out=self.encoder(**source))


def check_window_lengths(subset: Subset) -> None:
    for index, example in enumerate(subset.examples):
        if len(example.pieces) > MAX_WINDOW_TOKENS:
            raise InputError(
                f"{subset.describe(index)} has {len(example.pieces):,} tokens, and tex2kor's limit "
                f"is {MAX_WINDOW_TOKENS:,}. Use fewer --sentences, or --arch pointer."
            )
