"""The passages of the novels that have most dialogue."""

import re
import sys
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.core.files import read_text
from fairseq_coref.resolving.grammar import with_grammar
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import splitter_of

sys.path.append(str(Path(__file__).parents[1]))
from kept_out import NOVELS

PARAGRAPHS = 60  # of a passage
WORDS_FOR_EACH_TURN = 150  # at most
MOST_WORDS, MOST_SCORED_WORDS = 50_000, 30_000  # of a novel


def is_scored(path: Path) -> bool:
    return path.name.partition("_")[0] in NOVELS


def novels(corpora: Path, scored: bool) -> list[Path]:
    paths = sorted(corpora.glob("novels/*.gz"))
    return [path for path in paths if is_scored(path) == scored]


def dialogue_of(path: Path) -> str:
    paragraphs = re.split(r"\n\s*\n", read_text(path, "utf-8").replace("\r\n", "\n"))
    passages = [paragraphs[i : i + PARAGRAPHS] for i in range(0, len(paragraphs), PARAGRAPHS)]
    sizes = [sum(len(paragraph.split()) for paragraph in own) for own in passages]
    turns = [sum(paragraph.lstrip()[:1] in "\"'“‘" for paragraph in own) for own in passages]
    chosen, words, most = [], 0, MOST_SCORED_WORDS if is_scored(path) else MOST_WORDS
    for number in sorted(range(len(passages)), key=lambda n: sizes[n] / (turns[n] + 0.1)):
        if words < most and sizes[number] < WORDS_FOR_EACH_TURN * turns[number]:
            chosen.append(number)
            words += sizes[number]
    return "\n\n".join(paragraph for number in sorted(chosen) for paragraph in passages[number])


def parsed(name: str, text: str) -> Document:
    return with_grammar(take_in(name, text, splitter_of("en")), "en")
