"""AdamW with a learning rate of its own for the pretrained encoder."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import torch
from fairseq.dataclass import FairseqDataclass
from fairseq.optim import FairseqOptimizer, register_optimizer
from torch import nn

_MARK = "is_in_pretrained_encoder"


def mark_as_encoder(module: nn.Module) -> None:
    """fairseq hands an optimizer bare parameters, so they carry the distinction themselves."""
    for parameter in module.parameters():
        setattr(parameter, _MARK, True)


@dataclass
class TwoRateAdamConfig(FairseqDataclass):
    encoder_lr_scale: float = field(
        default=0.05, metadata={"help": "the encoder's learning rate, as a share of --lr"}
    )
    weight_decay: float = field(default=0.01, metadata={"help": "decoupled weight decay"})


@register_optimizer("two_rate_adam", dataclass=TwoRateAdamConfig)
class TwoRateAdam(FairseqOptimizer):
    def __init__(self, cfg: TwoRateAdamConfig, params: Iterable[nn.Parameter]) -> None:
        super().__init__(cfg)
        params = list(params)
        groups = [
            {"params": [p for p in params if not hasattr(p, _MARK)]},
            {"params": [p for p in params if hasattr(p, _MARK)]},
        ]
        self._optimizer = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=cfg.weight_decay, fused=True
        )

    def set_lr(self, lr: float) -> None:
        heads, encoder = self.param_groups
        heads["lr"], encoder["lr"] = lr, lr * self.cfg.encoder_lr_scale
