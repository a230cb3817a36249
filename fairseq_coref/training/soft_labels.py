"""A pointer network's probabilities, in the form that a student learns."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from fairseq_coref.core.document import Document, SoftLabel

Span = tuple[int, int]

_UNLIKELY = 0.01
_STEPS = 1000  # in a probability of 1


def with_soft_labels(linked: Document, probabilities: Mapping[Span, float]) -> Document:
    """`linked` has its antecedents. A mention that `probabilities` lacks is certain."""
    labels = {
        span: SoftLabel(*span, round(probability * _STEPS) / _STEPS)
        for span, probability in probabilities.items()
        if probability >= _UNLIKELY
    }
    for span, antecedents in _by_entity(linked):
        labels[span] = labels.get(span, SoftLabel(*span, 1.0))._replace(antecedents=antecedents)
    return replace(linked, soft_labels=tuple(sorted(labels.values())))


def _by_entity(linked: Document) -> Iterator[tuple[Span, tuple[tuple[int, int, float], ...]]]:
    """Summed over each entity's mentions, so that a student may choose its own way to an entity."""
    entity_of = {m[:2]: number for number, entity in enumerate(linked.entities) for m in entity}
    spans, nearest = [mention[:2] for mention in linked.mentions], dict[int, Span]()
    for span, antecedents in zip(spans, linked.antecedents, strict=True):
        shares = defaultdict[int, float](float)
        for earlier, share in antecedents:
            shares[entity_of[spans[earlier]]] += share
        yield (
            span,
            tuple(
                (*nearest[entity], math.floor(min(1, share) * _STEPS) / _STEPS)
                for entity, share in shares.items()
                if share >= _UNLIKELY
            ),
        )
        nearest[entity_of[span]] = span
