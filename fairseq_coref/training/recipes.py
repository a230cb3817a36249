"""The `fairseq-train` command for each architecture, with defaults that suit the data."""

import logging
from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import fairseq_coref
from fairseq_coref.core.cuts import cut_off_words
from fairseq_coref.core.document import count_mentions
from fairseq_coref.data.folder import PreparedData
from fairseq_coref.data.sampling import (
    CHUNK_WORDS,
    SPAN_RANKER_CHUNK_WORDS,
    sampled_up,
)
from fairseq_coref.networks.settings import DEFAULT_ENCODER
from fairseq_coref.plugin.datasets.passages import PassageDataset
from fairseq_coref.training.request import Request
from fairseq_coref.training.schedule import USUAL_LENGTH, Length, Schedule, passed_on, plan_schedule

logger = logging.getLogger(__name__)

TEX2KOR_SENTENCES = 2

_PLUGIN = Path(fairseq_coref.__file__).parent
_HEAD_RATE = 1e-3
_ADAPTER_RATE = 5e-4
_SMALL_ENCODER_RATE, _SMALL_ENCODER_SIZE = 2e-4, 384
_SAVE_EVERY = 500
_MAX_TYPES = 200
_RAREST_ZERO = 0.002  # share of a corpus's mentions, from which a relation is learned
_RAREST_CUT = 0.01  # likewise, from which words are cut
# A few documents, learned as fast and as long as from scratch, undo what a starting model knows.
_SHARE_OF_RATE = {5_000: 0.1, 100_000: 0.2}  # under so many words
_GENTLE_LENGTH = Length(updates=60, fewest_epochs=3, most_epochs=6)


class Plan(NamedTuple):
    command: list[str]
    epochs: int
    updates_per_epoch: int

    def moved_to(self, data: Path, checkpoints: Path) -> "Plan":
        """A run's folder, or the package, may be elsewhere when it resumes."""
        command = list(self.command)
        command[1] = str(data)
        command[command.index("--user-dir") + 1] = str(_PLUGIN)
        command[command.index("--save-dir") + 1] = str(checkpoints)
        return self._replace(command=command)


Recipe = tuple[dict[str, Any], Schedule]  # flags without their dashes


def plan_training(request: Request, data: PreparedData, checkpoints: Path) -> Plan:
    recipe = _RECIPES[request.architecture().name]
    passed = passed_on(request.fairseq_flags, request.processes or 1)
    flags, (epochs, updates_per_epoch, _) = recipe(request, data, passed)
    flags["lr"] = round(flags["lr"] * _share_of_rate(request, data), 6)
    flags |= {"given-mentions": None} if request.given_mentions else {}
    flags |= {
        "max-epoch": epochs,
        "seed": request.preparation.seed,
        "best-checkpoint-metric": "conll",
        "maximize-best-checkpoint-metric": None,
        "save-dir": checkpoints,
        "no-epoch-checkpoints": None,
        "distributed-world-size": request.processes or 1,
        "log-format": "json",
        "log-interval": 1,
    }
    if updates_per_epoch > 2 * _SAVE_EVERY:
        flags |= {"save-interval-updates": _SAVE_EVERY, "keep-interval-updates": 1}
    command = ["fairseq-train", str(data.folder), "--user-dir", str(_PLUGIN), "--task", "coref"]
    for name, value in flags.items():
        command += [f"--{name}"] if value is None else [f"--{name}", str(value)]
    return Plan([*command, *request.fairseq_flags], epochs, updates_per_epoch)


def _share_of_rate(request: Request, data: PreparedData) -> float:
    words = data.sizes["train"]["words"]
    shares = (share for most, share in _SHARE_OF_RATE.items() if words < most)
    return next(shares, 1) if request.init else 1


