"""The loss of a model that finds mentions and links them."""

from collections.abc import Sequence
from typing import Any

from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.logging import metrics
from torch import Tensor


@register_criterion("coref", dataclass=FairseqDataclass)
class CorefCriterion(FairseqCriterion):
    def forward(
        self, model: Any, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        mention_loss, link_loss = model(sample["passages"])
        words = sum(len(passage.words) for passage in sample["passages"])
        logged = {
            "mention_loss": mention_loss.detach(),
            "link_loss": link_loss.detach(),
            "ntokens": words,
            "nsentences": sample["nsentences"],
        }
        return mention_loss + link_loss, words, logged

    @classmethod
    def reduce_metrics(cls, logging_outputs: Sequence[dict[str, Any]]) -> None:
        words, mentions, links = (
            sum(float(logged.get(key, 0)) for logged in logging_outputs)
            for key in ("ntokens", "mention_loss", "link_loss")
        )
        totals = {"loss": mentions + links, "mention_loss": mentions, "link_loss": links}
        for name, total in totals.items():
            metrics.log_scalar(name, total / max(words, 1), words, round=4)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
