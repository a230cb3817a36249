"""Join each profile to the likeliest before it, looking at a bounded number of them."""

import math
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from fairseq_coref.settling.across.evidence import Evidence, Weights, group_of
from fairseq_coref.settling.across.forms import Form, form_of, likeness
from fairseq_coref.settling.across.lexicon import Lexicon
from fairseq_coref.settling.across.profiles import Profile
from fairseq_coref.settling.across.sightings import Sighting
from fairseq_coref.settling.names import variants

_CROWD = 6  # under one key. The others are found only by the company that they keep.
_COMPANIONS = 4
_MARGIN = 0.3  # of log odds, since a wrong join does more harm than a missed one


class Index:
    """Profiles by their names and, apart so as not to crowd those out, by shorter forms."""

    def __init__(self) -> None:
        self._by_name: dict[str, list[Profile]] = {}
        self._by_part: dict[str, list[Profile]] = {}
        self._by_company: dict[int, Profile] = {}

    def add(self, profile: Profile, joined: Profile) -> None:
        """Under the names of `joined`, which is the profile itself or has just joined it."""
        for form in joined.forms:
            for table, keys in (self._by_name, _names(form)), (self._by_part, _parts(form)):
                for key in keys:
                    first = table.setdefault(key, [])
                    if profile in first:
                        continue
                    if len(first) < _CROWD:
                        first.append(profile)
                    elif key in (form.key, form.words[-1]):
                        self._by_company |= dict.fromkeys(_with_company(key, joined), profile)

    def candidates(self, profile: Profile) -> list[Profile]:
        found: list[Profile | None] = []
        keys = (key for form in profile.forms for key in (*_names(form), *_abbreviations(form)))
        for key in dict.fromkeys(keys):
            for table in self._by_name, self._by_part:
                found += (first := table.get(key, []))
                if len(first) == _CROWD:
                    found += map(self._by_company.get, _with_company(key, profile))
        return list(filter(None, dict.fromkeys(found)))


def _names(form: Form) -> tuple[str, ...]:
    return form.key, form.meaning, "".join(form.words)


def _parts(form: Form) -> set[str]:
    words = form.words
    short = f"{words[0][0]} {words[-1]}" if form.person else form.initials
    parts = {words[0], words[-1], " ".join(words[:2]), " ".join(words[-2:]), short}
    return parts - {""} if len(words) > 1 else set()


def _abbreviations(form: Form) -> list[str]:
    """Those of a nickname too, so that a Bob finds a Robert."""
    if not (form.person and form.person.is_full):
        return [form.initials] if form.initials else []
    given = {form.words[0], *variants(form.words[0])}
    return sorted({f"{name[0]} {form.words[-1]}" for name in given})


def _with_company(key: str, profile: Profile) -> Iterator[int]:
    """Hashes, which take a third of the memory of the pairs."""
    others = (name for name in profile.company if name != profile.forms[0].meaning)
    return (hash((key, name)) for name in islice(others, _COMPANIONS))


def fullest_first(sightings: Iterable[Sighting], lexicon: Lexicon) -> list[Sighting]:
    """An order that owes nothing to that of the rows. "Voss" comes when each Voss is known."""

    def rank(own: Sighting) -> tuple[int, int, int, str]:
        forms = [form_of(name, own.type, lexicon) for name in own.names]
        return -min(4, forms[0].fullness), -len(forms), -own.mentions, own.id

    return sorted(sightings, key=rank)


class Joiner:
    def __init__(
        self, evidence: Evidence, weights: Weights, may_join: Callable[[Profile, Profile], bool]
    ) -> None:
        self._evidence, self._weights, self._may_join = evidence, weights, may_join

    def odds(self, new: Profile, candidates: list[Profile]) -> dict[Profile, float]:
        """Their logarithms."""
        weights = self._weights[group_of(new)]
        allowed = [own for own in candidates if self._may_join(new, own)]
        return {
            own: sum(weights.get(name, 0) * value for name, value in features.items())
            for own, features in self._evidence.weigh(new, allowed)
        }

    def likeliest(self, new: Profile, index: Index) -> Profile | None:
        odds = self.odds(new, index.candidates(new))
        best = max(odds, key=odds.__getitem__, default=None)
        if best is None or odds[best] <= _MARGIN:
            return None
        # "Ms. Voss" stays alone, if she is as likely to be Mia Voss as Mara Voss.
        rivals = (odds[own] for own in odds if not likeness(own.forms[0], best.forms[0]))
        return best if math.exp(odds[best]) > 1 + 2 * sum(map(math.exp, rivals)) else None

    def joined(self, profiles: Iterable[Profile]) -> list[Profile]:
        index, kept = Index(), []
        for profile in profiles:
            if best := self.likeliest(profile, index):
                best.absorb(profile)
            else:
                kept.append(profile)
            index.add(best or profile, profile)
        return kept
