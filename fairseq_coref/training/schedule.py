"""How long a run is, once the flags after `--` have had their say."""

import argparse
import math
from collections.abc import Sequence
from typing import NamedTuple

from fairseq_coref.core.errors import InputError
from fairseq_coref.plugin.datasets.passages import PassageDataset


class Length(NamedTuple):
    """Of a run whose epochs are left open."""

    updates: int
    fewest_epochs: int
    most_epochs: int


USUAL_LENGTH = Length(updates=1500, fewest_epochs=5, most_epochs=40)


class Schedule(NamedTuple):
    epochs: int
    updates_per_epoch: int
    updates: int


def passed_on(flags: Sequence[str], processes: int = 1) -> argparse.Namespace:
    """Those of fairseq-train's flags that change the number of updates."""
    parser = argparse.ArgumentParser(add_help=False, exit_on_error=False, allow_abbrev=False)
    for name in "--chunk-words", "--max-tokens", "--max-epoch", "--max-update":
        parser.add_argument(name, type=int)
    parser.add_argument("--batch-size", "--max-sentences", type=int)
    parser.add_argument("--update-freq", type=lambda text: list(map(int, text.split(","))))
    parser.add_argument("--as-given", action="store_true")
    try:
        return parser.parse_known_args(flags, argparse.Namespace(processes=processes))[0]
    except argparse.ArgumentError as error:
        raise InputError(f"after --: {error}.") from None


def plan_schedule(
    dataset: PassageDataset,
    batch_size: int,
    epochs: int | None,
    passed: argparse.Namespace,
    length: Length = USUAL_LENGTH,
) -> Schedule:
    """With no `epochs`, as many as suit the size of the data."""
    dataset.samples_up = not passed.as_given
    indices, size = dataset.ordered_indices(), passed.batch_size or batch_size
    batches = len(dataset.batch_by_size(indices, passed.max_tokens, size))
    batches = math.ceil(batches / passed.processes)
    # One value for each epoch, and the last for all after it.
    per_epoch = [math.ceil(batches / max(1, summed)) for summed in passed.update_freq or [1]]
    suited = min(
        length.most_epochs, max(length.fewest_epochs, math.ceil(length.updates / per_epoch[-1]))
    )
    epochs = passed.max_epoch or epochs or suited
    updates = sum(per_epoch[:epochs]) + per_epoch[-1] * max(0, epochs - len(per_epoch))
    return Schedule(epochs, per_epoch[-1], min(updates, passed.max_update or updates))
