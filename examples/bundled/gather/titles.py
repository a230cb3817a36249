"""The Wikipedia titles that GUM gives its mentions."""

import re
from collections import Counter
from pathlib import Path

from fairseq_coref.core.files import read_lines


def gum_titles(path: Path) -> dict[str, dict[tuple[int, int], str]]:
    """For each document, the Wikipedia title of each mention, or an empty string."""
    titles: dict[str, dict[tuple[int, int], str]] = {}
    for line in read_lines(path):
        if line.startswith("# newdoc id = "):
            own, position, opened = titles.setdefault(line.split()[-1], {}), -1, []
        elif re.match(r"\d+\t", line):
            position += 1
            brackets = "".join(re.findall(r"Entity=([^|]+)", line))
            for opening, fields, closing in re.findall(r"(\(?)([^()]+)(\)?)", brackets):
                opened += [(position, fields.split("-", 7))] * bool(opening)
                entity = fields.partition("-")[0]
                if closing and (begun := [m for m in opened if m[1][0] == entity]):
                    opened.remove(begun[-1])
                    own[begun[-1][0], position] = "".join(begun[-1][1][7:])
    return titles


def title_of(spans: list[list[int]], titles: dict[tuple[int, int], str]) -> str | None:
    """That of most of a predicted entity's mentions."""
    votes = Counter(filter(None, (titles.get((start, end)) for start, end in spans)))
    return votes.most_common(1)[0][0] if votes else None
