"""Dropout that draws its mask quickly on a CPU, where torch's takes up to a sixth of training."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


def drop(inputs: Tensor, share: float, active: bool) -> Tensor:
    if not (active and inputs.is_cpu and 0 < share < 1):
        return nn.functional.dropout(inputs, share, active)
    # One draw of 64 bits decides four values.
    bits = torch.empty(-(-inputs.numel() // 4), dtype=torch.long).random_(-(2**63), None)
    draws = bits.view(torch.int16)[: inputs.numel()].view(inputs.shape)
    kept = draws >= int(share * _LEVELS) - _LEVELS // 2
    return (inputs * kept.to(inputs.dtype)).div_(1 - share)


class QuickDropout(nn.Dropout):
    def forward(self, inputs: Tensor) -> Tensor:
        return drop(inputs, self.p, self.training)


def use_quick_dropout(network: nn.Module, quick: type[nn.Module] = QuickDropout) -> None:
    """Make a `quick` of each layer of its base class, also in parts that other libraries built."""
    for layer in network.modules():
        if type(layer) is quick.__base__:
            layer.__class__ = quick
