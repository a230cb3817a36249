"""A document's empty nodes, told in terms of its overt words."""

from collections.abc import Iterator
from typing import NamedTuple

from fairseq_coref.core.document import Document, Mention
from fairseq_coref.core.zeros import is_zero, overt_before, shortening
from fairseq_coref.formats.conllu import empty_nodes_of


class Dropped(NamedTuple):
    after: int  # how many overt words lie before it
    governor: int | None
    relation: str | None
    chain: int | None  # shared by the zeros of one entity
    partner: Mention | None  # an overt mention of that entity
    confidence: float | None


def dropped_words(document: Document) -> Iterator[Dropped]:
    before, shortened = overt_before(document), shortening(document)
    nodes = {node.position: node for node in empty_nodes_of(document)}
    linked: dict[int, tuple[int, Mention | None, float | None]] = {}
    with_zeros = (e for e in document.entities if any(is_zero(own, document) for own in e))
    for chain, entity in enumerate(with_zeros):
        partner = next((shortened(own) for own in entity if not is_zero(own, document)), None)
        for mention in (own for own in entity if is_zero(own, document)):
            linked[mention.start] = chain, partner, mention.confidence
    for position in (i for i, word in enumerate(document.words) if word.is_empty):
        node = nodes.get(position)
        dependency = (before[node.governor], node.relation) if node else (None, None)
        yield Dropped(before[position], *dependency, *linked.get(position, (None, None, None)))
