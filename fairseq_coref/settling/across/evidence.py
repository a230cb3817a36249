"""The odds that two profiles are of one identity: features, and their learned weights."""

import json
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from fairseq_coref.settling.across.forms import LIKENESSES, Form, likeness
from fairseq_coref.settling.across.lexicon import Lexicon
from fairseq_coref.settling.across.profiles import Profile
from fairseq_coref.settling.across.sightings import Sighting, unit
from fairseq_coref.settling.names import conflict

BUNDLED = Path(__file__).with_name("weights.json")

Features = dict[str, float]
Weights = Mapping[str, Mapping[str, float]]  # for "person" and for "other"


@cache
def load_weights() -> Weights:
    return json.loads(BUNDLED.read_text(encoding="utf-8"))


def group_of(profile: Profile) -> str:
    return "person" if profile.forms[0].person else "other"


class Evidence:
    def __init__(self, sightings: Iterable[Sighting], lexicon: Lexicon) -> None:
        companies = {own.document: own.company for own in sightings}
        self._spread = Counter(name for company in companies.values() for name in company)
        self._lexicon = lexicon

    def weigh(
        self, new: Profile, candidates: Sequence[Profile]
    ) -> Iterator[tuple[Profile, Features]]:
        """Each candidate that the names allow, with what speaks for and against it."""
        alike = [
            (own, *names)
            for own in candidates
            if not _exclude(new, own) and (names := _closest_names(new, own))
        ]
        for own, how, form in alike:
            rivals = sum(rank <= how for _, rank, _ in alike)
            features = _of_names(new, own, LIKENESSES[how], form, rivals)
            if form.sense.namesakes and not form.person:
                places = _places(tuple(form.sense.namesakes), self._lexicon)
                features["same namesake"] = _leaning(new, places) @ _leaning(own, places)
            yield own, features | self._of_context(new, own, features["fame"])

    def _of_context(self, new: Profile, old: Profile, fame: float) -> Features:
        """A name that the whole collection or all the world mentions is poor company."""
        if new.sightings[0].document == old.sightings[0].document:
            return {"same document": 1}
        own = {form.meaning for form in (*new.forms, *old.forms)}
        shared = (name for name in _shared(new.company, old.company) if name not in own)
        spreads = (self._spread[name] + self._lexicon.uses[name] for name in shared)
        company = math.fsum(1 / math.log2(max(2, spread)) for spread in spreads)
        near, topic, names = (new.directions * old.directions).sum(1).tolist()
        context = {
            "company": math.sqrt(min(company, 3)),
            "described": math.sqrt(len(_shared(new.described, old.described))),
            "words near": near,
            "topic": topic,
            "other names": names,
        }
        return context | {"context, of the famous": fame * (near + topic + names) / 3}


@cache
def _places(namesakes: tuple[str, ...], lexicon: Lexicon) -> np.ndarray:
    return unit(
        np.stack([lexicon.meaning(lexicon.clues.get(own, "").split()) for own in namesakes])
    )


def _leaning(profile: Profile, places: np.ndarray) -> np.ndarray:
    """How far its context is nearer to each place than to the others, from -1 to 1."""
    _, topic, names = profile.directions
    nearness = places @ (names + 0.4 * topic)
    return np.tanh(6 * (nearness - nearness.mean()))


def _shared(one: Collection[str], other: Collection[str]) -> list[str]:
    few, many = (one, other) if len(one) <= len(other) else (other, one)
    return [word for word in few if word in many]


def _exclude(new: Profile, old: Profile) -> bool:
    """A pronoun may be linked wrongly, so gender does not part two who have one full name."""
    one, other = new.forms[0], old.forms[0]
    if not (one.person and other.person):
        return False
    genders = (new.gender or one.gender) * (old.gender or other.gender)
    is_same_full = one.words == other.words and len(one.words) > 1 < len(one.words[0])
    return conflict(one.person, other.person) or (genders < 0 and not is_same_full)


def _closest_names(new: Profile, old: Profile) -> tuple[int, Form] | None:
    """How alike the most alike two are, and the shorter of them."""
    best: tuple[int, Form] | None = None
    for one in new.forms:
        for other in old.forms:
            if (how := likeness(one, other)) and (not best or LIKENESSES.index(how) < best[0]):
                best = LIKENESSES.index(how), other if other.fullness < one.fullness else one
                if how == "equal":
                    return best
    return best


def _of_names(new: Profile, old: Profile, how: str, form: Form, rivals: int) -> Features:
    main = likeness(new.forms[0], old.forms[0])
    is_body = new.type == old.type == "organization"
    is_short = form.fullness < 4
    if form.person and how == "equal" and len(form.words) == 1:
        how = "equal, one word"
    if how == "initials" and len(form.key) == 2:
        how = "two initials"
    fame = min(1, math.log1p(form.sense.uses) / 3)
    is_part, alike = how in ("surname", "given", "start", "end"), old.types.get(new.type or "", 0)
    other_type = 1 - alike / sum(old.types.values()) if new.type and old.type else 0
    return {
        how: 1,
        "main names differ": main is None,
        "main names differ in length": main in ("start", "end"),
        "short": is_short,
        "titled": bool(form.person and form.person.title) and is_short,
        "ordinary words": form.is_ordinary,
        "common name": form.commonness,
        "very common name": form.commonness**2,
        "common short name": form.commonness * is_short,
        "fame": fame,
        "famous part": fame * is_part,
        "ordinary part": form.is_ordinary and is_part,
        "part of a body's name": is_part and is_body,
        "start of a body's name, and no word": (
            main == "start" and is_body and not (fame or form.is_ordinary)
        ),
        "several senses": (1 - form.sense.share) * (fame > 0),
        "has namesakes": bool(form.sense.namesakes) and not form.person,
        "other type": other_type,
        "other type, several senses": other_type * (0 < form.sense.share < 1),
        "person and thing": other_type * ("person" in (new.type, old.type)),
        "rivals": math.log(rivals),
    }
