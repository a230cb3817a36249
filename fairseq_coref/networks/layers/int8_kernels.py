"""Two of oneDNN's ways to multiply unsigned 8-bit rows by 8-bit weights. Both give the same."""

from collections.abc import Callable

import torch
from torch import Tensor

from fairseq_coref.networks.devices import has_only_avx2

ZERO = 128  # of the rows. oneDNN has quick kernels only for unsigned ones.
_AS_FLOATS: tuple[object, ...] = 1.0, 0, torch.float32, "none", [], ""  # with no activation
_POINTWISE: tuple[object, ...] = [1, 1], [0, 0], [1, 1], 1  # stride, padding, dilation, groups

Product = Callable[[Tensor], Tensor]  # [rows, inputs] to [rows, outputs]


def product_with(weight: Tensor, scales: Tensor) -> Product:
    """With AVX2 alone, a matrix product packs the weights anew at each call. With more, a
    convolution does, and takes a hundred times as long."""
    return (by_convolution if has_only_avx2() else by_matrix)(weight, scales)


def by_matrix(weight: Tensor, scales: Tensor) -> Product:
    packed = torch.ops.onednn.qlinear_prepack(weight, None)
    operands = 1.0, ZERO, packed, scales, torch.zeros(len(scales), dtype=torch.long), None
    return lambda rows: torch.ops.onednn.qlinear_pointwise(rows, *operands, *_AS_FLOATS)


def by_convolution(weight: Tensor, scales: Tensor) -> Product:
    """The rows are the pixels of a picture of one line, with its channels last."""
    packed = torch.ops.onednn.qconv_prepack(
        weight[:, :, None, None], scales, 1.0, ZERO, *_POINTWISE, [1, weight.shape[1], 1, 512]
    )
    operands = 1.0, ZERO, packed, scales, torch.zeros(len(scales), dtype=torch.long), None

    def product(rows: Tensor) -> Tensor:
        picture = rows.view(1, 1, *rows.shape).permute(0, 3, 1, 2)
        found = torch.ops.onednn.qconv2d_pointwise(picture, *operands, *_POINTWISE, *_AS_FLOATS)
        return found[0, :, 0].T

    return product
