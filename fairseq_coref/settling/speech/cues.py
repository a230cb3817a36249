"""Who might speak or hear each quotation, and what the words around it say for each."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence

from fairseq_coref.settling.decoding import Decoding
from fairseq_coref.settling.identity import Identity
from fairseq_coref.settling.persons import is_person
from fairseq_coref.settling.reading import Reading
from fairseq_coref.settling.speech.network import Features
from fairseq_coref.settling.speech.tags import may_speak
from fairseq_coref.settling.speech.utterances import Utterance
from fairseq_coref.text.tree import SUBJECTS

Cues = dict[Identity, Features]

CANDIDATES = 8
_MENTIONS_BEFORE, _MENTIONS_AFTER = 25, 8
_SCENE = 20  # quotations, on each side
_FADING = 0.85  # for each quotation or mention between
_COMPANY = {"tag": "tagged", "vocative": "called", "told": "called", "spoken of": "talked of"}
_SIDES = "before", "after"
_PRESENCE = [f"{part} {side}" for part in ("tagged", "called", "narrated") for side in _SIDES]
_SUMS = {*_PRESENCE, *(f"{part} {side}" for part in ("talked of", "subject") for side in _SIDES)}


class Company:
    """The people of a text, and the bodies that it lets speak."""

    def __init__(
        self, reading: Reading, decoding: Decoding, utterances: Sequence[Utterance]
    ) -> None:
        self.reading, self.utterances = reading, utterances
        owners = self.owners = decoding.owners
        self._numbers: dict[Identity, list[int]] = defaultdict(list)
        for number, owner in enumerate(owners):
            self._numbers[owner].append(number)
        self._tags = Counter(owners[own.tag] for own in utterances if own.tag is not None)
        called = {owners[n] for own in utterances for n in own.playing("vocative")}
        self.members = {
            owner: self._standing(owner)
            for owner in self._numbers
            if self._is_member(owner, owner in called)
        }
        self._narrated = [
            n
            for n, owner in enumerate(owners)
            if owner in self.members and reading.quotation_of(n) is None
        ]
        self._callers: dict[str, Counter[Identity]] = defaultdict(Counter)
        self._lengths: dict[Identity, float] = defaultdict(float)
        for own in utterances:
            if (tag := own.tag) is not None:
                self._lengths[owners[tag]] += _length(own)
                for call in self._calls(own):
                    self._callers[call][owners[tag]] += 1
        self._parts = [
            {(owners[n], _COMPANY[role]) for n, role in own.roles.items() if role in _COMPANY}
            for own in utterances
        ]

    def _calls(self, utterance: Utterance) -> set[str]:
        cores = (self.reading.wordings[number].core for number in utterance.playing("vocative"))
        return {" ".join(self.reading.text.lower[first : last + 1]) for first, last in cores}

    def _add_habits(self, cues: Cues, utterance: Utterance) -> None:
        """One says "Watson", and another "Dr. Watson"."""
        tagged = None if utterance.tag is None else self.owners[utterance.tag]
        for call in self._calls(utterance):
            counts = self._callers[call]
            for owner, count in counts.most_common(CANDIDATES):
                share = (count - (owner is tagged)) / (counts.total() + (tagged is None))
                cues[owner]["calls so"] += 2 * share

    def _is_member(self, owner: Identity, is_called: bool) -> bool:
        reading, numbers = self.reading, self._numbers[owner]
        mentions = [reading.mentions[number] for number in numbers]
        if not owner.names and all(reading.quotation_of(n) is not None for n in numbers):
            return False  # a chain of "I" and "you" is nobody yet
        if owner.label or is_person(reading.text, mentions) or (is_called and owner.names):
            return True
        return owner in self._tags and may_speak(reading.text, mentions[0])

    def _standing(self, owner: Identity) -> Features:
        reading, numbers = self.reading, self._numbers[owner]
        wordings = [reading.wordings[number] for number in numbers]
        narrated = sum(reading.quotation_of(number) is None for number in numbers)
        genders = [own.gender for own in wordings if own.gender]
        plurals = sum(reading.text.tags[own.head] in ("NNS", "NNPS") for own in wordings)
        return {
            "always": 1,
            "named": bool(owner.names),
            "narrator": owner.is_narrator,
            "pronouns only": all(own.pronoun for own in wordings) and not owner.is_narrator,
            "plural": bool(plurals) and 4 * plurals > len(wordings),
            "narrated": min(4, math.log1p(narrated)) / 2,
            "tags": min(3, math.log1p(self._tags[owner])) / 2,
            "gender": owner.titled_gender or sum(genders) / (len(genders) + 0.5),
        }

    def cues(self, index: int) -> Cues:
        """Of the likeliest few."""
        utterance = self.utterances[index]
        cues: Cues = defaultdict(lambda: defaultdict(float))
        self._add_own(cues, utterance)
        presence = {owner: 9.0 * bool(own.keys() - {"spoken of"}) for owner, own in cues.items()}
        self._add_habits(cues, utterance)
        self._add_scene(cues, index)
        self._add_narration(cues, utterance)
        found = [owner for owner in cues if owner in self.members]
        found.sort(
            key=lambda o: -presence.get(o, 0) - sum(cues[o].get(name, 0) for name in _PRESENCE)
        )
        tag = None if utterance.tag is None else self.reading.wordings[utterance.tag]
        shared = {"pronoun tag" if tag.pronoun else "noun tag": 1.0} if tag else {}
        calls = (self.reading.wordings[number].gender for number in utterance.playing("vocative"))
        called = next(filter(None, calls), 0)
        length = _length(utterance)
        chosen: Cues = {}
        for owner in found[:CANDIDATES]:
            own = chosen[owner] = self.members[owner] | cues[owner] | shared
            own["length, of the narrator"] = length * owner.is_narrator
            own["length, as usual"] = length * self._lengths[owner] / (self._tags[owner] + 3)
            own["agrees with call"] = own["gender"] * called
            agreement = own.pop("gender") * (tag.gender if tag else 0)
            own["agrees with tag" if agreement > 0 else "differs from tag"] = abs(agreement)
            for name in own.keys() & _SUMS:
                own[name] = math.log1p(own[name])
        return chosen

    def _add_own(self, cues: Cues, utterance: Utterance) -> None:
        """A role goes to its mention's entity, and in part to the model's other choices."""
        seen = set()
        for number, role in utterance.roles.items():
            owner, wording = self.owners[number], self.reading.wordings[number]
            cues[owner][role] = 1
            if wording.name:
                cues[owner][f"{role}, by name"] = 1
                continue
            if role == "tag" and self._is_known_by_role(number):
                cues[owner]["tag, by role"] = 1
            if role not in seen and role != "spoken of":
                seen.add(role)
                for earlier, share in self.reading.antecedents[number]:
                    if share > 0.02:
                        cues[self.owners[earlier]][f"{role}, by the model"] += share

    def _is_known_by_role(self, number: int) -> bool:
        """As "the cabman" and "a woman" are. "The girl" and "my friend" mostly have names too."""
        text, wording = self.reading.text, self.reading.wordings[number]
        is_new = text.lower[wording.core[0]] in ("a", "an", "another")
        is_owned = text.children(wording.head, "nmod:poss")
        return text.is_noun(wording.head) and (is_new or not (wording.gender or is_owned))

    def _add_scene(self, cues: Cues, index: int) -> None:
        for step, side in (-1, "before"), (1, "after"):
            weight = 1.0
            for other in range(index + step, index + step * _SCENE, step):
                if not 0 <= other < len(self._parts):
                    break
                for owner, part in self._parts[other]:
                    cues[owner][f"{part} {side}"] += weight
                weight *= _FADING

    def _add_narration(self, cues: Cues, utterance: Utterance) -> None:
        reading, text = self.reading, self.reading.text
        start, end, *_ = utterance.speech.quotation
        middle = bisect_left(self._narrated, reading.between(0, start).stop)
        for side, edge, numbers in (
            ("before", start, self._narrated[max(0, middle - _MENTIONS_BEFORE) : middle][::-1]),
            ("after", end, self._narrated[middle : middle + _MENTIONS_AFTER]),
        ):
            weight, met = 1.0, set[Identity]()
            for number in numbers:
                owner, head = self.owners[number], reading.wordings[number].head
                own = cues[owner]
                own[f"narrated {side}"] += weight
                if text.relations[head] in SUBJECTS:
                    own[f"subject {side}"] += weight
                if owner not in met:
                    met.add(owner)
                    own[f"rank {side}"] = 1 / len(met)
                    own[f"nearness {side}"] = 4 / math.log(50 + abs(head - edge) ** 2)
                    if text.paragraph_of[head] == text.paragraph_of[edge] > 0:
                        own[f"in the paragraph, {side}"] = 1
                weight *= _FADING


def _length(utterance: Utterance) -> float:
    """About 0 for a quotation of ordinary length."""
    start, end, *_ = utterance.speech.quotation
    return math.log((end + 1 - start) / 15)
