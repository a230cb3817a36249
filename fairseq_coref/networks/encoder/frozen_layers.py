"""Spend little on the layers of an encoder that do not learn."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

import torch
from torch import Tensor

from fairseq_coref.networks.devices import has_int8
from fairseq_coref.networks.encoder.fast import FastEncoder, is_supported
from fairseq_coref.networks.encoder.trainable_parts import layers_of

_MEMORY_BYTES = 2 * 2**30


class FrozenMemory:
    """Runs the frozen layers once for each `key`, while memory lasts, rather than every epoch.

    On a CPU it runs them in 8 bits, as prediction will, unless it must be `exact`.
    """

    def __init__(self, transformer: Any, frozen_layers: int, exact: bool) -> None:
        self.key: Hashable = None
        self._outputs: dict[Hashable, Tensor] = {}
        self._room = _MEMORY_BYTES
        layers = layers_of(transformer)[:frozen_layers]
        forwards = [layer.forward for layer in layers]
        config = transformer.config.to_dict() | {"num_hidden_layers": frozen_layers}
        if not exact and transformer.device.type == "cpu" and has_int8() and is_supported(config):
            fast = FastEncoder(config, transformer.state_dict())
            forwards = [partial(_in_8_bits, layer) for layer in fast.layers]
        for layer, forward in zip(layers, forwards, strict=True):
            layer.forward = partial(self._run, forward, layer is layers[-1])

    def _run(self, forward: Callable[..., Any], is_last: bool, *args: Any, **kwargs: Any) -> Any:
        if self.key in self._outputs:
            return self._outputs[self.key]
        output = forward(*args, **kwargs)
        if is_last and self.key and isinstance(output, Tensor) and output.nbytes <= self._room:
            self._outputs[self.key] = output
            self._room -= output.nbytes
        return output


def _in_8_bits(
    layer: Callable[..., Tensor], states: Tensor, attention_mask: Tensor | None, *_: Any, **__: Any
) -> Tensor:
    """Is called like a layer of transformers, whose mask is either added or says what to keep."""
    if attention_mask is not None and attention_mask.dtype == torch.bool:
        attention_mask = attention_mask.log()
    with torch.autocast("cpu", enabled=False):
        return layer(states.float(), attention_mask)
