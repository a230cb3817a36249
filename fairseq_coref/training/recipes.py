"""The `fairseq-train` command for each architecture, with defaults that suit the data."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import fairseq_coref
from fairseq_coref.data.folder import PreparedData
from fairseq_coref.data.sampling import (
    CHUNK_WORDS,
    SPAN_RANKER_CHUNK_WORDS,
    sampled_up,
    training_chunks,
)
from fairseq_coref.networks.settings import DEFAULT_ENCODER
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
    recipes = {"pointer": _pointer, "tex2kor": _tex2kor, "span_ranker": _span_ranker}
    flags, epochs, updates_per_epoch = recipes[request.architecture()](request, data)
    flags |= {"given-mentions": None} if request.given_mentions else {}
    flags |= {
        "max-epoch": epochs,
        "seed": request.preparation.seed,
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
    epochs = request.epochs or _default_epochs(per_epoch)
    model_flags, encoder_rate = _encoder_choice(request)
    flags = {
        "arch": "pointer",
        **model_flags,
        **_two_rates(encoder_rate, epochs * per_epoch),
        "batch-size": batch,
    }
    return flags, epochs, per_epoch


def _two_rates(encoder_rate: float, updates: int) -> dict[str, Any]:
    return {
        "optimizer": "two_rate_adam",
        "lr": _HEAD_RATE,
        "encoder-lr-scale": round(encoder_rate / _HEAD_RATE, 3),
        "lr-scheduler": "polynomial_decay",
        "warmup-updates": max(1, updates // 20),
        "total-num-update": updates + 1,
        "clip-norm": 1.0,
    }


def _full_rate(config: Any) -> float:
    """Wider encoders need smaller steps: 5e-5 at base size."""
    return _SMALL_ENCODER_RATE * min(1, _SMALL_ENCODER_SIZE / config.hidden_size) ** 2


def _pinned(name: str) -> tuple[dict[str, Any], Any]:
    """Load the encoder once, which checks it. Its flags, with the revision, and its config."""
    from fairseq_coref.networks.encoder.pretrained import load_pretrained

    pretrained = load_pretrained(name)
    flags: dict[str, Any] = {"encoder": Path(name).resolve() if Path(name).is_dir() else name}
    flags |= {"encoder-revision": pretrained.revision} if pretrained.revision else {}
    return flags, pretrained.model.config


def _encoder_choice(request: Request) -> tuple[dict[str, Any], float]:
    from fairseq_coref.networks.pointer.folder import load_pointer

    flags: dict[str, Any]
    if request.init:
        network = load_pointer(Path(request.init))
        config, rank = network.encoder.transformer.config, network.settings.adapter_rank
        flags = {"init-model": Path(request.init).resolve()}
    else:
        (flags, config), rank = (
            _pinned(request.encoder or DEFAULT_ENCODER),
            request.adapter_rank or 0,
        )
        flags |= {"adapter-rank": rank} if rank else {}
        flags |= {"frozen-layers": request.frozen_layers} if request.frozen_layers else {}
    return flags, _ADAPTER_RATE if rank else _full_rate(config)


def _tex2kor(request: Request, data: PreparedData) -> tuple[dict[str, Any], int, int]:
    from fairseq_coref.plugin.tex2kor.folder import Tex2korFolder

    samples = len(sampled_up(list(data.subset("train").passages())))
    batch = max(1, min(32, samples // 50))
    per_epoch = math.ceil(samples / batch)
    flags: dict[str, Any] = {"arch": "tex2kor", "batch-size": batch}
    config = None
    if request.init:
        words = Tex2korFolder.load(Path(request.init)).model.pretrained
        config = words.transformer.config if words else None
        flags["init-model"] = Path(request.init).resolve()
    elif request.encoder:
        encoder_flags, config = _pinned(request.encoder)
        flags |= encoder_flags | {"embed-dim": 256, "ffn-embed-dim": 1024, "copy-numbers": None}
    if config:
        epochs = request.epochs or _default_epochs(per_epoch)
        return flags | _two_rates(_full_rate(config), epochs * per_epoch), epochs, per_epoch
    flags |= {"optimizer": "adam", "lr": 5e-4, "clip-norm": 1.0, "patience": 10}
    return flags, request.epochs or 100, per_epoch


def _span_ranker(request: Request, data: PreparedData) -> tuple[dict[str, Any], int, int]:
    chunks = training_chunks(data.subset("train").passages(), SPAN_RANKER_CHUNK_WORDS)
    flags: dict[str, Any] = {"arch": "span_ranker"}
    if request.init:
        flags["init-model"] = Path(request.init).resolve()
    elif request.encoder:
        flags |= _pinned(request.encoder)[0]
    if request.word_vectors:
        flags["word-vectors"] = Path(request.word_vectors).resolve(strict=True)
    # "deacy" is how fairseq spells it.
    flags |= {"optimizer": "adam", "lr": 1e-3, "lr-scheduler": "step", "lr-deacy-period": 100}
    flags |= {"lr-decay": 0.999, "clip-norm": 5.0, "batch-size": 1, "patience": 5}
    return flags, request.epochs or 40, len(sampled_up([first for first, *_ in chunks]))


def _default_epochs(updates_per_epoch: int) -> int:
    return min(40, max(5, math.ceil(_WANTED_UPDATES / updates_per_epoch)))
