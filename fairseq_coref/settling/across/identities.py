"""Settle who is who among all the sightings of a collection."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from fairseq_coref.settling.across.evidence import Evidence, load_weights
from fairseq_coref.settling.across.forms import spelling_of
from fairseq_coref.settling.across.joining import Index, Joiner, fullest_first
from fairseq_coref.settling.across.known import Known, context_of
from fairseq_coref.settling.across.lexicon import load_lexicon
from fairseq_coref.settling.across.profiles import Profile
from fairseq_coref.settling.across.sightings import Sighting, id_of
from fairseq_coref.settling.across.table import Identity

_MAX_ALIASES = 50


class Identities(NamedTuple):
    ids: dict[str, str]  # by each sighting's own
    table: list[Identity]


def identify(sightings: Sequence[Sighting], table: Sequence[Identity] = ()) -> Identities:
    lexicon = load_lexicon()
    known = Known(table, {own.type for own in sightings if own.type}, lexicon)
    joiner = Joiner(Evidence(sightings, lexicon), load_weights(), known.may_join)
    profiles = (Profile.of(own, lexicon) for own in fullest_first(sightings, lexicon))
    index = Index()
    for own in known.profiles.values():
        index.add(own, own)
    # The table's own names and context come last, so that the same rows join as they did before.
    joined = joiner.joined(own for own in profiles if not _is_bound(own, known, joiner))
    new = []
    for own in joined:
        if row := known.profiles[own.known] if own.known else joiner.likeliest(own, index):
            row.absorb(own)
        else:
            new.append(own)
    everyone = [*known.profiles.values(), *new]
    identities = [_identity(own, known.rows) for own in everyone]
    return Identities(
        {
            s.id: row.id
            for own, row in zip(everyone, identities, strict=True)
            for s in own.sightings
        },
        sorted(identities, key=lambda own: (-own.documents, -own.mentions, own.name, own.id)),
    )


def _is_bound(profile: Profile, known: Known, joiner: Joiner) -> bool:
    """If so it joins its row now. The sighting that a row has its id from is only marked."""
    rows, own_id = known.bound_to(profile), profile.sightings[0].id
    if own_id in known.rows and not known.bars(own_id, profile):
        rows = [row for row in rows if row.known == own_id] or rows
        profile.known = None if rows else own_id
    if rows:
        odds = joiner.odds(profile, rows) if len(rows) > 1 else {}
        max(odds, key=odds.__getitem__, default=rows[0]).absorb(profile)
    return bool(rows)


def _identity(profile: Profile, rows: Mapping[str, Identity]) -> Identity:
    row = rows.get(profile.known or "")
    sightings = profile.sightings[bool(row) :]
    counts = Counter(name for own in sightings for name in own.names)
    if row is None:
        name, own_id = _usual_name(profile), sightings[0].id
        while own_id in rows:  # a correction has parted it from the row that has its id
            own_id = id_of(own_id)
        row = Identity(own_id, name, (name,), profile.type, found_as=(name,))
    seen = set(map(spelling_of, [row.name, *row.aliases, *row.found_as]))
    new = {spelling_of(name): name for name, _ in reversed(counts.most_common(_MAX_ALIASES))}
    added = [name for spelling, name in reversed(new.items()) if spelling not in seen]
    return replace(
        row,
        aliases=(*row.aliases, *added),
        found_as=(*row.found_as, *added),
        type=row.type or profile.type,
        documents=len({own.document for own in sightings}),
        mentions=sum(own.mentions for own in sightings),
        context=context_of(profile) if sightings else row.context,
    )


def _usual_name(profile: Profile) -> str:
    """The commonest of its names of several words, else the commonest."""
    counts = Counter(own.names[0] for own in profile.sightings)
    full = {form.text for form in profile.forms if form.fullness >= 4}
    return max(counts, key=lambda name: (name in full, counts[name]))
