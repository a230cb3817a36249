"""Copy a model's last round into a folder, with its biases for rare types and its card."""

import json
import math
import re
import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from fairseq_coref import __version__
from fairseq_coref.core.files import read_json, write_json, write_lines
from fairseq_coref.formats import read_corpus
from fairseq_coref.networks.model_folder import CONFIG
from fairseq_coref.training.card import CURVE

STRENGTH = 0.3  # of the type biases; 1 would make all types as likely. Chosen on GUM dev.


def finish(
    folder: Path, name: str, rounds: Sequence[str], recipe: str, data: Iterable[str]
) -> None:
    """`data` are the lines of the card that say what it learned from."""
    shutil.copytree(f"rounds/{rounds[-1]}", folder, dirs_exist_ok=True)
    longest = max(rounds, key=lambda own: len(_history(own)))
    shutil.copyfile(f"rounds/{longest}-best/{CURVE}", folder / CURVE)
    config = read_json(folder / CONFIG) | {"language": "en" if recipe == "english" else "auto"}
    config["settings"]["type_biases"] = _type_biases(config["settings"]["entity_types"])
    write_json(folder / CONFIG, config)
    write_lines(folder / "README.md", _card(name, config["settings"], rounds, recipe, data))


def _history(round_name: str) -> list[dict[str, float]]:
    """Its validations, which every round has at the same interval."""
    return read_json(Path(f"rounds/{round_name}-best.training/run.json"))["history"]


def _type_biases(types: Sequence[str]) -> list[float]:
    counts = Counter(m.kind for own in read_corpus(Path("gold/gum.conllu")) for m in own.mentions)
    return [round(-STRENGTH * math.log(max(1, counts[own]) / counts.total()), 2) for own in types]


def _card(
    name: str, settings: dict, rounds: Sequence[str], recipe: str, data: Iterable[str]
) -> Iterator[str]:
    layers = settings["encoder_layers"]
    yield f"""---
library_name: fairseq-coref
tags:
- coreference-resolution
base_model: {json.dumps(settings["encoder"])}
language: {"en" if recipe == "english" else recipe}
license: mit
---

# {name}: a pointer coreference model

`examples/bundled/{recipe}.sh` of fairseq-coref {__version__} made it from the bare encoder.

    fairseq-coref resolve text.txt --model {name} --scheme {"|".join(settings["schemes"])}

Its encoder is {f"the lowest {layers} layers of " * bool(layers)}{settings["encoder"]} at revision \
{settings["revision"]}, not included, under adapters of rank {settings["adapter_rank"]}.

## Data
"""
    yield from data
    yield """
## Scores

CoNLL F1 of the network alone after each round, on a few thousand words of each dev set, as the mean
over its schemes. It chose no checkpoint. The project's `docs/results.md` has scores on whole sets.

| Round | Epochs | CoNLL |
| --- | --- | --- |"""
    for own in rounds:
        last = _history(own)[-1]
        yield f"| {own} | {round(last['epoch'])} | {last['conll']:.2f} |"
    yield f"\n![Dev F1 and loss by epoch, in the longest round]({CURVE})\n\n## Commands\n"
    for own in rounds:
        trained = Path(f"rounds/{own}-best/README.md").read_text()
        yield from re.findall(r"^    fairseq-coref (?:train|distil) .*", trained, re.MULTILINE)
    yield "\n`examples/bundled/calibrate.py` then fitted its confidences on dev sets.\n"
    manual = (Path(__file__).with_name(recipe) / "README.md").read_text()
    yield manual[manual.index("## Limits") :].strip()
