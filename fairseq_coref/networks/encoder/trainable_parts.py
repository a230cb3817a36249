"""Choose what learns in a pretrained encoder."""

from collections.abc import Mapping
from typing import Any

from torch import Tensor, nn

from fairseq_coref.core.errors import InputError

ADAPTER_SCALE = 2


def layers_of(transformer: Any) -> nn.ModuleList:
    depth = transformer.config.num_hidden_layers
    for module in transformer.modules():
        if isinstance(module, nn.ModuleList) and len(module) == depth:
            return module
    raise InputError(
        "this encoder's layers cannot be told apart, so none can be frozen or adapted."
    )


def choose_trainable(transformer: Any, frozen_layers: int, adapter_rank: int) -> None:
    if not list(transformer.parameters()):
        return
    # A corpus has few of the vocabulary's words; moving those would strand the rest.
    transformer.get_input_embeddings().requires_grad_(False)
    if not frozen_layers and not adapter_rank:
        return
    layers = layers_of(transformer)
    if frozen_layers >= len(layers):
        raise InputError(f"--frozen-layers must be below {len(layers)}, the encoder's depth.")
    upper = set(layers[frozen_layers:].modules())
    for module in transformer.modules():
        if frozen_layers and module not in upper:
            for parameter in module.parameters(recurse=False):
                parameter.requires_grad_(False)
            if isinstance(module, nn.Dropout):
                module.p = 0.0  # so that a text always gives the same output, to be remembered
    if adapter_rank:
        from peft import LoraConfig, inject_adapter_in_model

        modules = transformer.named_modules()
        names = [name for name, m in modules if m in upper and isinstance(m, nn.Linear)]
        alpha = ADAPTER_SCALE * adapter_rank
        config = LoraConfig(r=adapter_rank, lora_alpha=alpha, target_modules=names)
        inject_adapter_in_model(config, transformer)


def has_adapters(transformer: nn.Module) -> bool:
    return any(hasattr(module, "lora_A") for module in transformer.modules())


def fold_adapters(transformer: nn.Module) -> None:
    """Add adapters into the weights, for prediction at the bare encoder's speed."""
    for module in transformer.modules():
        if hasattr(module, "lora_A"):
            module.merge()  # type: ignore[operator]


def folded_linear(weights: Mapping[str, Tensor], name: str) -> tuple[Tensor, Tensor]:
    """A layer's stored weight, with its adapter added if it has one, and its bias."""
    base = f"{name}.base_layer" if f"{name}.base_layer.bias" in weights else name
    weight = weights[f"{base}.weight"].float()
    if f"{name}.lora_A.default.weight" in weights:
        down, up = (weights[f"{name}.lora_{part}.default.weight"].float() for part in "AB")
        weight = weight.addmm(up, down, alpha=ADAPTER_SCALE)
    return weight, weights[f"{base}.bias"].float().clone()  # a view would keep its file mapped
