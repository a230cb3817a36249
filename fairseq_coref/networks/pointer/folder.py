"""Make, save and load a pointer network."""

from dataclasses import asdict, replace
from pathlib import Path

from torch import Tensor

from fairseq_coref.core.errors import InputError, reported_as_damaged
from fairseq_coref.networks.encoder.pretrained import load_architecture, load_pretrained
from fairseq_coref.networks.model_folder import (
    ENCODER,
    ModelConfig,
    read_settings,
    write_config,
)
from fairseq_coref.networks.pointer.network import PointerNetwork
from fairseq_coref.networks.settings import PointerSettings
from fairseq_coref.networks.weights import load_weights, save_weights

IN_ENCODER = "encoder.transformer."


def new_pointer(settings: PointerSettings) -> PointerNetwork:
    return PointerNetwork(load_pretrained(settings.encoder, settings.revision), settings)


def _stored_weights(network: PointerNetwork) -> dict[str, Tensor]:
    """Everything, or with adapters only what was trained."""
    return {
        name: tensor
        for name, tensor in network.state_dict().items()
        if not (network.settings.adapter_rank and name.startswith(IN_ENCODER)) or ".lora_" in name
    }


def save_pointer(network: PointerNetwork, folder: Path) -> None:
    write_config(folder, ModelConfig("pointer", asdict(network.settings)))
    save_weights(folder, _stored_weights(network))
    if not network.settings.adapter_rank:
        network.encoder.save_architecture(folder)


def load_pointer(folder: Path, encoder: str | None = None) -> PointerNetwork:
    """`encoder` says where the encoder under a model's adapters is now."""
    with reported_as_damaged(folder):
        settings = PointerSettings.from_stored(read_settings(folder, "pointer"))
    own = (folder / ENCODER).resolve()
    if settings.adapter_rank:
        if encoder or own.is_dir():
            settings = replace(settings, encoder=encoder or str(own))
        network = new_pointer(settings)
    elif encoder:
        raise InputError(f"{folder}: holds its own encoder. --encoder is for models with adapters.")
    else:
        network = PointerNetwork(load_architecture(folder), settings)
    load_weights(folder, network, _stored_weights(network))
    return network.eval()
