"""BERT, RoBERTa and XLM-R in 8 bits, for prediction on a CPU."""

from collections.abc import Callable, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor, nn

from fairseq_coref.networks.devices import has_bf16
from fairseq_coref.networks.encoder.trainable_parts import folded_linear
from fairseq_coref.networks.layers.int8 import Int8Linear

_SAMPLE_SUBWORDS = 48
_CACHED_SCORES = 400_000  # of the heads that attend at once; more would leave the cache
_LENGTH_STEP = 16  # kernels are compiled and kept for each length, at a megabyte

Weights = Mapping[str, Tensor]


def is_supported(config: Mapping[str, Any]) -> bool:
    return (
        config["model_type"] in ("bert", "roberta", "xlm-roberta")
        and config["hidden_act"] == "gelu"
        and not config.get("is_decoder")
    )


class FastEncoder(nn.Module):
    """Is called like the transformers model whose weights it is given. It has no parameters."""

    def __init__(self, config: Mapping[str, Any], weights: Weights) -> None:
        super().__init__()
        self.config = SimpleNamespace(**config)
        self._words = weights["embeddings.word_embeddings.weight"]
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        positions = weights["embeddings.position_embeddings.weight"][first:].float()
        self._positions = positions + weights["embeddings.token_type_embeddings.weight"][0]
        self._norm = _layer_norm(weights, "embeddings", self.config)

        # Which channels are large hardly depends on the text, so random subwords show them.
        length, random = min(_SAMPLE_SUBWORDS, len(positions)), torch.Generator().manual_seed(0)
        subwords = torch.randint(len(self._words), (1, length), generator=random)
        sample = self._embed(self._look_up(subwords))
        self.layers = []
        for number in range(config["num_hidden_layers"]):
            self.layers.append(_Layer(weights, f"encoder.layer.{number}", self.config))
            sample = self.layers[-1](sample, [length])

    def get_input_embeddings(self) -> Callable[[Tensor], Tensor]:
        return self._look_up

    def _look_up(self, subwords: Tensor) -> Tensor:
        return self._words[subwords].float()

    def _embed(self, words: Tensor) -> Tensor:
        return self._norm(words + self._positions[: words.shape[1]])

    def forward(self, inputs_embeds: Tensor, attention_mask: Tensor, **_: Any) -> Any:
        states = [self._embed(inputs_embeds)]
        lengths = attention_mask.sum(1).tolist()
        for layer in self.layers:
            states.append(layer(states[-1], lengths))
        return SimpleNamespace(hidden_states=states)


class _Layer:
    def __init__(self, weights: Weights, name: str, config: Any) -> None:
        self._heads, self._in_bf16 = config.num_attention_heads, has_bf16(torch.device("cpu"))
        parts = [f"{name}.attention.self.{part}" for part in ("query", "key", "value")]
        weight, bias = map(torch.cat, zip(*(folded_linear(weights, p) for p in parts), strict=True))
        for tensor in weight, bias:
            tensor[: config.hidden_size] /= (config.hidden_size // self._heads) ** 0.5
        self._project = Int8Linear(weight, bias, levels=True)
        self._gather, self._widen, self._narrow = (
            Int8Linear(*folded_linear(weights, f"{name}.{part}.dense"), levels=part != "output")
            for part in ("attention.output", "intermediate", "output")
        )
        self._first_norm = _layer_norm(weights, f"{name}.attention.output", config)
        self._second_norm = _layer_norm(weights, f"{name}.output", config)

    def __call__(self, states: Tensor, lengths: Sequence[int]) -> Tensor:
        """[segments, subwords, size]. Each segment's padding lies past its length."""
        rows = states.flatten(0, 1)
        projected = self._project(rows).view(*states.shape[:2], 3, self._heads, -1)
        attended = torch.empty_like(states).view(*states.shape[:2], self._heads, -1)
        # The batch's padding would change the order of sums, which 8 bits would magnify.
        for number, length in enumerate(lengths):
            parts = projected[number : number + 1, :length].permute(2, 0, 3, 1, 4)
            self._attend(parts, attended[number : number + 1, :length].transpose(1, 2))
            attended[number, length:] = 0
        rows = self._first_norm(self._gather(attended.view_as(rows)).add_(rows))
        wide = torch.ops.aten.gelu_(self._widen(rows))
        narrow = self._narrow(wide, may_overwrite=True)
        return self._second_norm(narrow.add_(rows)).view_as(states)

    def _attend(self, parts: Tensor, out: Tensor) -> None:
        """`parts` are queries, keys and values: [3, 1, heads, subwords, size of a head]."""
        if not self._in_bf16:
            query, key, value = parts
            out.copy_(nn.functional.scaled_dot_product_attention(query, key, value, scale=1))
            return
        *before, length, size = parts.shape
        room = length + -length % _LENGTH_STEP
        padded = parts.new_zeros(*before, room, size, dtype=torch.bfloat16)
        padded[..., :length, :] = parts
        heads = max(1, _CACHED_SCORES // room**2)
        for group, own in zip(padded.split(heads, 2), out.split(heads, 1), strict=True):
            query, key, value = group
            scores = query @ key.mT
            scores[..., length:] = -torch.inf
            own.copy_((torch.softmax(scores, -1, out=scores) @ value)[:, :, :length])


def _layer_norm(weights: Weights, name: str, config: Any) -> Callable[[Tensor], Tensor]:
    weight, bias = (  # copies, as views would keep their file mapped
        weights[f"{name}.LayerNorm.{part}"].float().clone() for part in ("weight", "bias")
    )
    return lambda states: torch.layer_norm(states, bias.shape, weight, bias, config.layer_norm_eps)
