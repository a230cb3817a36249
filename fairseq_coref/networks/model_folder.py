"""What every model folder has, whatever its architecture: a versioned config, and weights."""

import hashlib
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_coref.core import versions
from fairseq_coref.core.errors import InputError, reported_as_damaged
from fairseq_coref.core.files import read_json, write_json

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
ENCODER = "encoder"
CALIBRATION = "calibration"


class ModelConfig(NamedTuple):
    arch: str
    settings: dict[str, Any]


def has_own_encoder(folder: Path) -> bool:
    return (folder / ENCODER).is_dir()


def weights_digest(folder: Path) -> str:
    """Of its config, for a model that has no weights."""
    with (folder / (WEIGHTS if (folder / WEIGHTS).exists() else CONFIG)).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_config(folder: Path, config: ModelConfig) -> None:
    write_json(folder / CONFIG, versions.stamp(versions.MODEL) | config._asdict())


def read_config(folder: Path) -> ModelConfig:
    if not (folder / CONFIG).is_file():
        raise InputError(f"{folder}: not a model folder. Make one with `fairseq-coref train`.")
    stored = read_json(folder / CONFIG)
    versions.check_stamp(stored, versions.MODEL, folder / CONFIG)
    with reported_as_damaged(folder):
        return ModelConfig(stored["arch"], stored["settings"])


def read_calibration(folder: Path) -> dict[str, float]:
    """The weights that turn its probabilities into confidences. Empty where none were fitted."""
    stored = read_json(folder / CONFIG)
    with reported_as_damaged(folder):
        # Up to version 4, links were raised to a power, which divides the odds of a likely one.
        if (power := float(stored["settings"].get("confidence_power", 1))) != 1:
            return dict.fromkeys(("any link", "any name"), -math.log(power))
        return {name: float(own) for name, own in dict(stored.get(CALIBRATION, {})).items()}


def write_calibration(folder: Path, weights: Mapping[str, float]) -> None:
    stored = read_json(folder / CONFIG) | versions.stamp(versions.MODEL)
    stored["settings"].pop("confidence_power", None)
    write_json(folder / CONFIG, stored | {CALIBRATION: dict(weights)})


def read_settings(folder: Path, arch: str) -> dict[str, Any]:
    config = read_config(folder)
    if config.arch != arch:
        raise InputError(f"{folder}: is a {config.arch} model, not a {arch} model.")
    return config.settings
