"""Which mentions a name may stand for, going by the links and not by the grammar."""

from collections.abc import Iterator
from typing import NamedTuple

from fairseq_coref.core.document import Entity, Mention, reading_order
from fairseq_coref.settling.naming import Namer
from fairseq_coref.settling.trimming import trimmed
from fairseq_coref.text.english import closed
from fairseq_coref.text.pronouns import Pronouns
from fairseq_coref.writing.resolved.prose import Prose


class Target(NamedTuple):
    mention: Mention
    entity: Entity
    place: int  # of the mention in its entity
    name: Mention | str  # a string where a cast or a speaker's label gives it
    confidence: float  # that the mention and the name are one


class Targets:
    def __init__(self, prose: Prose, namer: Namer, language: str) -> None:
        self._prose, self._namer, self._pronouns = prose, namer, Pronouns(language)
        self._is_english = language == "en"

    def in_order(self) -> list[Target]:
        document = self._prose.document
        entities = [*document.entities, *((mention,) for mention in document.left_out)]
        targets = (target for entity in entities for target in self._of(entity))
        return sorted(targets, key=lambda target: reading_order(target.mention))

    def is_third_person(self, mention: Mention) -> bool:
        word, cased = self._prose.words[mention.start], self._prose.cased
        is_acronym = len(word) > 1 and cased[mention.start].isupper()  # "IT", unless all is shouted
        around = "".join(cased[max(0, mention.start - 1) : mention.start + 2])
        if mention.end > mention.start or (is_acronym and not around.isupper()):
            return False
        return self._pronouns.is_third_person(word, self._namer.is_name(mention))

    def is_speaker_or_hearer(self, mention: Mention) -> bool:
        word = self._prose.words[mention.start]
        return mention.end == mention.start and self._pronouns.is_speaker_or_hearer(word)

    def _of(self, entity: Entity) -> Iterator[Target]:
        is_pronoun = [self.is_third_person(m) or self.is_speaker_or_hearer(m) for m in entity]
        others = tuple(m for m, own in zip(entity, is_pronoun, strict=True) if not own)
        name = self._namer.best_name(entity if self._is_english else others) if others else None
        given = self._chat_role(name) or self._namer.given_name(entity)
        written = given or (self._apposed(name) if name and len(entity) > 1 else None)
        if written is not None:
            for place, confidence in enumerate(self._confidences(entity, name, given)):
                yield Target(entity[place], entity, place, written, confidence)

    def _chat_role(self, name: Mention | None) -> str | None:
        """The label "User:" is no name."""
        if name is None or name.end > name.start or not self._is_english:
            return None
        word = self._prose.document.words[name.start]
        is_role = word.text == word.speaker and word.text.lower() in ("user", "assistant", "system")
        return f"the {word.text.lower()}" if is_role else None

    def _apposed(self, name: Mention) -> Mention:
        """The name in "their driver, Milo Anand,", which OntoNotes' rules leave unlinked."""
        prose, after = self._prose, self._prose.after(name.end)
        if prose.words[name.end] not in closed.ROLES or after[0] != ",":
            return name
        size = next(n for n, word in enumerate(after[1:]) if not word[:1].isalpha())
        own = Mention(name.end + 2, name.end + 1 + size)
        is_closed = after[size + 1] in (",", ".") and after[size + 2] not in ("and", "or")
        return own if is_closed and self._parts_of_name(own) else name

    def _confidences(self, entity: Entity, name: Mention | None, given: str | None) -> list[float]:
        """The product of the links from each mention back to the name, or on to a later one."""
        links = [1.0 if mention.confidence is None else mention.confidence for mention in entity]
        holders = (n for n, m in enumerate(entity) if name and m.start <= name.start <= m.end)
        first, values = next(holders, 0), [1.0] * len(entity)
        parts = (self._parts_of_name(name) if name else set()) | set((given or "").lower().split())
        for place, mention in enumerate(entity):
            own = self._parts_of_name(trimmed(self._prose.document, mention))
            # Where the name is said again, or the speaker is known, earlier doubts end.
            if own & parts or self._is_known(mention):
                first = min(first, place)
                values[place] = 1.0 if own == parts or place == first else links[place]
            elif place > first:
                values[place] = values[place - 1] * links[place]
        for place in reversed(range(first)):
            values[place] = values[place + 1] * links[place + 1]
        return values

    def _is_known(self, mention: Mention) -> bool:
        has_speaker = self._prose.document.words[mention.start].speaker is not None
        return mention.confidence == 1 and has_speaker and self.is_speaker_or_hearer(mention)

    def _parts_of_name(self, mention: Mention) -> set[str]:
        """No words, unless it is a proper name."""
        if self._namer.is_pronoun(mention) or not self._namer.is_name(mention):
            return set()
        return {self._prose.words[i] for i in mention.positions} - closed.NAME_PARTICLES
