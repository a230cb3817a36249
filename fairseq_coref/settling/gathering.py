"""Gather the names of a whole text into identities, so that none holds two that conflict."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product

from fairseq_coref.settling import names
from fairseq_coref.settling.evidence import Evidence
from fairseq_coref.settling.identity import MOST_NAMES, Anchors, Identity
from fairseq_coref.settling.links import weigh_links
from fairseq_coref.settling.names import Name
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech.utterances import (
    Utterance,
    kept_apart,
)
from fairseq_coref.settling.statements import stated_names
from fairseq_coref.text.english import titles

_MOST_NAMESAKES = 30  # compared with a name, so that time stays linear
_BESIDE_BY_CHANCE = 0.03  # of the rarer name's mentions
_RARE = 0.05  # of an identity's names
_LEAST_LINK, _LINK_FOR_EACH_CHANCE = 0.3, 0.1


def gather(
    reading: Reading,
    certain: Mapping[int, Identity],
    known: Iterable[Identity],
    utterances: Sequence[Utterance],
) -> Anchors:
    """`certain` has the mentions that a cast or a voice has settled.

    The name of a thing is left to the model, unless it recurs farther apart than a model sees.
    """
    name_of = {
        number: name
        for numbers in reading.named_by.values()
        for number in numbers
        if (name := reading.wordings[number].name)
    }
    stated = list(stated_names(reading))
    name_of |= {number: name for number, name in stated if number not in name_of}
    apart = list(kept_apart(reading, utterances))
    evidence = Evidence(reading, name_of, apart)
    gathering = _Gathering(evidence, known)
    for number, name in stated:
        gathering.equate(name_of[number], name)
    given = set(gathering.homes)
    gathering.place_all()
    firm = {
        identity.root
        for name, own in gathering.homes.items()
        for identity in own
        if name in given or evidence.is_person(name) or evidence.is_widespread(name)
    }
    homes = gathering.homes
    choices = {n: homes[name] for n, name in name_of.items() if homes[name][0].root in firm}
    choices |= {number: (identity,) for number, identity in certain.items()}
    for own in choices.values():
        own[0].root.mentions += len(own) == 1
    gathering.follow(weigh_links(reading, choices))
    unsure = [
        pair for pair in evidence.neighbours if any(len(choices.get(n, ())) > 1 for n in pair)
    ]
    return Anchors(choices, certain, apart + unsure, evidence.conflict, gathering.may_join)


class _Gathering:
    def __init__(self, evidence: Evidence, known: Iterable[Identity]) -> None:
        self.evidence = evidence
        self.homes: dict[Name, tuple[Identity, ...]] = {}  # several, where context must decide
        self._with_word: dict[str, list[Name]] = defaultdict(list)
        for identity in known:
            own, identity.names = identity.names, []
            for name in own:
                if name not in self.homes:
                    self._house(name, identity)

    def _house(self, name: Name, identity: Identity) -> None:
        self.homes[name] = (identity,)
        identity.root.names.append(name)
        identity.root.gender = identity.root.gender or self.evidence.gender(name)
        for word in {name.words[0], name.words[-1]}:
            self._with_word[word].append(name)

    def equate(self, *stated: Name) -> None:
        for name in stated:
            if name not in self.homes:
                self._house(name, Identity())
        one, other = (self.homes[name][0].root for name in stated)
        if not one.is_known_apart(other):
            one.absorb(other)

    def place_all(self) -> None:
        """The fullest first, and given names before the surnames that a family shares."""
        evidence = self.evidence

        def order(name: Name) -> tuple[int, ...]:
            is_shared = not name.is_full and evidence.is_surname(name)
            is_plain = not name.title and not name.generation
            return -len(name.words), is_shared, is_plain, -evidence.counts[name]

        for name in sorted(evidence.counts, key=order):
            if name not in self.homes:
                found = self._namesakes(name)
                if len(found) > 1:
                    self.homes[name] = found
                else:
                    self._house(name, found[0] if found else Identity())

    def _namesakes(self, name: Name) -> tuple[Identity, ...]:
        words = {name.words[-1], name.words[0], *names.variants(name.words[0])}
        others = (o for word in sorted(words) for o in self._with_word[word][:_MOST_NAMESAKES])
        agreeing = dict.fromkeys(self.homes[o][0].root for o in others if self._shortens(name, o))
        alone = Identity(names=[name])
        found = [
            own for own in agreeing if self._are_compatible(alone, own) and self._answers(own, name)
        ]
        if name.title in titles.NOBLE_TITLES:
            found = [own for own in found if name.title in (n.title for n in own.names)] or found
        if len(found) > 1 and not name.title and self.evidence.is_frequent(name):
            found = self._usual_bearers(name, found)
        return tuple(own for own in found if not self._are_seen_together(alone, own))

    def _usual_bearers(self, name: Name, found: list[Identity]) -> list[Identity]:
        """So that one "Lydia Wickham" does not split every "Lydia"."""
        uses = {
            own: sum(self.evidence.counts[n] for n in own.names if n.words[0] == name.words[0])
            for own in found
        }
        best = max(uses, key=uses.__getitem__)
        rivals = (own for own in found if own is best or uses[own] >= max(3, uses[best] / 3))
        return list(rivals) if uses[best] else found

    def _shortens(self, name: Name, other: Name) -> bool:
        """Only people go by a part of their name: "York" is not short for "New York"."""
        evidence, pair = self.evidence, (name, other)
        if any(map(evidence.is_thing, pair)) or not names.agree(name, other):
            return False
        if name.title in ("mrs", "lady") and name.title != other.title and not name.is_full:
            # Mrs. Orr may be Ann Orr, but is the mother if there is a Miss Orr.
            has_daughter = Name("miss", name.words) in evidence.counts
            if has_daughter or not other.is_full or evidence.gender(other) != names.FEMALE:
                return False
        if (known := self.homes[other][0].root).label is not None:
            adds = len(name.words) > len(other.words) or (name.title and not other.is_full)
            return not adds or (evidence.is_person(name) and not known.is_cast)
        is_nickname = set(name.words).isdisjoint(other.words)
        if is_nickname and (evidence.is_surname(name) or not evidence.is_person(name)):
            return False
        return evidence.is_person(other) or (
            evidence.is_person(name) and name.words[-1] == other.words[-1]
        )

    def _answers(self, identity: Identity, name: Name) -> bool:
        """By its usual name: nicknames do not chain, and Lady Ann is no Ann."""
        usual = max(identity.names, key=self.evidence.counts.__getitem__)
        if name.is_full or name.title:
            return True
        if usual.title in titles.NOBLE_TITLES:
            return any(own.is_full and own.words[-1:] == name.words for own in identity.names)
        is_own = any(name.words[0] in own.words for own in identity.names)
        return is_own or names.agree(name, usual)

    def _are_compatible(self, one: Identity, other: Identity) -> bool:
        if one.is_known_apart(other) or len(one.names) + len(other.names) > MOST_NAMES:
            return False
        if any(names.conflict(a, b) for a, b in product(one.names, other.names)):
            return False
        usual = product(self._usual_names(one), self._usual_names(other))
        return not any(self.evidence.conflict(a, b) for a, b in usual)

    def _usual_names(self, identity: Identity) -> list[Name]:
        """So that a rare "Eliza", or a slip, does not keep Lizzy from Elizabeth."""
        counts = self.evidence.counts
        least = _RARE * sum(counts[name] for name in set(identity.names))
        return [name for name in identity.names if not 0 < counts[name] < least]

    def may_join(self, one: Identity, other: Identity) -> bool:
        return self._are_compatible(one, other) and not self._are_seen_together(one, other)

    def _are_seen_together(self, one: Identity, other: Identity) -> bool:
        evidence, pairs = self.evidence, product(one.names, other.names)
        beside = sum(evidence.beside[a][b] for a, b in pairs if set(a.words).isdisjoint(b.words))
        rarer = min(sum(evidence.counts[name] for name in own.names) for own in (one, other))
        return beside > _BESIDE_BY_CHANCE * rarer

    def follow(self, links: Mapping[tuple[Identity, Identity], float]) -> None:
        """Join what is linked often enough, such as "Clara" and "Miss Talbot"."""
        for pair, weight in sorted(links.items(), key=lambda link: -link[1]):
            one, other = (own.root for own in pair)
            is_linked = one is not other and weight >= self._needed(*pair)
            if is_linked and self.may_join(one, other):
                one.absorb(other)

    def _needed(self, *pair: Identity) -> float:
        """The more mentions, the more links come by mistake."""
        one, other = pair
        chances = math.sqrt(one.mentions * other.mentions)
        if any(names.agree(a, b) for a, b in product(one.names, other.names)):
            chances = min(one.mentions, other.mentions)
        return _LEAST_LINK + _LINK_FOR_EACH_CHANCE * chances
