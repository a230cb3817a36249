"""Read the predicted tags out of what `fairseq-generate` prints."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import read_lines
from fairseq_coref.data.subset import Subset

logger = logging.getLogger(__name__)

# A progress bar on the same stream leaves its text at the start of a line.
_OUTPUT = re.compile(r"(?:^|(?<=[\] ]))([HS])-(\d{1,12})\t(.*)")


def read_predictions(paths: Sequence[Path], subset: Subset, encoding: str) -> list[list[str]]:
    """The best hypothesis for each window of the subset, from logs in any order."""
    found: dict[int, tuple[list[str], str]] = {}
    other_length = []
    for path in paths:
        previous = None
        for number, line in enumerate(read_lines(path, encoding), 1):
            match = _OUTPUT.search(line)
            if not match:
                continue
            kind, index, place = match[1], int(match[2]), f"{path}:{number}"
            if index >= len(subset.examples):
                raise InputError(
                    f"{place}: there is no window {index}, as {subset.name!r} has "
                    f"{len(subset.examples)}. Give the --data and --subset that made the log."
                )
            if kind == "S" and len(match[3].split()) != len(subset.examples[index].pieces):
                other_length.append(place)
            # With --nbest, the lines after a window's first hold its worse hypotheses.
            if kind == "H" and index != previous:
                tags = match[3].partition("\t")[2].split()
                earlier, earlier_place = found.setdefault(index, (tags, place))
                if earlier != tags:
                    raise InputError(
                        f"{place}: window {index} has other tags at {earlier_place}. "
                        "Merge the logs of one run only."
                    )
            previous = index if kind == "H" else None
    _check_complete(paths, subset, [i for i in range(len(subset.examples)) if i not in found])
    if other_length:
        logger.warning(
            "%s: the source has another length than its window of %r (%d in all). "
            "Was the log made from other data?",
            other_length[0],
            subset.name,
            len(other_length),
        )
    return [found[index][0] for index in range(len(subset.examples))]


def _check_complete(paths: Sequence[Path], subset: Subset, missing: Sequence[int]) -> None:
    if missing:
        raise InputError(
            f"{', '.join(map(str, paths))}: no H- line for {subset.describe(missing[0])}; "
            f"{len(missing)} of {len(subset.examples)} windows are missing. Check that "
            "fairseq-generate finished, and give the log of every shard."
        )
