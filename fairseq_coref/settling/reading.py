"""A model's mentions and doubts, with the mentions that it missed put in their places."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

from fairseq_coref.core.document import Antecedents, Mention, reading_order
from fairseq_coref.settling.wordings import Span, Wordings
from fairseq_coref.text.english import closed


class Reading:
    """Mentions go by their number in reading order."""

    def __init__(self, text: Wordings, missed: Iterable[Span] = ()) -> None:
        self.text, self.document = text, text.document
        found = self.document.mentions
        has_heads = any(mention.head is not None for mention in found)
        # These are names and pronouns, and in Universal Dependencies a name's first word heads it.
        added = (Mention(start, end, head=start if has_heads else None) for start, end in missed)
        self.mentions = sorted([*found, *added], key=reading_order)
        self._starts = [mention.start for mention in self.mentions]
        self.wordings = [text.of(mention) for mention in self.mentions]
        numbers = {mention: number for number, mention in enumerate(self.mentions)}
        self.entities = [[numbers[mention] for mention in own] for own in self.document.entities]
        self.antecedents: list[Antecedents] = [()] * len(self.mentions)
        self.has_doubts = bool(self.document.antecedents)
        if self.has_doubts and len(found) == len(self.mentions):
            self.antecedents = list(self.document.antecedents)
        elif self.has_doubts:
            places = [numbers[mention] for mention in found]
            for place, own in zip(places, self.document.antecedents, strict=True):
                self.antecedents[place] = tuple((places[earlier], share) for earlier, share in own)
        else:
            for entity in self.entities:
                for earlier, later in pairwise(entity):
                    self.antecedents[later] = ((earlier, 1.0),)

    @cached_property
    def named_by(self) -> dict[Span, list[int]]:
        """The mentions that some words are the core of.

        "Ana" and "Ana, a vet" have one core. Of such, those that the model linked count, or else
        the outermost.
        """
        linked = {number for entity in self.entities if len(entity) > 1 for number in entity}
        nested: dict[Span, list[int]] = {}
        for number, wording in enumerate(self.wordings):
            nested.setdefault(wording.core, []).append(number)
        return {core: [n for n in own if n in linked] or own[:1] for core, own in nested.items()}

    def possessors(self) -> Iterator[tuple[int, int]]:
        """Pairs such as "her sister" and its "her", which are never one."""
        for inner, (outer, own) in enumerate(pairwise(self.mentions), 1):
            is_owner = self.wordings[inner].pronoun in closed.POSSESSIVE_DETERMINERS
            if is_owner and outer.start == own.start and self.text.at(outer.end) != "self":
                yield inner - 1, inner

    def between(self, start: int, stop: int) -> range:
        """The mentions that start among these words."""
        return range(bisect_left(self._starts, start), bisect_left(self._starts, stop))

    def quotation_of(self, number: int) -> int | None:
        return self.text.quotation_of[self.mentions[number].start]

    def speaker_of(self, number: int) -> str | None:
        return self.document.words[self.mentions[number].start].speaker
