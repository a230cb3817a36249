"""Find whose name it is that others call, and the narrator does not use: Watson, or Miss Orr."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from fairseq_coref.settling.decoding import Decoding
from fairseq_coref.settling.identity import Identity
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech.dialogue import probabilities, read_dialogue
from fairseq_coref.settling.speech.utterances import Utterance

_LEAST_CALLS, _ENOUGH_CALLS = 3, 20
_AROUND = 4  # quotations that are read on each side of a call
_MOST_NARRATED = 0.25  # of the name's mentions
_LEAST_SHARE = 0.4  # of its calls, that one person hears
_LEFT_OUT = 1e-9


def called_names(
    reading: Reading, decoding: Decoding, utterances: Sequence[Utterance]
) -> Iterator[tuple[Identity, Identity]]:
    """Each with the one who hears it, when the dialogue is read as if no one bore that name."""
    calls = _unnarrated_calls(reading, decoding, utterances)
    if not calls:
        return
    near = {i + step for own in calls.values() for i in own for step in range(-_AROUND, _AROUND)}
    rows = {i: row for row, i in enumerate(sorted(near & {*range(len(utterances))}))}
    dialogue = read_dialogue(reading, decoding, [utterances[index] for index in rows])
    weights = np.ones(dialogue.allowed.shape[:2])
    for places, candidates in zip(weights, dialogue.candidates, strict=True):
        places[[place for place, own in enumerate(candidates) if own in calls]] = _LEFT_OUT
    allowed = dialogue.allowed * weights[:, :, None] * weights[:, None, :]
    hearers = probabilities(dialogue._replace(allowed=allowed)).sum(1)
    for called, indices in calls.items():
        heard: dict[Identity | None, float] = defaultdict(float)
        for row in map(rows.__getitem__, indices):
            for candidate, share in zip(dialogue.candidates[row], hearers[row], strict=False):
                heard[candidate] += share
        hearer = max(heard, key=heard.__getitem__)
        is_known = hearer is not None and (hearer.names or hearer.is_narrator)
        if hearer and is_known and heard[hearer] > _LEAST_SHARE * len(indices) + 0.5:
            yield called, hearer


def _unnarrated_calls(
    reading: Reading, decoding: Decoding, utterances: Sequence[Utterance]
) -> dict[Identity, list[int]]:
    named, narrated = Counter[Identity](), Counter[Identity]()
    for number, (owner, wording) in enumerate(zip(decoding.owners, reading.wordings, strict=True)):
        if wording.name:
            named[owner] += 1
            narrated[owner] += reading.quotation_of(number) is None
    calls = defaultdict(list)
    for index, utterance in enumerate(utterances):
        called = (n for n in utterance.playing("vocative") if reading.wordings[n].name)
        for owner in dict.fromkeys(decoding.owners[number] for number in called):
            if narrated[owner] < _MOST_NARRATED * named[owner] and not owner.is_voice:
                calls[owner].append(index)
    return {
        owner: own[:: 1 + len(own) // _ENOUGH_CALLS]
        for owner, own in calls.items()
        if len(own) >= _LEAST_CALLS
    }
