"""The span ranker as a fairseq model."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairseq.dataclass import FairseqDataclass
from fairseq.models import register_model
from torch import Tensor

from fairseq_coref.core.document import Document, Entity
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.windows import even_chunks, passages
from fairseq_coref.data.sampling import SPAN_RANKER_CHUNK_WORDS
from fairseq_coref.networks.settings import SpanRankerSettings as Settings
from fairseq_coref.networks.span_ranker.word_table import WordTable
from fairseq_coref.networks.span_ranker.word_vectors import random_vectors, read_vectors
from fairseq_coref.plugin.models.document_model import DocumentModel
from fairseq_coref.text.cues import normalize

if TYPE_CHECKING:
    from fairseq_coref.networks.span_ranker.network import SpanRanker

logger = logging.getLogger(__name__)

_OPEN_VOCABULARY = 200_000
_SETTINGS = ("max_mention_width", "spans_per_word", "max_antecedents", "dropout")


@dataclass
class SpanRankerConfig(FairseqDataclass):
    word_vectors: str = field(default="", metadata={"help": "a file of GloVe or word2vec"})
    encoder: str = field(default="", metadata={"help": "a frozen one: Hugging Face name or folder"})
    encoder_revision: str = field(default="", metadata={"help": "commit of the encoder on the hub"})
    init_model: str = field(
        default="", metadata={"help": "model folder to start from; its settings replace these"}
    )
    chunk_words: int = field(
        default=SPAN_RANKER_CHUNK_WORDS, metadata={"help": "train on passages of about this length"}
    )
    max_mention_width: int = field(
        default=Settings.max_mention_width, metadata={"help": "words in the widest mention"}
    )
    spans_per_word: float = field(
        default=Settings.spans_per_word, metadata={"help": "spans that pruning keeps"}
    )
    max_antecedents: int = field(
        default=Settings.max_antecedents, metadata={"help": "kept spans that one may look back"}
    )
    dropout: float = field(default=Settings.dropout, metadata={"help": "above the inputs"})


@register_model("span_ranker", dataclass=SpanRankerConfig)
class SpanRankerModel(DocumentModel):
    network: "SpanRanker"

    @classmethod
    def build_model(cls, cfg: SpanRankerConfig, task: Any) -> "SpanRankerModel":
        from fairseq_coref.networks.span_ranker.folder import load_span_ranker, new_span_ranker

        if min(cfg.spans_per_word, cfg.max_antecedents) <= 0:
            raise InputError("--spans-per-word and --max-antecedents must be above 0.")
        if stored := task.model_settings:
            settings = Settings(**{name: stored[name] for name in stored.keys() - {"table"}})
            network = new_span_ranker(WordTable(*stored["table"]), settings)
        elif cfg.init_model:
            network = load_span_ranker(Path(cfg.init_model))
            if cfg.word_vectors:
                network.words.use_table(_word_table(cfg, task))
            if network.words.table.vectors.shape[1] != network.settings.vector_size:
                raise InputError(f"{cfg.word_vectors}: not the vectors of {cfg.init_model}.")
        else:
            sizes = {name: getattr(cfg, name) for name in _SETTINGS}
            settings = Settings(cfg.encoder or None, cfg.encoder_revision or None, **sizes)
            network = new_span_ranker(_word_table(cfg, task), settings)
        return cls(network, cfg.chunk_words, task)

    @property
    def settings(self) -> dict[str, Any]:
        return super().settings | {"table": list(self.network.words.table)}

    def encode_chunks(self, batch: Sequence[Document]) -> Iterator[tuple[Document, Tensor]]:
        if not self.training:
            batch = [c for d in batch for c in passages(d, even_chunks(d, self.chunk_words))]
        return zip(batch, self.network.words(batch), strict=True)

    def predict(self, passage: Document, scheme: str | None, given: bool) -> tuple[Entity, ...]:
        if scheme:
            raise InputError("--scheme needs a pointer model.")
        return self.network.predict(passage, given)

    def save(self, folder: Path) -> None:
        from fairseq_coref.networks.span_ranker.folder import save_span_ranker

        save_span_ranker(self.network, folder)


def _word_table(cfg: SpanRankerConfig, task: Any) -> WordTable:
    """Of the training words alone, as in the paper, unless those are all of Wikipedia's."""
    words = dict.fromkeys(map(normalize, task.training_words()))
    if not cfg.word_vectors:
        logger.warning("No --word-vectors: each training word gets a fixed random one.")
        return WordTable.of(random_vectors(words, Settings.vector_size))
    wanted = words if task.knows_all_words else None
    return WordTable.of(read_vectors(Path(cfg.word_vectors), wanted, _OPEN_VOCABULARY))
