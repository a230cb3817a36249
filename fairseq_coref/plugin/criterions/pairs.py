"""Binary cross-entropy on the antecedent score of two mentions."""

from collections.abc import Sequence
from typing import Any

from fairseq.criterions import FairseqCriterion
from fairseq.logging import metrics
from torch import Tensor, nn


class PairCriterion(FairseqCriterion):
    def forward(
        self, model: Any, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        logits = model.network.score_across(sample["later"], sample["earlier"])
        corefer = logits.new_tensor(sample["corefer"])
        loss = nn.functional.binary_cross_entropy_with_logits(logits, corefer, reduction="sum")
        logged = {
            "loss": loss.detach(),
            "right": ((logits > 0) == corefer).sum(),
            "ntokens": sum(len(text.words) for text in (*sample["later"], *sample["earlier"])),
            "nsentences": len(logits),
        }
        return loss, len(logits), logged

    @classmethod
    def reduce_metrics(cls, logging_outputs: Sequence[dict[str, Any]]) -> None:
        pairs, loss, right = (
            sum(float(logged.get(key, 0)) for logged in logging_outputs)
            for key in ("nsentences", "loss", "right")
        )
        metrics.log_scalar("loss", loss / max(pairs, 1), pairs, round=4)
        metrics.log_scalar("accuracy", 100 * right / max(pairs, 1), pairs, round=2)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
