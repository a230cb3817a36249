"""A linear layer that multiplies 8-bit integers, for prediction on a CPU."""

import logging
from functools import cache

import torch
from torch import Tensor, nn

from fairseq_coref.networks.devices import has_int8, has_vnni
from fairseq_coref.networks.layers.int8_kernels import ZERO, product_with

logger = logging.getLogger(__name__)

_SMALLEST_SIDE = 128
_TOLERANCE = 0.05  # rounding to 7 bits errs by a quarter of this


class Int8Linear:
    """Each token has a scale of its own, so that no text depends on the others in its batch.

    A few of an encoder's channels are far larger than the rest, and would leave those only a few
    steps. A layer that `levels` finds them in its first inputs, and centres and shrinks them.
    """

    def __init__(self, weight: Tensor, bias: Tensor, levels: bool, sizes: int = 32) -> None:
        """Rows are padded to one of `sizes` even steps, up to the next power of two."""
        self._unpacked: Tensor | None = weight
        self._bias, self._levels, self._sizes = bias, levels, sizes

    def _pack(self, weight: Tensor, sample: Tensor) -> None:
        if self._levels:
            centre, spread = sample.mean(0), sample.std(0) + 1e-6
            shrink = (spread / spread.median()).clamp(min=1)
            self._offsets, self._factors = -centre / shrink, 1 / shrink
            weight, self._bias = weight * shrink, self._bias + weight @ centre
        # Without VNNI, two products are summed in 16 bits, which 8-bit weights would overflow.
        whole, scales = _rounded(weight, 127 if has_vnni() else 63)
        self._product = product_with(whole, scales[:, 0])
        self._unpacked = None  # last, since another thread may be calling

    def __call__(self, inputs: Tensor, may_overwrite: bool = False) -> Tensor:
        """[tokens, inputs] to [tokens, outputs]"""
        if (unpacked := self._unpacked) is not None:
            self._pack(unpacked, inputs)
        if self._levels:
            inputs = torch.addcmul(self._offsets, inputs, self._factors)
        whole, scales = _rounded(inputs, 127, in_place=may_overwrite or self._levels)
        unsigned = whole.view(torch.uint8).bitwise_xor_(ZERO)
        # A kernel is compiled and kept for each number of rows, at a millisecond and a megabyte.
        if spare := -len(unsigned) % max(8, 2 ** len(unsigned).bit_length() // self._sizes):
            unsigned = nn.functional.pad(unsigned, (0, 0, 0, spare))
        product = self._product(unsigned)[: len(inputs)]
        return torch.addcmul(self._bias, product, scales, out=product)


class _Int8Module(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        bias = torch.zeros(layer.out_features) if layer.bias is None else layer.bias.detach()
        self._product = Int8Linear(layer.weight.detach(), bias, levels=False, sizes=8)

    def forward(self, inputs: Tensor) -> Tensor:
        return self._product(inputs.flatten(0, -2)).unflatten(0, inputs.shape[:-1])


@cache
def int8_works() -> bool:
    """The kernels are private to torch, so a release may drop them or change what they compute."""
    if not has_int8():
        return False
    random = torch.Generator().manual_seed(0)
    weight, inputs = (torch.randn(rows, _SMALLEST_SIDE, generator=random) for rows in (32, 16))
    expected = inputs @ weight.T
    try:
        found = Int8Linear(weight, torch.zeros(len(weight)), levels=False)(inputs)
        if (found - expected).norm() < _TOLERANCE * expected.norm():
            return True
    except Exception:  # whatever a changed function raises
        pass
    logger.warning("8-bit layers do not work in torch %s. Using float32.", torch.__version__)
    return False


def use_int8(network: nn.Module) -> None:
    """Replace the linear layers that are large enough to gain by it."""
    for module in list(network.modules()):
        for name, layer in module.named_children():
            if isinstance(layer, nn.Linear) and min(layer.weight.shape) >= _SMALLEST_SIDE:
                setattr(module, name, _Int8Module(layer))


def _rounded(rows: Tensor, largest: int, in_place: bool = False) -> tuple[Tensor, Tensor]:
    """Whole numbers up to `largest` in size, and each row's scale."""
    scales = rows.amax(1, True).maximum(-rows.amin(1, True)).clamp_(min=1e-12) / largest
    scaled = torch.mul(rows, scales.reciprocal(), out=rows if in_place else None)
    return scaled.round_().to(torch.int8), scales
