"""The pointer network as a fairseq model."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import groupby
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
from fairseq_coref.windows import even_chunks, passages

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
    frozen_layers: int = field(default=0, metadata={"help": "lowest layers that do not learn"})
    init_model: str = field(
        default="", metadata={"help": "model folder to start from; its settings replace these"}
    )
    chunk_words: int = field(
        default=CHUNK_WORDS, metadata={"help": "train on passages of about this many words"}
    )
    max_mention_width: int = field(
        default=PointerSettings.max_mention_width, metadata={"help": "words in the widest mention"}
    )
    dropout: float = field(
        default=PointerSettings.dropout, metadata={"help": "outside the encoder"}
    )


@register_model("pointer", dataclass=PointerConfig)
class PointerModel(BaseFairseqModel):
    def __init__(self, network: "PointerNetwork", chunk_words: int, given_mentions: bool) -> None:
        super().__init__()
        self.network = network
        self.chunk_words = chunk_words
        self.given_mentions = given_mentions
        self._validated: dict[int, Tensor] = {}
        mark_as_encoder(network.encoder.transformer)

    @classmethod
    def build_model(cls, cfg: PointerConfig, task: Any) -> "PointerModel":
        # Imported here, so that tex2kor does not wait for transformers.
        from fairseq_coref.networks.pointer_folder import has_own_encoder, load_pointer, new_pointer

        if (
            min(cfg.chunk_words - 1, cfg.max_mention_width - 1, cfg.adapter_rank, cfg.frozen_layers)
            < 0
        ):
            raise InputError("the sizes of a pointer model must be positive.")
        if task.model_settings and not (cfg.init_model and has_own_encoder(Path(cfg.init_model))):
            # A checkpoint must not depend on a starting model that has since moved or changed.
            network = new_pointer(PointerSettings.from_stored(task.model_settings))
        elif cfg.init_model:
            network = load_pointer(Path(cfg.init_model))
            network.adopt_schemes(task.schemes)
        else:
            settings = PointerSettings(
                encoder=cfg.encoder,
                revision=cfg.encoder_revision or None,
                adapter_rank=cfg.adapter_rank,
                frozen_layers=cfg.frozen_layers,
                schemes=task.schemes,
                max_mention_width=cfg.max_mention_width,
                dropout=cfg.dropout,
            )
            network = new_pointer(settings)
        network.encoder.mixed_precision = not task.cfg.full_precision
        return cls(network, cfg.chunk_words, task.cfg.given_mentions)

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self.network.settings)

    def training_passages(self, documents: Sequence[Document]) -> list[tuple[Document, ...]]:
        limit = self.network.settings.max_mention_width
        if wide := sum(m.end - m.start >= limit for d in documents for m in d.mentions):
            logger.warning(
                "%d training mention(s) have more than %d words, so the model cannot find them. "
                "--max-mention-width raises the limit.",
                wide,
                limit,
            )
        for index, scheme in enumerate(self.network.settings.schemes):
            sizes = [len(e) for d in documents if d.scheme == scheme for e in d.entities]
            # Corpora with no singletons by rule still have a few by accident.
            self.network.marks_singletons[index] = sizes.count(1) >= 0.05 * len(sizes)
        self.network.encoder.remember_frozen_layers()
        return training_chunks(documents, self.chunk_words)

    def forward(self, batch: Sequence[Document]) -> tuple[Tensor, Tensor]:
        """The mention loss and the link loss."""
        encoded = self._encode_chunks(batch) if self.training else self._encode_whole(batch)
        losses = [
            torch.stack(self.network(chunk, words, self.given_mentions)) for chunk, words in encoded
        ]
        mentions, links = torch.stack(losses).sum(0)
        return mentions, links

    def _encode_chunks(self, chunks: Sequence[Document]) -> Iterator[tuple[Document, Tensor]]:
        for _, same_text in groupby(chunks, key=lambda chunk: chunk.sentences):
            group = list(same_text)
            readings = list(self.network.encoder.read(group[0]))
            for chunk in group:
                if not self.network.has_singletons(chunk.scheme):
                    chunk = _with_singletons_of(group, chunk)
                yield chunk, self.network.encode(chunk, readings)

    def _encode_whole(self, documents: Sequence[Document]) -> Iterator[tuple[Document, Tensor]]:
        """In validation, a document is encoded once, for its loss and for `predict` after it."""
        self._validated = {id(document): self.network.encode(document) for document in documents}
        for document in documents:
            ranges = even_chunks(document, self.chunk_words)
            words = self._validated[id(document)].split([len(chunk) for chunk in ranges])
            yield from zip(passages(document, ranges), words, strict=True)

    def predict(self, passage: Document, scheme: str | None, given: bool) -> tuple[Entity, ...]:
        """Follow `scheme`, or else the passage's own where the model has a choice."""
        own = passage.scheme if len(self.network.settings.schemes) > 1 else None
        words = None if scheme else self._validated.pop(id(passage), None)
        return self.network.predict(replace(passage, scheme=scheme or own), given, words)


def _with_singletons_of(same_text: Sequence[Document], chunk: Document) -> Document:
    """Add the mentions that other schemes mark, as singletons.

    Whether a phrase is mentioned again is for linking to tell. The finder cannot see that far.
    """
    marked = {mention.span for mention in chunk.mentions}
    others = {m.span: m for other in same_text for m in other.mentions if m.span not in marked}
    return chunk.with_entities([*chunk.entities, *([mention] for mention in others.values())])
