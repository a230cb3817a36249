"""Tell people from the rest."""

from collections.abc import Iterable

from fairseq_coref.core.document import Mention
from fairseq_coref.settling.wordings import Wordings
from fairseq_coref.text.english import people
from fairseq_coref.text.english.speaking import is_thing


def personhood(text: Wordings, mention: Mention) -> float:
    """Above 0 for a sign of a person, and below for a sign of anything else."""
    wording = text.of(mention)
    if wording.pronoun in people.PERSONAL or wording.pronoun in people.IT:
        return 1 if wording.pronoun in people.PERSONAL else -1
    is_common = not wording.name and text.is_noun(wording.head)
    if is_common and is_thing(text.words[wording.head]):
        return -0.5  # a model may type "his eyes" as a person
    if mention.kind:
        return 1 if mention.kind.lower() in ("person", "per") else -1
    # A model that learned no types leaves only the words.
    if wording.gender or (wording.name and (wording.name.title or text.is_address(mention))):
        return 1
    return -1 if wording.pronoun in people.THEY | people.WE or wording.has_article else 0


def is_person(text: Wordings, mentions: Iterable[Mention]) -> bool:
    return sum(personhood(text, mention) for mention in mentions) > 0
