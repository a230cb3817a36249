"""Link the mentions again from the model's probabilities, now that the names are settled."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from fairseq_coref.core.document import Mention
from fairseq_coref.core.support import support_of
from fairseq_coref.settling.identity import MOST_NAMES, Anchors, Identity
from fairseq_coref.settling.names import Name
from fairseq_coref.settling.reading import Reading

BY_RULE = 0.9  # the confidence of a link that a name or a voice makes, where the model has less
_UNLIKELY = 0.05  # what is left of a probability that links two who are seen apart
_DOUBT_KEPT = 0.1  # a model that was sure of a barred entity says little about the others
_SCENE = 300  # words over which a character fades from mind


@dataclass
class Decoding:
    """By mention."""

    owners: list[Identity]
    confidences: list[float]
    may_join: Callable[[Identity, Identity], bool] | None = None

    def join(self, pairs: Iterable[tuple[Identity, Identity]]) -> None:
        """Those whose names allow it."""
        for one, other in list(pairs):
            if self.may_join and self.may_join(one.root, other.root):
                other.root.absorb(one.root)
        self.owners = [owner.root for owner in self.owners]

    def assign(self, numbers: Sequence[int], owner: Identity, confidence: float) -> None:
        """The first of them bears the doubt, as the rest are surely one with it."""
        for number in numbers:
            if self.owners[number] is owner:
                confidence = max(confidence, self.confidences[number])
            self.owners[number], self.confidences[number], confidence = owner, confidence, 1.0


def decode(reading: Reading, anchors: Anchors) -> Decoding:
    """As the model's own linker does, where nothing is anchored and nothing is barred."""
    decoder = _Decoder(reading, anchors)
    for number in range(len(reading.mentions)):
        decoder.link(number)
    owners = [owner.root for owner in decoder.owners]
    return Decoding(owners, decoder.confidences, anchors.may_join)


class _Decoder:
    def __init__(self, reading: Reading, anchors: Anchors) -> None:
        self._apart: dict[int, list[int]] = defaultdict(list)
        for one, other in [*anchors.apart, *reading.possessors()]:
            self._apart[one].append(other)
            self._apart[other].append(one)
        self.reading, self.choices = reading, anchors.choices
        self.certain, self.conflict = anchors.certain, anchors.conflict
        self.owners: list[Identity] = []
        self.confidences: list[float] = []
        self._anchored = {identity.root for own in self.choices.values() for identity in own}
        self._last_pronoun: dict[Identity, int] = {}
        self._last_named: dict[Identity, int] = {}

    def link(self, number: int) -> None:
        wording, antecedents = self.reading.wordings[number], self.reading.antecedents[number]
        new = Identity()
        support = defaultdict(float, {new: max(0.0, 1 - sum(share for _, share in antecedents))})
        support.update(support_of(antecedents, self._owner_of))
        if self.conflict:
            for other in support.keys() & self._others(number):
                support[other] *= _UNLIKELY
        if number in self.choices:
            owner, confidence = self._anchor(number, support, new)
            confidence = 1.0 if number in self.certain else confidence
        else:
            if self.conflict:
                support.update({own: 0 for own in support if self._is_barred(number, own)})
            owner, allowed = max(support, key=support.__getitem__), sum(support.values())
            confidence = support[owner] / (allowed + _DOUBT_KEPT * (1 - allowed))
            if wording.name and wording.name not in owner.names[:MOST_NAMES]:
                owner.names.append(wording.name)
        owner.gender += wording.gender * confidence
        if wording.pronoun and wording.gender:
            self._last_pronoun[owner] = number
        self.owners.append(owner)
        self.confidences.append(min(1.0, confidence))

    def _owner_of(self, number: int) -> Identity:
        return self.owners[number].root

    def _others(self, number: int) -> set[Identity]:
        """Those that it should not be. Of a later mention, as far as can be told yet."""
        others = set()
        for other in self._apart.get(number, ()):
            if other < number:
                others.add(self._owner_of(other))
            elif len(self.choices.get(other, ())) == 1:
                others.add(self.choices[other][0].root)
            elif self.reading.mentions[other].start == self.reading.mentions[number].start:
                known = tuple(own for own in self.reading.antecedents[other] if own[0] < number)
                shares = support_of(known, self._owner_of)
                others |= {own for own, share in shares.items() if share > 0.5}
        return others

    def _anchor(
        self, number: int, support: dict[Identity, float], new: Identity
    ) -> tuple[Identity, float]:
        position, last_named = self.reading.mentions[number].start, self._last_named
        likeliest = max(support, key=support.__getitem__)
        weights = {
            own: _weight(own, support[own], position - last_named.get(own, -math.inf))
            for own in (choice.root for choice in self.choices[number])
        }
        for other in weights.keys() & self._others(number):
            weights[other] *= _UNLIKELY
        owner = max(weights, key=weights.__getitem__)
        confidence = support[owner]
        if owner not in last_named and likeliest is new:
            confidence = support[new]
        elif likeliest is not new and self._is_stranger(likeliest, owner, number):
            confidence += support[likeliest]
            owner.absorb(likeliest)
        if owner in last_named:
            confidence = max(confidence, BY_RULE * weights[owner] / sum(weights.values()))
        if len(weights) == 1 or owner not in last_named:
            last_named[owner] = position
        return owner, confidence

    def _is_stranger(self, earlier: Identity, owner: Identity, number: int) -> bool:
        """Whether the model's link shows who "a man" or "he" was, now that the name has come."""
        if earlier in self._anchored or self.reading.wordings[number].pronoun:
            return False
        is_barred = any(self._conflicts(name, owner) for name in earlier.names[:MOST_NAMES])
        return not self.conflict or (owner.gender * earlier.gender >= 0 and not is_barred)

    def _conflicts(self, name: Name, identity: Identity) -> bool:
        conflict, names = self.conflict, identity.names[:MOST_NAMES]
        return conflict is not None and any(conflict(name, own) for own in names)

    def _is_barred(self, number: int, identity: Identity) -> bool:
        """Mr. Orr is no "she", a narrator no "he", and Peter Dunn is not Peter Marsh."""
        wording = self.reading.wordings[number]
        is_told = bool(wording.pronoun) and self.reading.quotation_of(number) is None
        return bool(
            wording.gender * identity.titled_gender < 0
            or self._changes_sex(number, identity)
            or (wording.gender and is_told and identity.is_narrator)
            or (wording.name and self._conflicts(wording.name, identity))
        )

    def _changes_sex(self, number: int, identity: Identity) -> bool:
        """Nobody is "he" and "her" in one sentence, but for "he or she"."""
        reading, last = self.reading, self._last_pronoun.get(identity)
        if last is None or reading.wordings[last].gender * reading.wordings[number].gender >= 0:
            return False
        before, here = reading.mentions[last].start, reading.mentions[number].start
        is_either = any(reading.text.at(here + step) in ("or", "/") for step in (-1, 1))
        return not is_either and not reading.document.crosses_sentences(Mention(before, here))


def _weight(identity: Identity, support: float, distance: float) -> float:
    """Of one of the people that a name such as "Miss Bennet" may mean."""
    presence = math.exp(-distance / _SCENE)
    return (support * (presence + 0.2) + 0.3 * presence + 0.02) * math.sqrt(1 + identity.mentions)
