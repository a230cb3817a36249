"""Spend little on the weights of an encoder that do not learn."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from typing import Any

import torch
from torch import Tensor

from fairseq_coref.networks.encoder.adapted_layer import AdaptedLayer
from fairseq_coref.networks.encoder.fast import FastEncoder, is_supported
from fairseq_coref.networks.encoder.trainable_parts import has_adapters, layers_of
from fairseq_coref.networks.layers.int8 import int8_works

_MEMORY_BYTES = 2 * 2**30


class FrozenMemory:
    """Runs the frozen layers once for each `key`, while memory lasts, rather than every epoch.

    On a CPU it runs them in 8 bits, as prediction will, unless it must be `exact`. So it does the
    weights under the adapters of the other layers.
    """

    def __init__(self, transformer: Any, frozen_layers: int, exact: bool) -> None:
        self.key: Hashable = None
        self._outputs: dict[Hashable, Tensor] = {}
        self._room = _MEMORY_BYTES
        self._transformer, self._depth, self._exact = transformer, frozen_layers, exact
        layers = layers_of(transformer)
        self._adapted = list(layers[frozen_layers:]) if has_adapters(transformer) else []
        for number, layer in enumerate([*layers[:frozen_layers], *self._adapted]):
            layer.forward = partial(self._run, layer.forward, number)

    @cached_property
    def _in_8_bits(self) -> list[Callable[..., Tensor]]:
        """Decided at the first step. With several processes, a model reaches its GPU only then."""
        transformer = self._transformer
        config = transformer.config.to_dict() | {"num_hidden_layers": self._depth}
        if (
            self._exact
            or transformer.device.type != "cpu"
            or not (is_supported(config) and int8_works())
        ):
            return []
        with torch.no_grad(), torch.autocast("cpu", enabled=False):
            layers = list[Callable[..., Tensor]]()
            layers += FastEncoder(config, transformer.state_dict()).layers
            heads = config["num_attention_heads"]
            layers += (AdaptedLayer(layer, heads) for layer in self._adapted)
        return [partial(_as_transformers_calls, layer) for layer in layers]

    def _run(self, forward: Callable[..., Any], number: int, *args: Any, **kwargs: Any) -> Any:
        if number < self._depth and self.key in self._outputs:
            return self._as_input(self._outputs[self.key])
        output = (self._in_8_bits[number] if self._in_8_bits else forward)(*args, **kwargs)
        if number != self._depth - 1 or not isinstance(output, Tensor):
            return output
        if self._in_8_bits:
            output = output.half()  # finer than the next layer's 8 bits, and twice as many fit
        if self.key and output.nbytes <= self._room:
            self._outputs[self.key] = output
            self._room -= output.nbytes
        return self._as_input(output)

    def _as_input(self, output: Tensor) -> Tensor:
        return output.float() if self._in_8_bits else output


def _as_transformers_calls(
    layer: Callable[..., Tensor], states: Tensor, attention_mask: Tensor | None, *_: Any, **__: Any
) -> Tensor:
    """Is called like a layer of transformers, whose mask is either added or says what to keep."""
    lengths = [states.shape[1]] * len(states)
    if attention_mask is not None:
        kept = attention_mask if attention_mask.dtype == torch.bool else attention_mask == 0
        lengths = kept[:, 0, 0].sum(-1).tolist()
    with torch.autocast("cpu", enabled=False):
        return layer(states.float(), lengths)
