"""The entities of an earlier table, or of the user's own list, and what their rows demand."""

from base64 import b64decode, b64encode
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from fairseq_coref.settling.across.forms import spelling_of
from fairseq_coref.settling.across.lexicon import Lexicon
from fairseq_coref.settling.across.profiles import Profile
from fairseq_coref.settling.across.sightings import Sighting, own_ids, packed
from fairseq_coref.settling.across.table import Identity

_KEPT = 12  # of its company, and of the words that describe it


class Known:
    """A name that the user put in a row is binding, and one that they took out is barred.

    Whoever takes a name out has read the others, which are then binding too.
    """

    def __init__(self, identities: Sequence[Identity], types: set[str], lexicon: Lexicon) -> None:
        new_ids = own_ids("", [own.name for own in identities])
        given = (
            replace(own, id=own.id or new) for own, new in zip(identities, new_ids, strict=True)
        )
        self.rows = {own.id: own for own in sorted(given, key=lambda own: own.id)}
        self.profiles = {own.id: _profile(own, types, lexicon) for own in self.rows.values()}
        self._listing: dict[str, list[str]] = defaultdict(list)
        self._binding, self._barred = set[str](), dict[str, set[str]]()
        for row in self.rows.values():
            listed = dict.fromkeys(map(spelling_of, (row.name, *row.aliases)))
            found = list(map(spelling_of, row.found_as))
            for name in listed:
                self._listing[name].append(row.id)
            self._binding |= listed.keys() - found
            # The name that it was found by stays its own, so that a row can be renamed.
            if barred := set(found[1:]) - listed.keys() - {found[0] if found else ""}:
                self._barred[row.id] = barred
                self._binding |= listed.keys()

    def bound_to(self, new: Profile) -> list[Profile]:
        """The rows that list its name, if the user wrote that name in any of them."""
        name = new.forms[0].spelling
        ids = self._listing[name] if name in self._binding else []
        clash = {"person", "place"}
        return [self.profiles[own] for own in ids if {self.rows[own].type, new.type} != clash]

    def may_join(self, one: Profile, other: Profile) -> bool:
        if one.known and other.known:
            return one.known == other.known
        known, unknown = (one, other) if one.known else (other, one)
        return not self.bars(known.known, unknown)

    def bars(self, row: str | None, profile: Profile) -> bool:
        barred = self._barred.get(row or "", ())
        return bool(barred) and any(spelling_of(s.names[0]) in barred for s in profile.sightings)


def context_of(profile: Profile) -> str:
    """One cell, from which a later run can tell it from a namesake without the old documents."""
    own = {form.meaning for form in profile.forms}
    company = islice((name for name in profile.company if name not in own), _KEPT)
    described = islice(profile.described, _KEPT)
    gender = {1: "he", 0: "", -1: "she"}[int(np.sign(profile.gender))]
    vectors = b64encode(packed(profile.directions)).decode()
    return " | ".join([", ".join(company), ", ".join(described), gender, vectors])


def _profile(row: Identity, types: set[str], lexicon: Lexicon) -> Profile:
    """A cell of context that is missing or damaged says nothing."""
    vectors = blank = bytes(3 * lexicon.vectors.shape[1])
    try:
        company, described, gender, encoded = map(str.strip, row.context.rsplit("|", 3))
        vectors = b64decode(encoded)
    except ValueError:
        company = described = gender = ""
    kind = (row.type or "").lower()
    sighting = Sighting(
        row.id,
        "",
        tuple(dict.fromkeys([row.name, *row.aliases])),
        kind if kind in types else None,  # it may be in the user's own words
        0,
        {"he": 1, "she": -1}.get(gender, 0),
        tuple(filter(None, described.split(", "))),
        tuple(filter(None, company.split(", "))),
        vectors if len(vectors) == len(blank) else blank,
    )
    profile = Profile.of(sighting, lexicon)
    profile.known = row.id
    return profile
