"""What annotated passages teach: which spans are mentions, and which entity each continues."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from fairseq_coref.core.document import Document
from fairseq_coref.data.sampling import Chunk

Span = tuple[int, int]

_NONE = -1  # in the place of an entity
_SPAN_BASE = 2**31


class Target(NamedTuple):
    entity: int
    # The entities that it continues, each with its probability. With none, its link is not taught.
    links: tuple[tuple[int, float], ...]
    kind: str | None = None
    head: int | None = None  # counted from the span's first word


NO_MENTION = Target(_NONE, ((_NONE, 1.0),))


def targets_of(documents: Sequence[Document]) -> tuple[dict[Span, float], dict[Span, Target]]:
    """Each span's probability of being a mention, and the spans to link. Words are end to end."""
    probabilities, targets, offset = dict[Span, float](), dict[Span, Target](), 0
    for document in documents:
        own = _targets(document, first_number=offset * _SPAN_BASE)
        soft = {label[:2]: label.probability for label in document.soft_labels}
        probabilities |= {
            (a + offset, b + offset): p for (a, b), p in (dict.fromkeys(own, 1.0) | soft).items()
        }
        targets |= {(a + offset, b + offset): target for (a, b), target in own.items()}
        offset += len(document.words)
    return probabilities, targets


def _targets(document: Document, first_number: int) -> dict[Span, Target]:
    targets = dict[Span, Target]()
    for number, entity in enumerate(document.entities, first_number):
        for m in entity:
            head = None if m.head is None else m.head - m.start
            targets[m.start, m.end] = Target(number, ((number, 1.0),), m.kind, head)

    def target_at(span: Span) -> Target:
        """A teacher's singleton may be left out of the entities."""
        number = first_number + len(document.entities) + len(targets)
        return targets.setdefault(span, Target(number, NO_MENTION.links))

    for start, end, probability, antecedents in document.soft_labels:
        if antecedents or probability > 0.5 or (start, end) in targets:
            links = [(target_at((a, b)).entity, share) for a, b, share in antecedents]
            if (new := 1 - sum(share for _, share in links)) > 0:
                links.append((_NONE, new))
            targets[start, end] = target_at((start, end))._replace(links=tuple(links))
    # Calling it new would teach that a text's first pronoun has no antecedent.
    for span in document.cut_off if isinstance(document, Chunk) else ():
        targets[span] = target_at(span)._replace(links=())
    return targets


def looked_up(spans: Tensor, values: Mapping[Span, float]) -> Tensor:
    """The value of each of [spans, 2], or else zero."""
    known = sorted((start * _SPAN_BASE + end, own) for (start, end), own in values.items())
    listed, held = zip(*known, (_SPAN_BASE**2, 0.0), strict=True)
    keys, wanted = spans.new_tensor(listed), spans[:, 0] * _SPAN_BASE + spans[:, 1]
    places = torch.searchsorted(keys, wanted)
    return torch.tensor(held, device=spans.device)[places] * (keys[places] == wanted)


def link_rows(targets: Sequence[Target], device: torch.device) -> tuple[Tensor, Tensor, Tensor]:
    """For each link to teach: its mention, the antecedents that make it, and its probability.

    `targets` are in reading order. The shapes are [links], [links, mentions] and [links].
    """
    links = [(row, *link) for row, target in enumerate(targets) for link in target.links]
    rows, wanted = (
        torch.tensor([link[column] for link in links], dtype=torch.long, device=device)[:, None]
        for column in (0, 1)
    )
    entity = rows.new_tensor([target.entity for target in targets])
    is_earlier = torch.arange(len(targets), device=device) < rows
    shares = torch.tensor([link[2] for link in links], device=device)
    return rows[:, 0], (wanted == entity) & (wanted != _NONE) & is_earlier, shares
