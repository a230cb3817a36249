"""What fairseq needs of a model that reads whole documents and ranks antecedents."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from fairseq.models import BaseFairseqModel
from torch import Tensor

from fairseq_coref.core.document import Document, Entity
from fairseq_coref.core.errors import InputError
from fairseq_coref.data.subset import Subset
from fairseq_coref.networks.weights import first_misfit

logger = logging.getLogger(__name__)


class DocumentModel(BaseFairseqModel):
    has_own_precision = True

    def __init__(self, network: Any, chunk_words: int, task: Any) -> None:
        super().__init__()
        if min(chunk_words, network.settings.max_mention_width) < 1:
            raise InputError("--chunk-words and --max-mention-width must be above 0.")
        self.network = network
        self.chunk_words = chunk_words
        self.given_mentions = getattr(task.cfg, "given_mentions", False)
        network.set_precision(task.cfg.full_precision)

    @property
    def settings(self) -> dict[str, Any]:
        """What a checkpoint keeps beside the weights."""
        return asdict(self.network.settings)

    def prepare_to_train(self, subset: Subset) -> None:
        limit = self.network.settings.max_mention_width
        if wide := sum(m.end - m.start >= limit for d in subset.originals for m in d.mentions):
            logger.warning(
                "%d training mention(s) have more than %d words, so the model cannot find them. "
                "--max-mention-width raises the limit.",
                wide,
                limit,
            )

    def forward(self, batch: Sequence[Document]) -> tuple[Tensor, Tensor]:
        """The mention loss and the link loss."""
        losses = [
            torch.stack(self.network(chunk, words, self.given_mentions))
            for chunk, words in self.encode_chunks(batch)
        ]
        mentions, links = torch.stack(losses).sum(0)
        return mentions, links

    def upgrade_state_dict_named(self, state: dict[str, Tensor], name: str) -> None:
        """fairseq calls this on a checkpoint's weights, before it loads them."""
        if misfit := first_misfit(state, self.state_dict()):
            raise InputError(
                f"the checkpoint does not fit this model, at {misfit[0]}. Give the "
                "--arch, --encoder, sizes and kind of word vectors that it was trained with."
            )

    def encode_chunks(self, batch: Sequence[Document]) -> Iterator[tuple[Document, Tensor]]:
        raise NotImplementedError

    def predict(self, passage: Document, scheme: str | None, given: bool) -> tuple[Entity, ...]:
        raise NotImplementedError

    def save(self, folder: Path) -> None:
        raise NotImplementedError
