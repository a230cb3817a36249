"""The model's readings as dialogues, each with the pairs that its known speakers leave possible."""

import json
import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from labels import by_annotation, by_hidden_tags
from passages import novels

from fairseq_coref.core.document import Document
from fairseq_coref.core.files import read_lines
from fairseq_coref.settling.settling import link, with_quotations
from fairseq_coref.settling.speech.dialogue import PLACES, UNKNOWN, Dialogue, read_dialogue


class Example(NamedTuple):
    dialogue: Dialogue
    right: np.ndarray  # [quotations, places]; all true where the speaker is not known


def from_novels(corpora: Path, work: Path, scored: bool) -> Iterator[Example]:
    for path in novels(corpora, scored):
        if (kept := work / f"{path.name}.pickle").exists():
            document, speakers = pickle.loads(kept.read_bytes())
            yield from _example(document, speakers, None)


def from_litbank(corpora: Path, work: Path) -> Iterator[Example]:
    rows = map(json.loads, read_lines(corpora / "litbank-quotes/train.jsonl.gz"))
    for document, row in zip(
        pickle.loads((work / "litbank.pickle").read_bytes()), rows, strict=True
    ):
        yield from _example(document, None, row)


def _example(document: Document, hidden: dict | None, row: dict | None) -> Iterator[Example]:
    reading, decoding, utterances = link(with_quotations(document))
    if not utterances:
        return
    text, dialogue = reading.text, read_dialogue(reading, decoding, utterances)
    indices = {text.quotation_of[own.speech.quotation.start]: n for n, own in enumerate(utterances)}
    right = np.ones((len(utterances), PLACES), bool)
    for position, number in (
        by_annotation(text, reading.mentions, decoding.owners, row)
        if row
        else by_hidden_tags(text, reading.mentions, hidden)
    ):
        if (index := indices.get(text.quotation_of[position])) is None:
            continue
        candidates, owner = dialogue.candidates[index], decoding.owners[number]
        places = np.arange(PLACES)
        own = places == candidates.index(owner) if owner in candidates else places < UNKNOWN
        if dialogue.allowed[index, own].any():
            right[index] = own
        if hidden:
            # An author leaves a tag out where the turn is plain, and this one was not left out.
            gap = dialogue.gaps[index]
            dialogue.gaps[index] = {name: gap[name] for name in gap if "untagged" not in name}
    # No label of a novel shows that "the cabman" is nobody else, so only LitBank may teach that.
    for row_number, cues in enumerate(dialogue.cues if hidden else ()):
        if "tag, by role" in cues:
            index, place = divmod(row_number, PLACES)
            dialogue.allowed[index, np.arange(PLACES) != place], right[index] = False, True
    yield Example(dialogue._replace(candidates=[]), right)
