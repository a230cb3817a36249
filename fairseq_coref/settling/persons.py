"""Tell the entities that are people from the rest."""

from typing import TYPE_CHECKING

from fairseq_coref.text.english import people, titles

if TYPE_CHECKING:
    from fairseq_coref.resolving.results import Entity


def is_person(entity: "Entity") -> bool:
    """By its type or, from a model that learned none, by its English titles and pronouns."""
    if entity.type:
        return entity.type == "person"
    texts = [mention.text.lower() for mention in entity.mentions]
    titled = sum(text.split()[0].rstrip(".") in titles.TITLES for text in texts if " " in text)
    personal = titled + sum(text in people.PERSONAL for text in texts)
    return personal > sum(text in people.IT | people.THEY | people.WE for text in texts)
