"""What the words around a quotation say for each who might speak it."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain, pairwise

from fairseq_coref.settling.identity import Identity
from fairseq_coref.settling.persons import personhood
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech.utterances import Utterance

Features = dict[str, float]
Cues = dict[Identity, Features]

_MENTIONS_BEFORE, _MENTIONS_AFTER = 25, 8
_SCENE, _EXCHANGE = 30, 8  # quotations


def read_cues(
    reading: Reading, owners: Sequence[Identity], utterances: Sequence[Utterance]
) -> list[Cues]:
    people = _people(reading, owners)
    narrated = [
        n for n, own in enumerate(owners) if own in people and reading.quotation_of(n) is None
    ]
    found: list[Cues] = [defaultdict(dict) for _ in utterances]
    for cues, utterance in zip(found, utterances, strict=True):
        for number, role in utterance.roles.items():
            is_named = role != "spoken of" and reading.wordings[number].name
            is_able = owners[number] in people or is_named or role.startswith("tag")
            if is_able and role not in ("I", "you"):
                cues[owners[number]][role] = 1
        middle = bisect_left(narrated, reading.between(0, utterance.quotation.start).stop)
        sides = {
            "before": narrated[max(0, middle - _MENTIONS_BEFORE) : middle][::-1],
            "after": narrated[middle : middle + _MENTIONS_AFTER],
        }
        for side, numbers in sides.items():
            for rank, (owner, count) in enumerate(Counter(owners[n] for n in numbers).items()):
                cues[owner][f"nearness {side}"] = 1 / (1 + rank)
                cues[owner][f"mentions {side}"] = math.log1p(count)
    for earlier, later in pairwise(range(len(utterances))):
        if (gap := utterances[later].gap) != "far":
            for own, other, side in (later, earlier, "before"), (earlier, later, "after"):
                for number in utterances[other].playing("vocative", "told"):
                    turn = "joined" if gap == "joined" else "turn"
                    found[own][owners[number]][f"addressed {side}, {turn}"] = 1
    _add_company(found, owners, utterances, people)
    return found


def _add_company(
    found: Sequence[Cues],
    owners: Sequence[Identity],
    utterances: Sequence[Utterance],
    people: set[Identity],
) -> None:
    """Those who are tagged or called by name in a scene are there."""
    tagged = [[] if own.tag is None else [owners[own.tag]] for own in utterances]
    called = [[owners[n] for n in own.playing("vocative", "told")] for own in utterances]
    for cue, each, reach in ("tagged", tagged, _SCENE), ("called", called, _EXCHANGE):
        for index, cues in enumerate(found):
            around = [*each[max(0, index - reach) : index], *each[index + 1 : index + reach]]
            for owner, count in Counter(chain(*around)).items():
                if owner in people:
                    cues[owner][f"{cue} nearby"] = math.log1p(count)


def _people(reading: Reading, owners: Sequence[Identity]) -> set[Identity]:
    votes: dict[Identity, float] = defaultdict(float)
    for mention, owner in zip(reading.mentions, owners, strict=True):
        votes[owner] += 1 if owner.label else personhood(reading.text, mention)
    return {owner for owner, vote in votes.items() if vote > 0}
