"""The `fairseq-train` command for each architecture, with defaults that suit the data."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import fairseq_coref
from fairseq_coref.networks.settings import DEFAULT_ENCODER
from fairseq_coref.prepared.folder import PreparedData
from fairseq_coref.prepared.sampling import CHUNK_WORDS, sampled_up, training_chunks
from fairseq_coref.training.request import Request

TEX2KOR_SENTENCES = 2

_HEAD_RATE = 1e-3
_ADAPTER_RATE = 5e-4
_SMALL_ENCODER_RATE, _SMALL_ENCODER_SIZE = 2e-4, 384
_WANTED_UPDATES = 1500
_SAVE_EVERY = 500


class Plan(NamedTuple):
    command: list[str]
    epochs: int
    updates_per_epoch: int


def plan_training(request: Request, data: PreparedData, checkpoints: Path) -> Plan:
    recipe = _pointer if request.architecture() == "pointer" else _tex2kor
    flags, epochs, updates_per_epoch = recipe(request, data)
    flags |= {
        "max-epoch": epochs,
        "seed": request.seed,
        "best-checkpoint-metric": "conll",
        "maximize-best-checkpoint-metric": None,
        "save-dir": checkpoints,
        "no-epoch-checkpoints": None,
        "distributed-world-size": 1,
        "log-format": "json",
        "log-interval": 1,
    }
    if updates_per_epoch > 2 * _SAVE_EVERY:
        flags |= {"save-interval-updates": _SAVE_EVERY, "keep-interval-updates": 1}
    plugin = Path(fairseq_coref.__file__).parent
    command = ["fairseq-train", str(data.folder), "--user-dir", str(plugin), "--task", "coref"]
    for name, value in flags.items():
        command += [f"--{name}"] if value is None else [f"--{name}", str(value)]
    return Plan([*command, *request.fairseq_flags], epochs, updates_per_epoch)


def _pointer(request: Request, data: PreparedData) -> tuple[dict[str, Any], int, int]:
    chunks = [first for first, *_ in training_chunks(data.subset("train").passages(), CHUNK_WORDS)]
    samples = len(sampled_up(chunks))
    # Short documents are batched, but never so that a small corpus is left with few updates.
    batch = max(1, min(400 * len(chunks) // sum(len(c.words) for c in chunks), samples // 50))
    per_epoch = math.ceil(samples / batch)
    epochs = request.epochs or min(40, max(5, math.ceil(_WANTED_UPDATES / per_epoch)))
    model_flags, encoder_rate = _encoder_choice(request)
    flags = {
        "arch": "pointer",
        **model_flags,
        "optimizer": "two_rate_adam",
        "lr": _HEAD_RATE,
        "encoder-lr-scale": round(encoder_rate / _HEAD_RATE, 3),
        "lr-scheduler": "polynomial_decay",
        "warmup-updates": max(1, epochs * per_epoch // 20),
        "total-num-update": epochs * per_epoch + 1,
        "clip-norm": 1.0,
        "batch-size": batch,
    }
    return flags, epochs, per_epoch


def _encoder_choice(request: Request) -> tuple[dict[str, Any], float]:
    """Load the encoder once, which checks it and pins its revision, and choose its rate."""
    from fairseq_coref.networks.pointer_folder import load_pointer
    from fairseq_coref.networks.pretrained import load_pretrained

    flags: dict[str, Any]
    if request.init:
        network = load_pointer(Path(request.init))
        config, rank = network.encoder.transformer.config, network.settings.adapter_rank
        flags = {"init-model": Path(request.init).resolve()}
    else:
        name = request.encoder or DEFAULT_ENCODER
        pretrained = load_pretrained(name)
        config, rank = pretrained.model.config, request.adapter_rank or 0
        flags = {"encoder": Path(name).resolve() if Path(name).is_dir() else name}
        flags |= {"encoder-revision": pretrained.revision} if pretrained.revision else {}
        flags |= {"adapter-rank": rank} if rank else {}
        flags |= {"frozen-layers": request.frozen_layers} if request.frozen_layers else {}
    # Wider encoders need smaller steps: 5e-5 at base size.
    full_rate = _SMALL_ENCODER_RATE * min(1, _SMALL_ENCODER_SIZE / config.hidden_size) ** 2
    return flags, _ADAPTER_RATE if rank else full_rate


def _tex2kor(request: Request, data: PreparedData) -> tuple[dict[str, Any], int, int]:
    samples = len(sampled_up(list(data.subset("train").passages())))
    batch = max(1, min(32, samples // 50))
    flags: dict[str, Any] = {"arch": "tex2kor"}
    if request.init:
        flags["init-model"] = Path(request.init).resolve()
    flags |= {
        "optimizer": "adam",
        "lr": 5e-4,
        "clip-norm": 1.0,
        "batch-size": batch,
        "patience": 10,
    }
    return flags, request.epochs or 100, math.ceil(samples / batch)
