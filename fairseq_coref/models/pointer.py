"""The pointer network as a fairseq model."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.models import BaseFairseqModel, register_model
from torch import Tensor

from fairseq_coref.document import Document, Entity
from fairseq_coref.errors import InputError
from fairseq_coref.networks.settings import DEFAULT_ENCODER, PointerSettings
from fairseq_coref.optim.two_rate_adam import mark_as_encoder
from fairseq_coref.prepared.sampling import CHUNK_WORDS, training_chunks

if TYPE_CHECKING:
    from fairseq_coref.networks.pointer import PointerNetwork

logger = logging.getLogger(__name__)


@dataclass
class PointerConfig(FairseqDataclass):
    encoder: str = field(default=DEFAULT_ENCODER, metadata={"help": "Hugging Face name or folder"})
    encoder_revision: str = field(default="", metadata={"help": "commit of the encoder on the hub"})
    adapter_rank: int = field(
        default=0, metadata={"help": "train low-rank adapters, not the whole encoder"}
    )
    init_model: str = field(
        default="", metadata={"help": "model folder to start from; its settings replace these"}
    )
    chunk_words: int = field(
        default=CHUNK_WORDS, metadata={"help": "train on passages of about this many words"}
    )
    max_mention_width: int = field(
        default=PointerSettings.max_mention_width, metadata={"help": "words in the widest mention"}
    )
    dropout: float = field(default=PointerSettings.dropout, metadata={"help": "outside the encoder"})


@register_model("pointer", dataclass=PointerConfig)
class PointerModel(BaseFairseqModel):
    def __init__(self, network: "PointerNetwork", chunk_words: int) -> None:
        super().__init__()
        self.network = network
        self.chunk_words = chunk_words
        mark_as_encoder(network.encoder.transformer)

    @classmethod
    def build_model(cls, cfg: PointerConfig, task: Any) -> "PointerModel":
        # Imported here, so that tex2kor does not wait for transformers.
        from fairseq_coref.networks.pointer_folder import load_pointer, new_pointer

        if cfg.chunk_words < 1 or cfg.max_mention_width < 1 or cfg.adapter_rank < 0:
            raise InputError("--chunk-words, --max-mention-width and --adapter-rank must be positive.")
        if cfg.init_model:
            network = load_pointer(Path(cfg.init_model))
            network.adopt_schemes(task.schemes)
        else:
            settings = PointerSettings(
                encoder=cfg.encoder,
                revision=cfg.encoder_revision or None,
                adapter_rank=cfg.adapter_rank,
                schemes=task.schemes,
                max_mention_width=cfg.max_mention_width,
                dropout=cfg.dropout,
            )
            network = new_pointer(settings)
        network.encoder.mixed_precision = not task.cfg.full_precision
        return cls(network, cfg.chunk_words)

    def training_passages(self, documents: Sequence[Document]) -> list[Document]:
        limit = self.network.settings.max_mention_width
        if wide := sum(m.end - m.start >= limit for d in documents for m in d.mentions):
            logger.warning(
                "%d training mention(s) have more than %d words, so the model cannot find them. "
                "--max-mention-width raises the limit.",
                wide,
                limit,
            )
        return training_chunks(documents, self.chunk_words)

    def forward(self, passages: Sequence[Document]) -> tuple[Tensor, Tensor]:
        """The mention loss and the link loss."""
        # Training passages are chunks already, but validation's are whole.
        chunks = passages if self.training else training_chunks(passages, self.chunk_words)
        mentions, links = torch.stack([torch.stack(self.network(chunk)) for chunk in chunks]).sum(0)
        return mentions, links

    def predict(self, passage: Document, scheme: str | None, given: bool) -> tuple[Entity, ...]:
        """Follow `scheme`, or else the passage's own where the model has a choice."""
        own = passage.scheme if len(self.network.settings.schemes) > 1 else None
        return self.network.predict(replace(passage, scheme=scheme or own), given)
