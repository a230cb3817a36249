"""Train a layer's adapters on a CPU, with the weights under them in 8 bits.

Those weights do not learn, so they are rounded once, for the products of both directions. The
adapters and the norms are transformers' own, so what they learn is stored as usual.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_coref.networks.devices import has_bf16
from fairseq_coref.networks.encoder.trainable_parts import ADAPTER_SCALE
from fairseq_coref.networks.layers.int8 import Int8Linear


class AdaptedLayer:
    """Is called like a layer of `FastEncoder`. `layer` is BERT's, with adapters."""

    def __init__(self, layer: Any, heads: int) -> None:
        attention = layer.attention.self
        self._layer, self._heads = layer, heads
        self._project = _AdaptedLinear(attention.query, attention.key, attention.value)
        self._gather = _AdaptedLinear(layer.attention.output.dense)
        self._widen = _AdaptedLinear(layer.intermediate.dense)
        self._narrow = _AdaptedLinear(layer.output.dense, levels=False)

    def __call__(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        rows, first, second = states.flatten(0, 1), self._layer.attention.output, self._layer.output
        projected = self._project(rows).view(*states.shape[:2], 3, self._heads, -1)
        attended = _attend(projected.permute(2, 0, 3, 1, 4), lengths).transpose(1, 2)
        attended = attended.to(rows.dtype, memory_format=torch.contiguous_format).view_as(rows)
        rows = first.LayerNorm(first.dropout(self._gather(attended)) + rows)
        wide = nn.functional.gelu(self._widen(rows))
        return second.LayerNorm(second.dropout(self._narrow(wide)) + rows).view_as(states)


def _attend(parts: Tensor, lengths: Sequence[int]) -> Tensor:
    """`parts` are queries, keys and values: [3, segments, heads, subwords, size of a head]."""
    kept = (torch.arange(parts.shape[3]) < torch.tensor(lengths)[:, None])[:, None, None]
    mask = None if kept.all() else kept
    if not has_bf16(parts.device):
        query, key, value = parts
        return nn.functional.scaled_dot_product_attention(query, key, value, mask)
    query, key, value = parts.to(torch.bfloat16, memory_format=torch.contiguous_format)
    scores = (query * query.shape[-1] ** -0.5) @ key.mT
    return (scores if mask is None else scores.masked_fill(~mask, -torch.inf)).softmax(-1) @ value


class _AdaptedLinear:
    """Linear layers that read the same inputs, as one."""

    def __init__(self, *parts: Any, levels: bool = True) -> None:
        self._parts = parts
        weight = torch.cat([part.base_layer.weight for part in parts])
        bias = torch.cat([part.base_layer.bias for part in parts])
        self.ahead = Int8Linear(weight, bias, levels)
        self.back = Int8Linear(weight.T.contiguous(), torch.zeros(weight.shape[1]), levels=False)

    def __call__(self, inputs: Tensor) -> Tensor:
        down = torch.cat([part.lora_A.default.weight for part in self._parts])
        up = torch.block_diag(*(part.lora_B.default.weight for part in self._parts))
        return _Product.apply(inputs, down, ADAPTER_SCALE * up, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, down: Tensor, up: Tensor, base: _AdaptedLinear) -> Tensor:
        narrow = inputs @ down.T
        ctx.save_for_backward(inputs, narrow, down, up)
        ctx.base = base
        return base.ahead(inputs).addmm_(narrow, up.T)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        inputs, narrow, down, up = ctx.saved_tensors
        by_narrow, by_inputs = gradient @ up, None
        if ctx.needs_input_grad[0]:
            by_inputs = ctx.base.back(gradient).addmm_(by_narrow, down)
        return by_inputs, by_narrow.T @ inputs, (narrow.T @ gradient).T, None
