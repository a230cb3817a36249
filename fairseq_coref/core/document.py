"""The one representation that readers, models, writers and the scorer share."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby
from typing import Any, NamedTuple

ROOT = -1
MASK = "\ufffc"  # a word that a model is not to see: Unicode's object replacement character


class Token(NamedTuple):
    text: str
    start_char: int
    end_char: int  # exclusive


class Word(NamedTuple):
    text: str
    speaker: str | None = None
    is_empty: bool = False  # a CoNLL-U empty node, such as a dropped pronoun
    parent: int | None = None  # position of its dependency parent, or ROOT; None without a tree
    line: int | None = None  # index into `Source.lines`
    space_after: bool = True  # known for raw text only
    is_cut_off: bool = False  # from the word before it, at a mention's edge

    @property
    def bare(self) -> "Word":
        """Without its place in a file, a text or a tree."""
        return Word(self.text, self.speaker, self.is_empty, is_cut_off=self.is_cut_off)


class Mention(NamedTuple):
    """Positions count words from the start of the document, and `end` is inclusive."""

    start: int
    end: int
    gaps: tuple[int, ...] = ()  # positions that a discontinuous mention leaves out
    head: int | None = None
    confidence: float | None = None  # of a predicted link to its entity
    kind: str | None = None  # the type of what it names, such as "person"

    @property
    def span(self) -> tuple[int, int, tuple[int, ...]]:
        """What makes two mentions the same one."""
        return self.start, self.end, self.gaps

    @property
    def positions(self) -> Sequence[int]:
        covered = range(self.start, self.end + 1)
        return sorted(set(covered) - set(self.gaps)) if self.gaps else covered

    @property
    def runs(self) -> list["Mention"]:
        """Its unbroken parts."""
        runs = groupby(enumerate(self.positions), key=lambda pair: pair[1] - pair[0])
        return [Mention.covering([position for _, position in run]) for _, run in runs]

    @classmethod
    def covering(cls, positions: Sequence[int], head: int | None = None) -> "Mention":
        start, end = min(positions), max(positions)
        return cls(start, end, tuple(sorted(set(range(start, end)) - set(positions))), head)

    def shifted(self, offset: int) -> "Mention":
        return self._replace(
            start=self.start + offset,
            end=self.end + offset,
            gaps=tuple(gap + offset for gap in self.gaps),
            head=None if self.head is None else self.head + offset,
        )


Entity = tuple[Mention, ...]
# The earlier mentions that one may point to, by their place in `Document.mentions`, each with its
# probability. What these leave of 1 is the probability that it starts an entity.
Antecedents = tuple[tuple[int, float], ...]


class SoftLabel(NamedTuple):
    """What a teacher makes of a span. A pointer model learns this, and not the entities' word."""

    start: int
    end: int
    probability: float  # that it is a mention
    # Each entity that it may continue, as the start and end of its nearest mention and a
    # probability. What these leave of 1 is the probability that it starts one.
    antecedents: tuple[tuple[int, int, float], ...] = ()

    @classmethod
    def from_json(cls, stored: Sequence[Any]) -> "SoftLabel":
        start, end, probability, antecedents = stored
        return cls(start, end, probability, tuple(map(tuple, antecedents)))


class Quotation(NamedTuple):
    """Positions are as in a mention, and take in the marks."""

    start: int
    end: int
    speaker: Mention | None = None  # any mention of the speaker's entity
    hearer: Mention | None = None  # likewise of who is addressed, where that is fairly sure


class Syntax(NamedTuple):
    tag: str
    step: int  # in overt words, to its parent; 0 for a root
    relation: str


class Naming(NamedTuple):
    """What a mention may be replaced by, and the probability that the two are one."""

    mention: Mention
    source: Mention | None  # whose wording is taken; None for the name of the entity
    confidence: float


class EmptyNode(NamedTuple):
    position: int
    governor: int  # the position of an overt word of its sentence
    relation: str


def kind_of(entity: Entity) -> str | None:
    """The type that most of its mentions have."""
    kinds = Counter(mention.kind for mention in entity if mention.kind)
    return kinds.most_common(1)[0][0] if kinds else None


def reading_order(mention: Mention) -> tuple[int, int]:
    """Sort key: earlier first, and the outer of two mentions that start together."""
    return mention.start, -mention.end


def in_order(entities: Iterable[Iterable[Mention]]) -> tuple[Entity, ...]:
    """Entities by first appearance, each in reading order, without the empty ones."""
    ordered = (tuple(sorted(entity, key=reading_order)) for entity in entities)
    return tuple(sorted(filter(None, ordered), key=lambda entity: reading_order(entity[0])))


