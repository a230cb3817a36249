"""Carry a corpus's links over into a teacher's scheme.

The teacher finds the scheme's mentions, and they are matched with the corpus's by their heads.
Whether two matched mentions corefer is the corpus's word. Where it is silent, the teacher's
probabilities stay.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from fairseq_coref.core.document import Antecedents, Document, Mention
from fairseq_coref.core.heads import head_of
from fairseq_coref.networks.pointer.ensemble import Reading
from fairseq_coref.networks.pointer.linker import Linker
from fairseq_coref.text.english.closed import DEFINITES, POSSESSIVE_DETERMINERS, PRONOUNS, VAGUE
from fairseq_coref.training.soft_labels import Span, with_soft_labels
from fairseq_coref.training.teaching import SoftTeacher

_ANAPHORS = PRONOUNS - VAGUE | {"it"}
_DETERMINERS = DEFINITES | POSSESSIVE_DETERMINERS
_BEFORE_PREDICATES = frozenset(
    "am is are was were be been being become becomes became as called named".split()
)


@dataclass
class Carrier(SoftTeacher):
    has_whole_phrases: bool = False  # so the corpus's mentions can stand where the teacher has none

    @property
    def identity(self) -> list[object]:
        return [*super().identity, self.has_whole_phrases]

    def label_reading(self, reading: Reading) -> Document:
        corpus, found = reading.document, reading.mentions()
        entity_of = {m[:2]: number for number, entity in enumerate(corpus.entities) for m in entity}
        matches, probabilities = _matches(reading, found), reading.probabilities()
        for span in sorted(entity_of.keys() - matches.values()):
            is_wanted = self.has_whole_phrases or _is_anaphor(corpus, span)
            if is_wanted and span not in matches and not any(_cross(span, m[:2]) for m in found):
                found.append(Mention(*span))
                matches[span] = span
        for span, own in matches.items():
            if span == own:
                probabilities[span] = 1.0
        overlooked = _overlooked(corpus)
        known = {span: entity_of[own] for span, own in matches.items() if own not in overlooked}
        return with_soft_labels(corrected(reading.linked([found]), known), probabilities)


class Completer(SoftTeacher):
    """For a corpus in the teacher's own scheme, to which it adds only the singletons.

    Without them, a finder would learn to pass over what is mentioned once in that corpus's genres.
    """

    def label_reading(self, reading: Reading) -> Document:
        corpus, found = reading.document, reading.mentions()
        marked, matches = [mention[:2] for mention in corpus.mentions], _matches(reading, found)
        alone = (
            [own]
            for own in found
            if own[:2] not in matches and not any(_cross(own[:2], other) for other in marked)
        )
        return corpus.with_entities([*corpus.entities, *alone])


def _matches(reading: Reading, found: Sequence[Mention]) -> dict[Span, Span]:
    marked, spans = ([own[:2] for own in each] for each in (reading.document.mentions, found))
    read = reading.linked([[Mention(*span) for span in {*marked, *spans}]])
    return matched(marked, spans, {own[:2]: head_of(own, read) for own in read.mentions})


def matched(
    marked: Iterable[Span], found: Sequence[Span], heads: Mapping[Span, int | None]
) -> dict[Span, Span]:
    """The corpus's span for each found one: the same, or else the most alike with its head."""

    def likeness(pair: tuple[Span, Span]) -> tuple[int, Span, Span]:
        (start, end), (other_start, other_end) = pair
        return abs(start - other_start) + abs(end - other_end), *pair

    pairs = (
        (own, other)
        for other in marked
        for own in found
        if own == other or (_holds(own, heads[other]) and _holds(other, heads[own]))
    )
    matches, taken = dict[Span, Span](), set[Span]()
    for own, other in sorted(pairs, key=likeness):
        if own not in matches and other not in taken:
            matches[own] = other
            taken.add(other)
    return matches


def corrected(linked: Document, known: Mapping[Span, int]) -> Document:
    """Link anew, where `known` has the corpus's entity of some of the mentions."""
    linker, mentions = Linker([]), linked.mentions
    in_corpus: dict[int, int] = {}  # for each of our entities that has such a mention
    earlier: dict[int, list[int]] = defaultdict(list)  # the mentions of each of the corpus's
    for index, (mention, antecedents) in enumerate(zip(mentions, linked.antecedents, strict=True)):
        new = max(0.0, 1 - sum(share for _, share in antecedents))
        own = known.get(mention[:2])
        if own is not None and _restates(linked, mention, (mentions[i] for i in earlier[own])):
            own = None
        if own is not None:
            whose = {i: in_corpus.get(linker.entity_of[i]) for i, _ in antecedents}
            if earlier[own] and _is_definite(linked, mention):
                kept = tuple(pair for pair in antecedents if whose[pair[0]] == own)
                antecedents, new = kept or ((earlier[own][-1], 1.0),), 0.0
            else:
                antecedents = tuple(pair for pair in antecedents if whose[pair[0]] in (own, None))
        linker.link(*_summing_to_one(antecedents, new))
        if own is not None:
            in_corpus[linker.entity_of[index]] = own
            earlier[own].append(index)
    entities = ([mentions[index] for index in entity] for entity in linker.entities)
    return replace(linked.with_entities(entities), antecedents=tuple(linker.antecedents))


def _overlooked(corpus: Document) -> set[Span]:
    """Mentions left alone though their words come again, as TNE's annotators often left a name."""

    def words(mention: Mention) -> tuple[str, ...]:
        return tuple(word.text.lower() for word in corpus.words[mention.start : mention.end + 1])

    counts = Counter(map(words, corpus.mentions))
    return {first[:2] for first, *rest in corpus.entities if not rest and counts[words(first)] > 1}


def _summing_to_one(antecedents: Antecedents, new: float) -> tuple[Antecedents, float]:
    if not antecedents:
        return (), 1.0
    total = new + sum(share for _, share in antecedents)
    return tuple((index, share / total) for index, share in antecedents), new / total


def _restates(document: Document, mention: Mention, earlier: Iterable[Mention]) -> bool:
    """A predicate or an apposition. Schemes differ on those, so the teacher decides."""
    if _is_anaphor(document, mention[:2]):
        return False
    before = document.words[mention.start - 1].text.lower() if mention.start else ""
    return before in _BEFORE_PREDICATES or any(mention.start <= own.end for own in earlier)


def _is_definite(document: Document, mention: Mention) -> bool:
    """Schemes differ too on whether "mice" or "a plan" can continue an entity."""
    words = [word.text for word in document.words[mention.start : mention.end + 1]]
    head = head_of(mention, document)
    is_name = head is not None and document.words[head].text[:1].isupper()
    is_name &= head not in document.sentence_starts or mention.kind in ("person", "place")
    return words[0].lower() not in ("a", "an") and (
        is_name or words[0].lower() in _DETERMINERS or _is_anaphor(document, mention[:2])
    )


def _is_anaphor(document: Document, span: Span) -> bool:
    return span[0] == span[1] and document.words[span[0]].text.lower() in _ANAPHORS


def _holds(span: Span, position: int | None) -> bool:
    return position is not None and span[0] <= position <= span[1]


def _cross(one: Span, other: Span) -> bool:
    first, second = sorted((one, other))
    return first[0] < second[0] <= first[1] < second[1]
