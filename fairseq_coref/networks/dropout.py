"""Dropout that draws its mask quickly on a CPU, where torch's takes up to a sixth of training."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class QuickDropout(nn.Dropout):
    def forward(self, inputs: Tensor) -> Tensor:
        if not (self.training and inputs.is_cpu and 0 < self.p < 1):
            return super().forward(inputs)
        # One draw of 64 bits decides four values.
        bits = torch.empty(-(-inputs.numel() // 4), dtype=torch.long).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: inputs.numel()].view(inputs.shape)
        kept = draws >= int(self.p * _LEVELS) - _LEVELS // 2
        return (inputs * kept.to(inputs.dtype)).div_(1 - self.p)


def use_quick_dropout(network: nn.Module, kind: type = nn.Dropout) -> None:
    """Replace each layer of this `kind`, also in the parts that other libraries built."""
    for module in list(network.modules()):
        for name, layer in module.named_children():
            if isinstance(layer, kind):
                setattr(module, name, QuickDropout(vars(layer)["p"]).train(module.training))
