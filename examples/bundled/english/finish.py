"""Finish an English model.

python examples/bundled/english/finish.py FOLDER NAME ROUND [ROUND ...]
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from fairseq_coref.core.files import read_json

sys.path.append(str(Path(__file__).parents[1]))
from finishing import finish


def data(is_teacher: bool) -> Iterator[str]:
    yield f"""\
`gold/` and `last/` are learned as they are. The links of `links/` are carried over into the model's
schemes, with the mentions that {"its first round" if is_teacher else "`english-large`"} finds.\
{"" if is_teacher else " `texts/` is learned from the probabilities of `english-large`."}

| Part | Words |
| --- | --- |"""
    for part, words in read_json(Path("words.json")).items():
        if not part.startswith(("dev/", "texts/", "gold/written") if is_teacher else "dev/"):
            yield f"| {part} | {words:,} |"


if __name__ == "__main__":
    folder, name, *rounds = sys.argv[1:]
    finish(Path(folder), name, rounds, "english", data(name == "english-large"))
