"""The `coref_links` task: do two masked anchors link to one article?"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fairseq.tasks import register_task
from omegaconf import II

from fairseq_coref.core.errors import InputError
from fairseq_coref.data.wikipedia.sampling import PairSampler
from fairseq_coref.plugin.criterions.pairs import PairCriterion
from fairseq_coref.plugin.datasets.link_pairs import LinkPairDataset
from fairseq_coref.plugin.models.document_model import DocumentModel
from fairseq_coref.plugin.tasks.base import RecordingTask, SharedConfig

_SAMPLED_SENTENCES = 100_000


@dataclass
class LinksConfig(SharedConfig):
    data: str = field(default="", metadata={"help": "folder made by fairseq-coref links"})
    epoch_pairs: int = field(default=100_000, metadata={"help": "pairs drawn for an epoch"})
    valid_pairs: int = field(default=2000, metadata={"help": "pairs of unseen entities to score"})
    same_category: bool = field(
        default=False, metadata={"help": "train on positives from articles that share a category"}
    )
    seed: int = II("common.seed")


@register_task("coref_links", dataclass=LinksConfig)
class LinksTask(RecordingTask):
    knows_all_words = False
    source_dictionary = target_dictionary = None

    def __init__(self, cfg: LinksConfig, **_: Any) -> None:
        super().__init__(cfg)
        if min(cfg.epoch_pairs, cfg.valid_pairs) < 2:
            raise InputError("--epoch-pairs and --valid-pairs must be 2 or more.")
        self._sampler = PairSampler(Path(cfg.data), False, cfg.same_category)

    def training_words(self) -> Iterable[str]:
        return self._sampler.words(_SAMPLED_SENTENCES)

    def check_vocabulary(self, _: str) -> None:
        raise InputError("--task coref_links pretrains --arch span_ranker or pointer.")

    def build_model(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        model = super().build_model(cfg, from_checkpoint)
        if not isinstance(model, DocumentModel):
            self.check_vocabulary("")
        model.network.finder.requires_grad_(False)  # or weight decay could still move it
        return model

    def build_criterion(self, cfg: Any, from_checkpoint: bool = False) -> Any:
        return PairCriterion(self)

    def load_dataset(self, split: str, *_: Any, **__: Any) -> None:
        if split == "train":
            dataset = LinkPairDataset(self._sampler, self.cfg.epoch_pairs, self.cfg.seed)
        elif split == "valid":
            unseen = PairSampler(Path(self.cfg.data), held_out=True)
            dataset = LinkPairDataset(unseen, self.cfg.valid_pairs, seed=None)
        else:
            raise InputError(f"links have no {split!r}, only: train, valid.")
        self.datasets[split] = dataset
