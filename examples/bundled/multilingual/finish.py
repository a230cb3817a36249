"""Finish the multilingual model.

python examples/bundled/multilingual/finish.py FOLDER NAME ROUND [ROUND ...]
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from fairseq_coref.core.files import read_json

sys.path.append(str(Path(__file__).parents[1]))
from finishing import finish


def data() -> Iterator[str]:
    yield """\
The languages by how much text it learned from. Small corpora were seen several times in an epoch.
In any other language it has only what the encoder knows.

| Language | Words | From |
| --- | --- | --- |"""
    languages = read_json(Path("words.json"))
    for language in sorted(languages, key=lambda own: -sum(languages[own].values())):
        sources = languages[language]
        yield f"| {language} | {sum(sources.values()):,} | {', '.join(sources)} |"


if __name__ == "__main__":
    folder, name, *rounds = sys.argv[1:]
    finish(Path(folder), name, rounds, "multilingual", data())
