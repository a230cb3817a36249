"""All that is known of one identity so far."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import numpy as np

from fairseq_coref.settling.across.forms import Form, form_of
from fairseq_coref.settling.across.lexicon import Lexicon
from fairseq_coref.settling.across.sightings import Sighting, unpacked

# Past these a profile stops growing, so that a comparison takes a bounded time.
_MAX_FORMS, _MAX_WORDS = 8, 300


@dataclass(slots=True, eq=False)
class Profile:
    sightings: list[Sighting]  # the first gives it its id
    forms: tuple[Form, ...]  # the first is its fullest name
    types: dict[str, int]
    gender: int
    described: Collection[str]
    company: Collection[str]
    vectors: np.ndarray  # as in a sighting, summed
    known: str | None = None  # its id in the table of known entities

    @classmethod
    def of(cls, sighting: Sighting, lexicon: Lexicon) -> "Profile":
        return cls(
            [sighting],
            tuple(form_of(name, sighting.type, lexicon) for name in sighting.names),
            {sighting.type: 1} if sighting.type else {},
            sighting.gender,
            sighting.described,
            sighting.company,
            unpacked(sighting.vectors),
        )

    @property
    def type(self) -> str | None:
        return max(self.types, key=self.types.__getitem__, default=None)

    @property
    def directions(self) -> np.ndarray:
        """Their mean, so that likeness to a profile is the mean likeness to its sightings."""
        return self.vectors if len(self.sightings) == 1 else self.vectors / len(self.sightings)

    def absorb(self, other: "Profile") -> None:
        self.sightings += other.sightings
        if other.type == "person" and not (self.types or self.forms[0].person):
            self.forms = (*other.forms, *self.forms)
        seen = {form.spelling for form in self.forms}
        new = (form for form in other.forms if form.spelling not in seen)
        self.forms = (*self.forms, *new)[:_MAX_FORMS]
        for kind, count in other.types.items():
            self.types[kind] = self.types.get(kind, 0) + count
        self.gender += other.gender
        self.described = _grown(self.described, other.described)
        self.company = _grown(self.company, other.company)
        self.vectors = self.vectors + other.vectors
        self.known = self.known or other.known


def _grown(words: Collection[str], more: Collection[str]) -> Collection[str]:
    """A dict, which unlike a set has the same order in every run."""
    if not more:
        return words
    grown = words if isinstance(words, dict) else dict.fromkeys(words)
    grown.update(dict.fromkeys(islice(more, max(0, _MAX_WORDS - len(grown)))))
    return grown