def count_mentions(entities: Iterable[Sequence[Mention]]) -> int:
    return sum(map(len, entities))


def marks_singletons(documents: Iterable["Document"]) -> bool:
    """Corpora with no singletons by rule still have a few by accident."""
    sizes = [len(entity) for document in documents for entity in document.entities]
    return sizes.count(1) >= 0.05 * len(sizes)


@dataclass(frozen=True)
class Source:
    """A document as its file had it, so that a writer changes nothing but the entities."""

    format: str
    path: str
    first_line: int
    lines: tuple[str, ...]
    names_document: bool = True  # False where the name was made from the file's
    holds_entities: bool = True  # False once the document's entities differ from these lines'


@dataclass(frozen=True)
class Document:
    name: str
    sentences: tuple[tuple[Word, ...], ...]
    entities: tuple[Entity, ...] = ()
    part: int = 0
    genre: str | None = None
    scheme: str | None = None  # whose annotation rules the entities follow
    source: Source | None = None
    text: str | None = None  # None for a corpus document, until it is `placed`
    offsets: tuple[tuple[int, int], ...] = ()  # [start, end) of each word in `text`
    markup: str | None = None  # what `text` is written in: "markdown" or "html"
    paragraph_starts: tuple[int, ...] = ()  # positions; known for raw text only
    may_be_cut: bool = False  # its words are our own, and not those of a corpus or a user
    quotations: tuple[Quotation, ...] = ()
    antecedents: tuple[Antecedents, ...] = ()  # of each mention, as a pointer model saw them
    soft_labels: tuple[SoftLabel, ...] = ()  # sorted
    empty_nodes: tuple[EmptyNode, ...] = ()  # those whose dependency `source` does not hold
    keeps_singletons: bool = True
    left_out: tuple[Mention, ...] = ()  # the singletons, where they are not kept as entities
    labels: tuple[tuple[Mention, str], ...] = ()  # names from a cast or a turn, by first mention
    language: str | None = None  # known once it is taken in to be resolved
    heads_by_rule: bool = False  # of a key, whose scores by head must then say so
    grammar: tuple[Syntax, ...] = ()  # of each overt word, once English text is parsed
    namings: tuple[Naming, ...] | None = None  # the better of a mention's first; None until weighed

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for sentence in self.sentences for word in sentence)

    @cached_property
    def sentence_starts(self) -> tuple[int, ...]:
        """The position of each sentence's first word, then the number of words."""
        return tuple(accumulate(map(len, self.sentences), initial=0))

    @property
    def key(self) -> str:
        """Name and part as one string, for formats that have no parts."""
        return f"{self.name}_{self.part}" if self.part else self.name

    @property
    def mentions(self) -> list[Mention]:
        return sorted((m for entity in self.entities for m in entity), key=reading_order)

    @property
    def format(self) -> str | None:
        return self.source.format if self.source else None

    def place(self, position: int | None = None) -> str:
        """`file:line` of the document, or of one of its words."""
        if self.source is None:
            return self.key
        offset = 0 if position is None else self.words[position].line or 0
        return f"{self.source.path}:{self.source.first_line + offset}"

    def sentence_of(self, position: int) -> int:
        return bisect_right(self.sentence_starts, position) - 1

    def crosses_sentences(self, mention: Mention) -> bool:
        return self.sentence_of(mention.start) != self.sentence_of(mention.end)

    def characters(self, mention: Mention) -> tuple[int, int]:
        return self.offsets[mention.start][0], self.offsets[mention.end][1]

    def text_of(self, mention: Mention) -> str:
        assert self.text is not None
        return self.text[slice(*self.characters(mention))]

    def without_singletons(self) -> "Document":
        """Whoever speaks a quotation stays, even if mentioned once."""
        speakers = {own.speaker.span for own in self.quotations if own.speaker}
        alone = tuple(e[0] for e in self.entities if len(e) == 1 and e[0].span not in speakers)
        gone = set(alone)
        linked = self.with_entities(entity for entity in self.entities if entity[0] not in gone)
        return replace(linked, keeps_singletons=False, left_out=alone, namings=self.namings)

    def with_entities(self, entities: Iterable[Iterable[Mention]]) -> "Document":
        source = self.source and replace(self.source, holds_entities=False)
        return replace(
            self, entities=in_order(entities), source=source, antecedents=(), namings=None
        )


def end_to_end(documents: Sequence[Document]) -> Iterator[tuple[Document, int]]:
    """Each with the position of its first word among the words of all."""
    offsets = accumulate((len(document.words) for document in documents), initial=0)
    return zip(documents, offsets, strict=False)
