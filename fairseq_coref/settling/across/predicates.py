"""What a named entity is said to be. The default scheme leaves that an entity apart."""

from collections.abc import Iterator, Sequence

from fairseq_coref.settling.across.sightings import Row
from fairseq_coref.text.english import closed

_COPULAS = frozenset(
    "is was are were 's \u2019s been become became becomes remains remained".split()
)
_BETWEEN = frozenset("also now still has have had both".split())


def predicated(row: Row, cased: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The clusters of "a surgeon" and of "Ana Ruiz", in "Ana Ruiz is a surgeon"."""
    words = [word.lower() for word in cased]
    spans = ((start, end, n) for n, own in enumerate(row["clusters"]) for start, end in own)
    ending = {end: (start, n) for start, end, n in sorted(spans, reverse=True)}  # the outermost
    for number, ((start, _), *_) in enumerate(row["clusters"]):
        if row["aliases"][number] or words[start] not in ("a", "an", "the", "one", "such"):
            continue
        end = start - 1
        while end >= max(0, start - 3) and words[end] in _COPULAS | _BETWEEN:
            end -= 1
        verbs = words[end + 1 : start]
        if end in ending and _COPULAS.intersection(verbs):
            first, subject = ending[end]
            is_object = first > 0 and words[first - 1] in closed.PREPOSITIONS
            is_alike = row["types"][subject] == row["types"][number]
            if row["aliases"][subject] and is_alike and not is_object:
                yield number, subject
