"""How likely a mention and its name are one: summed over all paths of links, then calibrated."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from fairseq_coref.core.document import Antecedents, Document, Entity, Mention, Naming, kind_of
from fairseq_coref.core.support import support_of
from fairseq_coref.settling import names
from fairseq_coref.settling.naming import Namer
from fairseq_coref.settling.wordings import Wording
from fairseq_coref.text.english import people

Features = dict[str, float]
Calibration = Mapping[str, float]  # a weight for each feature
Shares = dict[int, float]

# Takes a model at its word, but for "it" and "the dogs".
UNCALIBRATED: Calibration = {"link": 1.0, "paths": 1.0, "other number": -4.0}
_NEGLIGIBLE = 0.005
_MANY_RIVALS = 50  # earlier mentions; a short text leaves fewer ways to be wrong
_CLASSES = {
    word: label
    for label in ("HE", "SHE", "IT", "THEY", "ME", "YOU")
    for word in getattr(people, label)
}


class Candidate(NamedTuple):
    mention: Mention
    source: Mention | None  # as in `Naming`
    name: Wording | None  # None for a label that the text lacks
    features: Features


def calibrated(document: Document, calibration: Calibration) -> Document:
    """With its namings, and with each link's confidence as the chance that it is right."""
    namer = Namer(document)
    namings = namings_of(namer, calibration)

    def link(mention: Mention) -> Mention:
        if mention.confidence in (None, 1):  # what a cast or a speaker's label settles
            return mention
        return mention._replace(confidence=_probability(link_features(namer, mention), calibration))

    entities = ([first, *map(link, rest)] for first, *rest in document.entities)
    return replace(document.with_entities(entities), namings=namings)


def namings_of(namer: Namer, calibration: Calibration = UNCALIBRATED) -> tuple[Naming, ...]:
    return tuple(
        Naming(own.mention, own.source, _probability(own.features, calibration))
        for own in candidates(namer)
    )


def link_features(namer: Namer, mention: Mention) -> Features:
    wording = namer.text.of(mention)
    kind = "pronoun" if wording.pronoun else "name" if wording.name else "description"
    return {"link": _logit(mention.confidence or 0), "any link": 1, f"link of a {kind}": 1}


def _probability(features: Features, calibration: Calibration) -> float:
    score = sum(calibration.get(feature, 0) * value for feature, value in features.items())
    return (1 + math.tanh(score / 2)) / 2


