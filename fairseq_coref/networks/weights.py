"""A model folder's weights, as safetensors."""

from collections.abc import Mapping
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Size, Tensor, nn

from fairseq_coref.core.errors import reported_as_damaged
from fairseq_coref.networks.model_folder import WEIGHTS


def save_weights(folder: Path, weights: Mapping[str, Tensor]) -> None:
    # Copies, since safetensors refuses a tensor that two modules share.
    copies = {name: tensor.detach().cpu().contiguous().clone() for name, tensor in weights.items()}
    (folder / WEIGHTS).write_bytes(save(copies))


def first_misfit(
    stored: Mapping[str, Tensor], expected: Mapping[str, Tensor]
) -> tuple[str, Size] | None:
    """The first name and shape that only one side has."""
    shapes, wanted = ({(n, t.shape) for n, t in side.items()} for side in (stored, expected))
    return min(shapes ^ wanted, default=None)


def read_weights(path: Path) -> dict[str, Tensor]:
    try:
        return load_file(path)
    except SafetensorError as error:
        raise ValueError(f"{path.name}: {error}") from None


def load_weights(
    folder: Path, module: nn.Module, expected: Mapping[str, Tensor], loaded_apart: str | None = None
) -> None:
    """Load exactly the `expected` part of the module's state, less names with one prefix."""
    with reported_as_damaged(folder):
        stored = read_weights(folder / WEIGHTS)
        if loaded_apart:
            stored = {name: t for name, t in stored.items() if not name.startswith(loaded_apart)}
        if misfit := first_misfit(stored, expected):
            raise ValueError(f"{misfit[0]} does not fit its config and encoder")
    module.load_state_dict(stored, strict=False)