def pointer(request: Request, data: PreparedData, passed: Namespace) -> Recipe:
    dataset = _chunks(data, passed, CHUNK_WORDS)
    samples = len(sampled_up(dataset.passages))
    # Short documents are batched, but never so that a small corpus is left with few updates.
    batch = max(1, min(400 * len(dataset) // sum(dataset.sizes), samples // 50))
    is_gentle = _share_of_rate(request, data) < 1
    length = _GENTLE_LENGTH if is_gentle else USUAL_LENGTH
    schedule = plan_schedule(dataset, batch, request.epochs, passed, length)
    model_flags, encoder_rate = _encoder_choice(request)
    model_flags |= _entity_types(dataset) | _heads(dataset) | _cuts(dataset) | _zeros(dataset)
    model_flags |= {"keep-mentions": None} if is_gentle else {}
    rates = _two_rates(encoder_rate, schedule.updates)
    return {"arch": "pointer", **model_flags, **rates, "batch-size": batch}, schedule


def _entity_types(dataset: PassageDataset) -> dict[str, str]:
    mentions = (m for group in dataset.groups for chunk in group for m in chunk.mentions)
    counts = Counter(mention.kind for mention in mentions if mention.kind)
    commonest = [kind for kind, _ in counts.most_common(_MAX_TYPES)]
    learned = sorted(kind for kind in commonest if "," not in kind and kind[0] != "-")
    if left := counts.keys() - learned:
        logger.warning(
            "%d rare or oddly spelled type(s) are not learned, such as %r.", len(left), min(left)
        )
    return {"entity-types": ",".join(learned)} if len(learned) > 1 else {}


def _heads(dataset: PassageDataset) -> dict[str, None]:
    mentions = (m for group in dataset.groups for chunk in group for m in chunk.mentions)
    has_heads = any(m.head is not None and m.start < m.end for m in mentions)
    return {"learn-heads": None} if has_heads else {}


def _cuts(dataset: PassageDataset) -> dict[str, None]:
    mentions, cuts = Counter[str | None](), Counter[str | None]()
    for chunk in (chunk for group in dataset.groups for chunk in group):
        mentions[chunk.scheme] += count_mentions(chunk.entities)
        cuts[chunk.scheme] += len(cut_off_words(chunk))
    are_common = any(count > _RAREST_CUT * mentions[scheme] for scheme, count in cuts.items())
    return {"learn-cuts": None} if are_common else {}


def _zeros(dataset: PassageDataset) -> dict[str, str]:
    """The relations of zero mentions. A stray one, as in GUM's ellipses, turns nothing on."""
    mentions, zeros = Counter[str | None](), Counter[tuple[str | None, str]]()
    for chunk in (chunk for group in dataset.groups for chunk in group):
        spans = {mention[:2] for mention in chunk.mentions}
        mentions[chunk.scheme] += len(spans)
        zeros.update(
            (chunk.scheme, relation)
            for position, _, relation in chunk.empty_nodes
            if (position, position) in spans and "," not in relation and relation[0] != "-"
        )
    learned = dict.fromkeys(
        relation
        for (scheme, relation), count in zeros.most_common()
        if count >= _RAREST_ZERO * mentions[scheme]
    )
    return {"zero-relations": ",".join(learned)} if learned else {}


def _chunks(data: PreparedData, passed: Namespace, default_words: int) -> PassageDataset:
    words = max(1, passed.chunk_words or default_words)
    return PassageDataset(data.training_chunks("train", words), training=True)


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
        flags = {"init-model": Path(request.init).resolve(), "keep-schemes": None}
    else:
        (flags, config), rank = (
            _pinned(request.encoder or DEFAULT_ENCODER),
            request.adapter_rank or 0,
        )
        flags |= {"encoder-layers": request.encoder_layers} if request.encoder_layers else {}
        flags |= {"adapter-rank": rank} if rank else {}
        flags |= {"frozen-layers": request.frozen_layers} if request.frozen_layers else {}
    return flags, _ADAPTER_RATE if rank else _full_rate(config)


def tex2kor(request: Request, data: PreparedData, passed: Namespace) -> Recipe:
    from fairseq_coref.plugin.tex2kor.folder import Tex2korFolder

    subset = data.subset("train")
    dataset = PassageDataset([[window] for window in subset.passages()], training=True)
    dataset.sizes = [len(example.pieces) + 1 for example in subset.examples]
    batch = max(1, min(32, len(sampled_up(dataset.passages)) // 50))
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
        schedule = plan_schedule(dataset, batch, request.epochs, passed)
        return flags | _two_rates(_full_rate(config), schedule.updates), schedule
    flags |= {"optimizer": "adam", "lr": 5e-4, "clip-norm": 1.0, "patience": 10}
    return flags, plan_schedule(dataset, batch, request.epochs or 100, passed)


def span_ranker(request: Request, data: PreparedData, passed: Namespace) -> Recipe:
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
    dataset = _chunks(data, passed, SPAN_RANKER_CHUNK_WORDS)
    return flags, plan_schedule(dataset, 1, request.epochs or 40, passed)


_RECIPES = {"pointer": pointer, "tex2kor": tex2kor, "span_ranker": span_ranker}
