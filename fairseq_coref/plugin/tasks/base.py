"""What both tasks keep in a checkpoint, so that it can rebuild its model alone."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from fairseq.dataclass import FairseqDataclass
from fairseq.tasks import FairseqTask
from omegaconf import II

from fairseq_coref.core import versions
from fairseq_coref.core.document import Document
from fairseq_coref.networks.devices import with_quick_products
from fairseq_coref.plugin.fairseq_compat import check_precision


@dataclass
class SharedConfig(FairseqDataclass):
    full_precision: bool = field(default=False, metadata={"help": "compute in float32 alone"})
    fp16: bool = II("common.fp16")
    bf16: bool = II("common.bf16")


class RecordingTask(FairseqTask):
    schemes: tuple[str, ...] = ("default",)
    trained_vocabulary = ""
    model_settings: dict[str, Any] | None = None
    is_training = True
    knows_all_words = True  # whether `training_words` is more than a sample

    def training_words(self) -> Iterable[str]:
        raise NotImplementedError

    def training_passages(self, words: int) -> list[Document]:
        """Those that are annotated, of about that many words."""
        return []

    def schemes_without_singletons(self) -> set[str]:
        return set()

    def state_dict(self) -> dict[str, Any]:
        trained_on = {"schemes": list(self.schemes), "vocabulary": self.trained_vocabulary}
        return versions.stamp(versions.CHECKPOINT) | trained_on | {"model": self.model_settings}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """fairseq calls this before it builds a checkpoint's model for generation."""
        versions.check_stamp(state, versions.CHECKPOINT, "the checkpoint")
        self.schemes, self.trained_vocabulary = tuple(state["schemes"]), state["vocabulary"]
        self.model_settings = state.get("model")
        self.is_training = False

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = super().build_model(cfg, from_checkpoint)
        self.model_settings = getattr(model, "settings", None)
        check_precision(self.cfg, getattr(model, "has_own_precision", False))
        return model

    def train_step(self, sample: Any, model: Any, *arguments: Any, **options: Any) -> Any:
        is_mixed = getattr(model, "has_own_precision", False) and not self.cfg.full_precision
        with with_quick_products(is_mixed):
            return super().train_step(sample, model, *arguments, **options)

    def has_sharded_data(self, split: str) -> bool:
        return False  # a colon in the folder's name is not a list of shards

    def get_batch_iterator(self, dataset: Any, **options: Any) -> Any:
        # A worker process would only copy what is in memory, or an open database.
        options |= {"num_workers": 0, "data_buffer_size": 0}
        return super().get_batch_iterator(dataset, **options)
