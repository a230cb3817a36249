"""Make, save and load a pointer network."""

from dataclasses import asdict, replace
from pathlib import Path

import torch
from torch import Tensor

from fairseq_coref.core.errors import InputError, reported_as_damaged
from fairseq_coref.networks.devices import has_int8, keep_freed_memory
from fairseq_coref.networks.encoder.fast import FastEncoder, is_supported
from fairseq_coref.networks.encoder.files import EncoderFiles
from fairseq_coref.networks.encoder.pretrained import Pretrained, load_architecture, load_pretrained
from fairseq_coref.networks.encoder.trainable_parts import fold_adapters
from fairseq_coref.networks.layers.int8 import int8_works, use_int8
from fairseq_coref.networks.model_folder import (
    ENCODER,
    WEIGHTS,
    ModelConfig,
    has_own_encoder,
    read_settings,
    write_config,
)
from fairseq_coref.networks.pointer.network import PointerNetwork
from fairseq_coref.networks.settings import PointerSettings
from fairseq_coref.networks.weights import load_weights, read_weights, save_weights

IN_ENCODER = "encoder.transformer."


def new_pointer(settings: PointerSettings) -> PointerNetwork:
    pretrained = load_pretrained(
        settings.encoder, settings.revision, layers=settings.encoder_layers
    )
    return PointerNetwork(pretrained, settings)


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


def load_pointer(folder: Path, encoder: str | None = None, in_int8: bool = False) -> PointerNetwork:
    """`encoder` says where the encoder under a model's adapters is now.

    An encoder in 8 bits is built straight from its files where it can be, which saves the seconds
    that importing transformers takes.
    """
    with reported_as_damaged(folder):
        settings = PointerSettings.from_stored(read_settings(folder, "pointer"))
    if encoder and not settings.adapter_rank:
        raise InputError(f"{folder}: holds its own encoder. --encoder is for models with adapters.")
    if in_int8 and not encoder and (pretrained := _encoder_from_files(folder, settings)):
        network = PointerNetwork(pretrained, settings)
        load_weights(folder, network, network.state_dict(), loaded_apart=IN_ENCODER)
        return network.eval()
    if not settings.adapter_rank:
        network = PointerNetwork(load_architecture(folder), settings)
    elif encoder or has_own_encoder(folder):
        network = new_pointer(replace(settings, encoder=encoder or str(folder.resolve() / ENCODER)))
    else:
        network = new_pointer(settings)
    load_weights(folder, network, _stored_weights(network))
    transformer = network.encoder.transformer
    if in_int8 and is_supported(config := transformer.config.to_dict()):
        network.encoder.transformer = FastEncoder(config, transformer.state_dict())
    return network.eval()


def _encoder_from_files(folder: Path, settings: PointerSettings) -> Pretrained | None:
    """None where files are still to be fetched, or only transformers can read them."""
    files = EncoderFiles.of_model(folder, settings.encoder, settings.revision)
    with reported_as_damaged(folder):
        if not (files and files.are_readable(with_weights=bool(settings.adapter_rank))):
            return None
        weights = files.weights() if settings.adapter_rank else {}
        for name, tensor in read_weights(folder / WEIGHTS).items():
            if name.startswith(IN_ENCODER):
                weights[name.removeprefix(IN_ENCODER)] = tensor
        config = files.config()
        config["num_hidden_layers"] = settings.encoder_layers or config["num_hidden_layers"]
        try:
            return Pretrained(FastEncoder(config, weights), files.tokenizer(), None)
        except RuntimeError as error:  # torch's error for shapes that do not fit
            raise ValueError(f"its weights do not fit its encoder: {error}") from None


@torch.no_grad()
def load_for_prediction(
    folder: Path, encoder: str | None, device: torch.device, full_precision: bool
) -> PointerNetwork:
    """In the form that predicts fastest on this hardware."""
    keep_freed_memory()
    in_int8 = device.type == "cpu" and not full_precision and has_int8()
    if in_int8 and not int8_works():
        in_int8, full_precision = False, True
    network = load_pointer(folder, encoder, in_int8).to(device)
    if isinstance(network.encoder.transformer, FastEncoder):
        network.set_precision(full=True)  # it sees to its own
        use_int8(network)
    else:
        fold_adapters(network.encoder.transformer)
        network.set_precision(full_precision)
    return network
