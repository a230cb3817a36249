"""The README of a model folder: its data, command and scores."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from fairseq_coref import __version__
from fairseq_coref.core.document import Document, count_mentions
from fairseq_coref.core.terminal import printable
from fairseq_coref.networks.model_folder import ModelConfig
from fairseq_coref.resolving.architectures import ARCHITECTURES
from fairseq_coref.scoring.reports.fold_table import FoldScores, SeedScores, fold_rows, seed_tables
from fairseq_coref.scoring.reports.score_table import F1_COLUMNS, f1_cells
from fairseq_coref.scoring.scores import Scores
from fairseq_coref.scoring.settings import Settings
from fairseq_coref.training.evaluation import noting_given_zeros

CURVE = "learning-curve.png"


def card_lines(
    config: ModelConfig,
    subsets: Mapping[str, Sequence[Document]],
    scores: Mapping[str, Mapping[str, Scores]],
    commands: Iterable[Sequence[str]],
    folds: FoldScores,
    given_mentions: bool,
    seeds: SeedScores | None = None,
    kept_start: bool = False,
) -> Iterator[str]:
    yield from _introduction(config, given_mentions)
    yield "## Data\n"
    sizes = (
        [name, _text(scheme or ""), *_sizes([d for d in documents if d.scheme == scheme])]
        for name, documents in subsets.items()
        for scheme in dict.fromkeys(document.scheme for document in documents)
    )
    yield from _table(["Subset", "Scheme", "Documents", "Words", "Mentions"], sizes)
    yield "## Scores\n"
    yield f"F1, with `{Settings().signature}`. The valid subset chose the checkpoint.\n"
    if kept_start:
        yield "No epoch beat the starting model there, so these are the weights it started with.\n"
    if given_mentions:
        yield "The mentions were given, and only linked.\n"
    noted = list(noting_given_zeros(scores, subsets))
    if any(note for _, _, note, _ in noted):
        yield "Given zeros are the corpus's empty nodes. Proposed ones match by dependency.\n"
    rows = ([name + note, _text(scheme), *f1_cells(own)] for name, scheme, note, own in noted)
    yield from _table(["Subset", "Scheme", *F1_COLUMNS], rows)
    for scheme, own in folds.items():
        yield f"Cross-validation on {_text(scheme)}, with models that did not see their fold:\n"
        yield from _table(["Fold", *F1_COLUMNS], fold_rows(own))
    for name, scheme, by_seed in seed_tables(seeds or {}):
        yield f"Each seed on {name}, {_text(scheme)}. This model is the first:\n"
        yield from _table(["Seed", *F1_COLUMNS], by_seed)
    yield f"![Dev F1 and loss by epoch]({CURVE})\n"
    yield "## Command\n"
    yield "The command given, and the one that it ran:\n"
    yield from (f"    {printable(shlex.join(command))}" for command in map(_portable, commands))


def checkpoint_card_lines(config: ModelConfig, updates: Sequence[int]) -> Iterator[str]:
    yield from _introduction(config, given_mentions=False)
    source = "the mean of checkpoints" if len(updates) > 1 else "a checkpoint"
    counts = " and ".join(f"{count:,}" for count in updates)
    yield f"Exported from {source} of `fairseq-train`, after {counts} updates."


def _introduction(config: ModelConfig, given_mentions: bool) -> Iterator[str]:
    yield from _hub_header(config)
    yield f"# A {config.arch} coreference model\n"
    yield f"Trained with fairseq-coref {__version__}. To use it:\n"
    given = " --given-mentions" * given_mentions
    yield f"    fairseq-coref resolve CORPUS --model THIS_FOLDER{given} --out predicted.conllu\n"
    if config.settings.get("encoder"):
        use = (
            "fine-tuned" if ARCHITECTURES[config.arch].tunes_encoder else "frozen and not included"
        )
        rank, revision = (
            config.settings.get("adapter_rank"),
            config.settings.get("revision") or config.settings.get("encoder_revision"),
        )
        layers = config.settings.get("encoder_layers") if config.arch == "pointer" else None
        yield (
            "Its encoder is "
            + (f"the lowest {layers} layers of " if layers else "")
            + f"{_text(config.settings['encoder'])}"
            + (f" at revision {_text(revision)}" if revision else "")
            + (f", not included, under adapters of rank {rank}.\n" if rank else f", {use}.\n")
        )


def _hub_header(config: ModelConfig) -> Iterator[str]:
    """The metadata that the Hugging Face hub reads. An encoder in a folder has no name there."""
    yield "---\nlibrary_name: fairseq-coref\ntags:\n- coreference-resolution"
    if config.settings.get("revision") or config.settings.get("encoder_revision"):
        yield f"base_model: {json.dumps(config.settings['encoder'])}"
    yield "---\n"


def _portable(command: Sequence[str]) -> list[str]:
    """Without this machine's paths, where a shorter one says the same: cards get published."""
    package = str(Path(__file__).parents[1])
    here = f"{Path.cwd()}{os.sep}"
    return ["fairseq_coref" if part == package else part.removeprefix(here) for part in command]


def _sizes(documents: Sequence[Document]) -> list[str]:
    words = sum(len(document.words) for document in documents)
    mentions = sum(count_mentions(document.entities) for document in documents)
    return [f"{count:,}" for count in (len(documents), words, mentions)]


def _table(headings: list[str], rows: Iterable[list[str]]) -> Iterator[str]:
    for row in (headings, ["---"] * len(headings), *rows):
        yield f"| {' | '.join(row)} |"
    yield ""


def _text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~])", r"\\\1", printable(text))
