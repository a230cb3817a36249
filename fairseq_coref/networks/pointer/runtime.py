"""Load a pointer model in the form that predicts fastest on this hardware."""

from contextlib import suppress
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file

from fairseq_coref.core.errors import InputError
from fairseq_coref.networks.devices import has_int8
from fairseq_coref.networks.encoder.fast import FastEncoder, is_supported
from fairseq_coref.networks.encoder.files import EncoderFiles
from fairseq_coref.networks.encoder.pretrained import Pretrained
from fairseq_coref.networks.encoder.trainable_parts import fold_adapters
from fairseq_coref.networks.layers.int8 import use_int8
from fairseq_coref.networks.model_folder import WEIGHTS, read_settings
from fairseq_coref.networks.pointer.folder import IN_ENCODER, load_pointer
from fairseq_coref.networks.pointer.network import PointerNetwork
from fairseq_coref.networks.settings import PointerSettings


@torch.no_grad()
def load_for_prediction(
    folder: Path, encoder: str | None, device: torch.device, full_precision: bool
) -> PointerNetwork:
    in_int8 = device.type == "cpu" and not full_precision and has_int8()
    network = _load_directly(folder) if in_int8 and not encoder else None
    if network is None:
        network = load_pointer(folder, encoder).to(device)
        transformer = network.encoder.transformer
        if in_int8 and is_supported(config := transformer.config.to_dict()):
            network.encoder.transformer = FastEncoder(config, transformer.state_dict())
        else:
            fold_adapters(transformer)
    network.set_precision(full_precision)
    if isinstance(network.encoder.transformer, FastEncoder):
        network.set_precision(full=True)  # it sees to its own
        use_int8(network)
    return network


def _load_directly(folder: Path) -> PointerNetwork | None:
    """The same network, without the seconds that importing transformers takes.

    None where the files are not all at hand and as expected. `load_pointer` then fetches them,
    or says what is wrong.
    """
    with suppress(
        InputError, OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError
    ):
        settings = PointerSettings.from_stored(read_settings(folder, "pointer"))
        files = EncoderFiles.of_model(folder, settings.encoder, settings.revision)
        if files and is_supported(config := files.config()):
            stored = load_file(folder / WEIGHTS)
            weights = files.weights() if settings.adapter_rank else {}
            for name in [name for name in stored if name.startswith(IN_ENCODER)]:
                weights[name.removeprefix(IN_ENCODER)] = stored.pop(name)
            pretrained = Pretrained(FastEncoder(config, weights), files.tokenizer(), None)
            network = PointerNetwork(pretrained, settings)
            network.load_state_dict(stored)
            return network.eval()
    return None
