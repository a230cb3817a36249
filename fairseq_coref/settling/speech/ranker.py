"""Rank the candidates for each quotation, by its cues and by whose turn it is.

A log-linear model sweeps the quotations forwards, backwards and forwards again, each time with
the latest guesses for the neighbours. benchmarks/characters/train_speakers.py learns its weights.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from fairseq_coref.core.files import read_json
from fairseq_coref.settling.identity import Identity
from fairseq_coref.settling.speech.cues import Cues
from fairseq_coref.settling.speech.utterances import Utterance

WEIGHTS = Path(__file__).with_name("weights.json")
SWEEPS = 3
_TURNS_BACK = 8
_UNLIKELY = 0.02
# LitBank keeps no paragraphs, so it cannot teach that each is one speaker's turn.
_BY_PARAGRAPHS = {"untagged, speaks beside, joined": 3.0, "untagged, speaks beside, turn": -3.0}

Guess = dict[Identity, float]  # probabilities, the highest first
Weights = Mapping[str, float]


@cache
def stored_weights(has_paragraphs: bool) -> list[Weights]:
    added = _BY_PARAGRAPHS if has_paragraphs else {}
    return [
        own | {cue: own.get(cue, 0) + weight for cue, weight in added.items()}
        for own in read_json(WEIGHTS)
    ]


def rank(
    utterances: Sequence[Utterance],
    cues: Sequence[Cues],
    weights: Sequence[Weights],
    priors: Sequence[Guess] = (),
) -> list[Guess]:
    """`priors` are added to the scores."""
    guesses: list[Guess] = [{} for _ in utterances]
    for number, own in enumerate(weights):
        for _ in sweep(utterances, cues, guesses, own, number, priors):
            pass
    return guesses


def sweep(
    utterances: Sequence[Utterance],
    cues: Sequence[Cues],
    guesses: list[Guess],
    weights: Weights,
    number: int,
    priors: Sequence[Guess] = (),
) -> Iterator[tuple[int, Cues]]:
    """Renew `guesses`, and yield the features that each was made from."""
    for index in range(len(utterances))[:: -1 if number % 2 else 1]:
        features = {owner: dict(own) for owner, own in cues[index].items()}
        for owner, cue, value in _turn_taking(utterances, guesses, index):
            features.setdefault(owner, {})[cue] = value
        prior = priors[index] if priors else {}
        scores = {
            owner: prior.get(owner, 0) + sum(weights.get(cue, 0) * own[cue] for cue in own)
            for owner, own in features.items()
        }
        guesses[index] = _softmax(scores)
        yield index, features


def other_voice(
    utterances: Sequence[Utterance], guesses: Sequence[Guess], index: int, step: int
) -> int | None:
    """The nearest quotation on one side that has another speaker, in the same conversation."""
    own = next(iter(guesses[index]), None)
    for other in range(index + step, index + step * _TURNS_BACK, step):
        if not 0 <= other < len(guesses) or utterances[max(other, other - step)].gap == "far":
            break
        if next(iter(guesses[other]), own) is not own:
            return other
    return None


def _turn_taking(
    utterances: Sequence[Utterance], guesses: Sequence[Guess], index: int
) -> Iterator[tuple[Identity, str, float]]:
    for step, side in (-1, "before"), (1, "after"):
        beside = index + step
        if not 0 <= beside < len(utterances):
            continue
        gap = utterances[max(index, beside)].gap
        # A neighbour with no tag may only be echoing the last guess for this one.
        sure = "tagged" if utterances[beside].tag is not None else "guessed"
        for owner, share in guesses[beside].items():
            yield owner, f"speaks {side}, {gap}", share
            yield owner, f"speaks {side}, {gap}, {sure}", share
            if utterances[min(index, beside)].asks:
                yield owner, f"speaks {side}, {gap}, of a question", share
            if utterances[index].tag is None:
                yield owner, f"untagged, speaks beside, {gap}", share
        if (other := other_voice(utterances, guesses, beside, step)) is not None:
            for owner, share in guesses[other].items():
                yield owner, f"other voice {side}, {gap}", share
        lately: Guess = {}
        for other in range(beside, beside + step * _TURNS_BACK, step):
            if 0 <= other < len(guesses) and utterances[other].tag is not None:
                lately |= {o: max(s, lately.get(o, 0)) for o, s in guesses[other].items()}
        for owner, share in lately.items():
            yield owner, f"tagged lately {side}", share


def _softmax(scores: Mapping[Identity, float]) -> Guess:
    ordered = sorted(scores.items(), key=lambda pair: -pair[1])
    powers = [(owner, math.exp(score - ordered[0][1])) for owner, score in ordered]
    total = sum(power for _, power in powers)
    return {owner: power / total for owner, power in powers if power >= _UNLIKELY}
