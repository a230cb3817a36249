"""A text's quotations with their candidates, and how likely each pair of speaker and hearer is."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from fairseq_coref.settling.decoding import Decoding
from fairseq_coref.settling.identity import Identity
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech.chain import posteriors
from fairseq_coref.settling.speech.cues import CANDIDATES, Company, Cues
from fairseq_coref.settling.speech.gaps import read_gap
from fairseq_coref.settling.speech.network import Features, stored_networks, table_of
from fairseq_coref.settling.speech.utterances import Utterance
from fairseq_coref.text.english import people

UNKNOWN = 2  # the first places of each quotation, for someone and someone else
PLACES = UNKNOWN + CANDIDATES
_AT_ONCE = 500  # quotations


class Dialogue(NamedTuple):
    candidates: list[list[Identity | None]]  # [quotations, places]
    cues: list[Features]  # of each place of each quotation
    gaps: list[Features]  # before each quotation
    allowed: np.ndarray  # [quotations, speakers, hearers]
    same: np.ndarray  # [quotations, places of the one before, its own]


def read_dialogue(
    reading: Reading, decoding: Decoding, utterances: Sequence[Utterance]
) -> Dialogue:
    company, count = Company(reading, decoding, utterances), len(utterances)
    gaps = [{}, *(read_gap(reading.text, *pair) for pair in pairwise(utterances))]
    candidates, rows = [], []
    numbers = np.tile(-1 - np.arange(PLACES), (count, 1))
    may_speak, may_hear = np.zeros((2, count, PLACES), bool)
    ids = {owner: number for number, owner in enumerate(company.members)}
    for index, utterance in enumerate(utterances):
        cues = company.cues(index)
        filled = UNKNOWN + len(cues)
        candidates.append([*[None] * UNKNOWN, *cues])
        rows += [*[{"unknown": 1.0}] * UNKNOWN, *cues.values(), *[{}] * (PLACES - filled)]
        numbers[index, UNKNOWN:filled] = [ids[owner] for owner in cues]
        speakers = _speakers(company, utterance, candidates[-1])
        may_speak[index, speakers] = True
        may_hear[index, _hearers(cues, speakers)] = True
    allowed = may_speak[:, :, None] & may_hear[:, None, :] & ~np.eye(PLACES, dtype=bool)
    same = np.roll(numbers, 1, 0)[:, :, None] == numbers[:, None, :]
    return Dialogue(candidates, rows, gaps, allowed, same)


def _speakers(
    company: Company, utterance: Utterance, candidates: list[Identity | None]
) -> Sequence[int]:
    """A tag that names the speaker settles it. Nobody is known to speak where a thing does."""
    if not utterance.speech.tag or utterance.speech.tag.subject is None:
        return range(len(candidates))
    if utterance.tag is None:
        is_person = company.reading.text.tags[utterance.speech.tag.subject] == "PRP"
        return range(len(candidates) if is_person else UNKNOWN)
    owner, wording = company.owners[utterance.tag], company.reading.wordings[utterance.tag]
    if owner not in candidates:
        return range(len(candidates) if wording.pronoun in people.PERSONAL else UNKNOWN)
    # Only the genders of English give a reason to doubt the model's choice.
    is_settled = wording.name or (wording.pronoun and not wording.gender)
    if is_settled or not company.reading.text.is_parsed:
        return [candidates.index(owner)]
    return range(UNKNOWN, len(candidates))


def _hearers(cues: Cues, speakers: Sequence[int]) -> Sequence[int]:
    """A tag that names the hearer settles that too."""
    told = [place for place, own in enumerate(cues.values(), UNKNOWN) if "told, by name" in own]
    return told if told and told != list(speakers) else range(UNKNOWN + len(cues))


def probabilities(dialogue: Dialogue) -> np.ndarray:
    """[quotations, speakers, hearers]"""
    voices, moves = (
        np.exp(
            np.concatenate(
                [
                    network(table_of(rows[start : start + _AT_ONCE], network.columns))
                    for start in range(0, len(rows), _AT_ONCE)
                ]
            )
        )
        for network, rows in zip(stored_networks(), (dialogue.cues, dialogue.gaps), strict=True)
    )
    voices = voices.reshape(-1, PLACES, 2)
    weights = voices[:, :, None, 0] * voices[:, None, :, 1] * dialogue.allowed
    return posteriors(weights, dialogue.same.astype(float), moves)
