"""GUM's tags and trees, with hyphenated words whole as raw text has them, or cut as GUM has."""

import sys
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from fairseq_coref.core.files import read_lines
from fairseq_coref.text.cues import normalize

sys.path.append(str(Path(__file__).parents[1]))
from kept_out import GUM_GENRES


class Sentence(NamedTuple):
    words: list[str]
    tags: list[str]
    parents: list[int]  # the root is its own
    relations: list[str]


def read_treebank(path: Path, whole: bool, without=GUM_GENRES) -> list[Sentence]:
    sentences, genre = [], ""
    for _, lines in groupby(read_lines(path), bool):
        rows = []
        for line in lines:
            genre = line.split()[-1] if line.startswith("# meta::genre") else genre
            rows += [line.split("\t")] * line.partition("\t")[0].isdigit()
        if rows and genre not in without:
            sentences.append(_sentence(rows, whole))
    return sentences


def _sentence(rows: list[list[str]], whole: bool) -> Sentence:
    groups: list[list[int]] = []
    for number, row in enumerate(rows):
        before = rows[number - 1]
        is_hyphen = ("-", "HYPH") in ((row[1], row[4]), (before[1], before[4]))
        if whole and number and is_hyphen and "SpaceAfter=No" in before[9]:
            groups[-1].append(number)
        else:
            groups.append([number])
    group_of = {number + 1: index for index, own in enumerate(groups) for number in own}

    def depth(number: int) -> int:
        return 0 if number < 0 else 1 + depth(int(rows[number][6]) - 1)

    heads = [rows[min(own, key=depth)] for own in groups]
    return Sentence(
        [normalize("".join(rows[number][1] for number in own)) for own in groups],
        [head[4] for head in heads],
        [group_of.get(int(head[6]), index) for index, head in enumerate(heads)],
        [head[7] for head in heads],
    )
