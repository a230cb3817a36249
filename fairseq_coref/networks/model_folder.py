"""What every model folder has, whatever its architecture: a versioned config, and weights."""

import hashlib
from pathlib import Path
from typing import Any, NamedTuple

from fairseq_coref.core import versions
from fairseq_coref.core.errors import InputError, reported_as_damaged
from fairseq_coref.core.files import read_json, write_json

CONFIG = "config.json"
WEIGHTS = "model.safetensors"
ENCODER = "encoder"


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


def read_settings(folder: Path, arch: str) -> dict[str, Any]:
    config = read_config(folder)
    if config.arch != arch:
        raise InputError(f"{folder}: is a {config.arch} model, not a {arch} model.")
    return config.settings
