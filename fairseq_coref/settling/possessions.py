"""What "her husband" and "Ana's mother" say through their owners."""

from collections import deque
from collections.abc import Container, Iterator
from typing import NamedTuple

from fairseq_coref.core.document import Mention
from fairseq_coref.settling import names
from fairseq_coref.settling.names import Name
from fairseq_coref.settling.reading import Reading
from fairseq_coref.text.english import closed, people

_LONGEST = 3  # words after the owner
_COMPARED = 8
_NO_MODIFIERS = closed.CLOSED | {"and", "or"}
_SPOUSES = {("mrs", "husband"): "mr", ("mr", "wife"): "mrs"}


class Possession(NamedTuple):
    number: int
    noun: str
    is_modified: bool  # as "his first wife" is
    owner: int | None  # its entity, as the model has it
    name: Name | None  # the owner's latest
    has_one_owner: bool  # as a wife or a laptop has, and an uncle or a town has not


def read_possessions(reading: Reading) -> Iterator[Possession]:
    text = reading.text
    entity_of = {number: n for n, entity in enumerate(reading.entities) for number in entity}
    number_of = {mention[:2]: number for number, mention in enumerate(reading.mentions)}
    latest: dict[int | None, Name] = {}
    for number, (start, end, *_) in enumerate(reading.mentions):
        if (name := reading.wordings[number].name) and number in entity_of:
            latest[entity_of[number]] = name
        last = _end_of_owner(reading, start, end)
        if last is None:
            continue
        inner = number_of.get((start, last), number_of.get((start, last - 1), -1))
        owner, wording = entity_of.get(inner), text.of(Mention(start, last))
        name = latest.get(owner) if wording.pronoun else wording.name
        noun, kind = text.lower[end], reading.mentions[number].kind
        has_one_owner = noun in ("husband", "wife") or kind == "object"
        yield Possession(number, noun, end > last + 1, owner, name, has_one_owner)


def _end_of_owner(reading: Reading, start: int, end: int) -> int | None:
    words = reading.text.lower
    for position in range(end - 1, max(start, end - _LONGEST) - 1, -1):
        if words[position] == "'s" or (position == start and words[start] in ("his", "her", "my")):
            return position
        if not words[position].isalpha() or words[position] in _NO_MODIFIERS:
            break
    return None


def spouses(possessions: list[Possession], known: Container[Name]) -> Iterator[tuple[int, Name]]:
    """Mrs. Orr's husband is Mr. Orr, where the text has one."""
    for own in possessions:
        title = own.name and not own.is_modified and _SPOUSES.get((own.name.title, own.noun))
        if own.name and title and (name := Name(title, own.name.words)) in known:
            yield own.number, name


def unlike_possessions(possessions: list[Possession]) -> Iterator[tuple[int, int]]:
    """Pairs of mentions: one person's mother and wife, or two people's wives or laptops."""
    recent: deque[Possession] = deque(maxlen=_COMPARED)
    for own in possessions:
        yield from ((other.number, own.number) for other in recent if _are_unlike(other, own))
        recent.append(own)


def _are_unlike(one: Possession, other: Possession) -> bool:
    kin = [people.KIN.get(own.noun) for own in (one, other)]
    is_one_owner = one.owner is not None and one.owner == other.owner
    if is_one_owner or (one.name and one.name == other.name):
        return all(kin) and kin[0] != kin[1]
    if one.noun != other.noun or not (one.has_one_owner and other.has_one_owner):
        return False
    return bool(one.name and other.name and not names.agree(one.name, other.name))
