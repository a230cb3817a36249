"""Which mentions a name may stand for, going by the links and not by the grammar."""

from typing import NamedTuple

from fairseq_coref.core.document import Entity, Mention, kind_of, reading_order
from fairseq_coref.settling.confidence import namings_of
from fairseq_coref.settling.naming import Namer
from fairseq_coref.settling.wordings import Wording
from fairseq_coref.text.english import people


class Target(NamedTuple):
    mention: Mention
    name: Wording | str  # a string where a cast or a speaker's label gives it
    confidence: float  # that the mention and the name are one
    kind: str | None  # of the entity


def targets_of(namer: Namer, min_confidence: float) -> list[Target]:
    """In reading order. A mention may come twice, with its better name first."""
    document = namer.document
    entities = [*document.entities, *((mention,) for mention in document.left_out)]
    numbers = {m.span: number for number, entity in enumerate(entities) for m in entity}
    names: dict[int, Wording | str | None] = {}
    kinds, targets = list(map(kind_of, entities)), []
    for mention, source, confidence in (
        namings_of(namer) if document.namings is None else document.namings
    ):
        if confidence >= min_confidence:
            number = numbers[mention.span]
            if number not in names:
                names[number] = _name(namer, entities[number])
            if name := namer.text.of(source) if source else names[number]:
                targets.append(Target(mention, name, confidence, kinds[number]))
    return sorted(targets, key=lambda target: reading_order(target.mention))


def _name(namer: Namer, entity: Entity) -> Wording | str | None:
    """The label "User:" is no name."""
    name = namer.given_name(entity) or namer.best_name(entity)
    word = name if isinstance(name, str) else name and namer.text.words[name.head]
    is_role = word and word.lower() in people.CHAT_ROLES
    if is_role and any(namer.document.words[own.start].speaker == word for own in entity):
        return f"the {str(word).lower()}"
    return name