def _logit(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def candidates(namer: Namer) -> Iterator[Candidate]:
    """For each mention its entity's name and, for a pronoun, the phrase that it points to."""
    paths = _Paths(namer)
    for number, entity in enumerate(namer.document.entities):
        if paths.anchors[number]:
            yield from _Chain(paths, number, entity).candidates()


class _Paths:
    """Where each mention's links lead in the end. Mentions go by their number in reading order."""

    def __init__(self, namer: Namer) -> None:
        self.namer, self.text, document = namer, namer.text, namer.document
        self.mentions = document.mentions
        self.number_of = {mention.span: n for n, mention in enumerate(self.mentions)}
        self.members = [[self.number_of[m.span] for m in entity] for entity in document.entities]
        self.owners = {own: n for n, members in enumerate(self.members) for own in members}
        self.names = [namer.best_name(own) if own[1:] else None for own in document.entities]
        self.anchors = list(map(self._anchors, document.entities, self.names))
        self._named: set[int] = set()
        self.to_names: list[Shares] = []  # by entity
        self.to_phrases: list[Shares] = []  # by the first mention on the way that is no pronoun
        for number, antecedents in enumerate(document.antecedents or self._chains()):
            self._follow(number, antecedents)

    def _chains(self) -> list[Antecedents]:
        """For a model that gives only its choices, or for a corpus."""
        links: list[Antecedents] = [()] * len(self.mentions)
        for earlier, later in (pair for members in self.members for pair in pairwise(members)):
            confidence = self.mentions[later].confidence
            links[later] = ((earlier, 1.0 if confidence is None else confidence),)
        return links

    def _anchors(self, entity: Entity, name: Wording | None) -> set[int]:
        """The mentions that say the name themselves, so that earlier doubts end there."""
        text, found = self.text, []
        if self.namer.given_name(entity):
            found = [own for own in entity if own.confidence in (None, 1) or text.of(own).name]
        elif name and name.name:
            said = self.namer.proper_names(entity)
            found = [own for own, its in said if its.name and names.agree(its.name, name.name)]
        elif name:
            noun = text.lower[name.head]
            found = [own for own in entity if text.lower[text.of(own).head] == noun]
        return {self.number_of[mention.span] for mention in found}

    def _follow(self, number: int, antecedents: Antecedents) -> None:
        mention, owner = self.mentions[number], self.owners[number]
        members, anchors = self.members[owner], self.anchors[owner]
        to_names = _mixed(antecedents, self.to_names)
        # What settling adds to the model's own support speaks for the entity itself.
        support = support_of(antecedents, self.owners.__getitem__).get(owner, 0)
        added = max(0.0, (mention.confidence or 0) - support)
        to_names[owner] = 1.0 if number == members[0] else min(1.0, to_names.get(owner, 0) + added)
        if number in anchors:
            if owner not in self._named:  # those before it hang on this one link
                for earlier in members[: members.index(number)]:
                    self.to_names[earlier][owner] *= to_names[owner]
                self._named.add(owner)
            to_names = {owner: 1.0}
        self.to_names.append(to_names)
        is_pronoun = self.text.of(mention).pronoun
        self.to_phrases.append(_mixed(antecedents, self.to_phrases) if is_pronoun else {number: 1})


def _mixed(antecedents: Antecedents, ends: list[Shares]) -> Shares:
    mixed: Shares = defaultdict(float)
    for earlier, share in antecedents:
        for end, own in ends[earlier].items():
            mixed[end] += share * own
    return {end: share for end, share in mixed.items() if share > _NEGLIGIBLE}


class _Chain:
    def __init__(self, paths: _Paths, number: int, entity: Entity) -> None:
        self._paths, self._number, self._text = paths, number, paths.text
        self._kind, self._name = kind_of(entity), paths.names[number]
        self._is_proper = bool(paths.namer.given_name(entity) or (self._name and self._name.name))
        self._pronouns = Counter(_CLASSES.get(self._text.of(own).pronoun) for own in entity)
        del self._pronouns[None]

    def candidates(self) -> Iterator[Candidate]:
        paths, anchors = self._paths, self._paths.anchors[self._number]
        last_anchor = paths.mentions[min(anchors)]
        for number in paths.members[self._number]:
            mention = paths.mentions[number]
            last_anchor = mention if number in anchors else last_anchor
            if not (self._text.of(mention).pronoun or self._is_proper):
                continue
            share = paths.to_names[number][self._number]
            phrases = {
                n: own
                for n, own in paths.to_phrases[number].items()
                if paths.owners[n] == self._number
            }
            near = sum(own for n, own in phrases.items() if n in anchors)
            features = self._features(mention, self._name, last_anchor, share, phrases)
            yield Candidate(mention, None, self._name, features | {"straight to it": near})
            if self._text.of(mention).pronoun:
                yield from self._nearer(
                    mention, {n: phrases[n] for n in phrases.keys() - anchors}, phrases
                )

    def _nearer(self, mention: Mention, others: Shares, phrases: Shares) -> Iterator[Candidate]:
        """The doubt may lie between "the firm" and Acme, and not between "it" and "the firm"."""
        if others:
            text, mentions = self._text, self._paths.mentions
            nouns = {n: text.lower[text.of(mentions[n]).head] for n in others}
            best = max(sorted(others), key=others.__getitem__)
            share = sum(own for n, own in others.items() if nouns[n] == nouns[best])
            source = mentions[best]
            features = self._features(mention, text.of(source), source, share, phrases)
            yield Candidate(mention, source, text.of(source), features | {"straight to it": share})

    def _features(
        self, mention: Mention, name: Wording | None, said: Mention, share: float, phrases: Shares
    ) -> Features:
        text, sentence_of = self._text, self._text.document.sentence_of
        pronoun = _CLASSES.get(text.of(mention).pronoun, "")
        group = {"HE": "he or she", "SHE": "he or she", "ME": "I or you", "YOU": "I or you"}.get(
            pronoun, pronoun.lower() or "other"
        )
        features = {
            "any name": 1.0,
            group: 1.0,
            "paths": _logit(share),
            "own link": _logit(mention.confidence or share),
            "to a phrase": sum(phrases.values()),
            "distance": math.log1p(abs(sentence_of(mention.start) - sentence_of(said.start))),
            "rivals": math.log(min(self._paths.number_of[mention.span] + 1, _MANY_RIVALS)),
            "name comes later": float(said.start > mention.start),
        }
        if pronoun:
            features["like pronouns"] = self._pronouns[pronoun] / self._pronouns.total()
        if self._kind and group in ("he or she", "it"):
            features["other type"] = float((self._kind == "person") == (group == "it"))
        if name and text.is_parsed:
            is_plural = text.is_plural(name, self._kind)
            is_many = pronoun == "THEY" and self._kind not in (None, "organization", "person")
            features |= {
                "proper name": float(bool(name.name)),
                "no noun": float(not text.is_noun(name.head)),
                "other number": float(
                    is_plural if group in ("he or she", "it") else is_many and not is_plural
                ),
                "they for one": float(pronoun == "THEY" and not is_plural),
            }
        return features
