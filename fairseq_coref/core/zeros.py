"""Empty nodes, such as dropped pronouns: put them into a document, and take them out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from fairseq_coref.core.document import ROOT, Document, EmptyNode, Mention, Naming, Quotation, Word

FORM = "_"


def is_zero(mention: Mention, document: Document) -> bool:
    return all(document.words[position].is_empty for position in mention.positions)


def with_empty_nodes(document: Document, proposed: Iterable[tuple[int, str]]) -> Document:
    """Put a node after each governor, with that relation. The document's entities go."""
    relations = defaultdict(list)
    for governor, relation in proposed:
        relations[governor].append(relation)
    sizes = (1 + len(relations.get(position, ())) for position in range(len(document.words)))
    moved = list(accumulate(sizes, initial=0))
    words, nodes, offsets = list[Word](), [], list[tuple[int, int]]()
    for position, word in enumerate(document.words):
        words.append(word if word.parent in (None, ROOT) else _reattached(word, moved))
        offsets += document.offsets[position : position + 1]
        for relation in relations.get(position, ()):
            nodes.append(EmptyNode(len(words), moved[position], relation))
            words.append(Word(FORM, word.speaker, is_empty=True))
            offsets += [(end, end) for _, end in offsets[-1:]]
    cuts = [moved[start] for start in document.sentence_starts]
    return replace(
        document.with_entities(()),
        sentences=tuple(tuple(words[first:stop]) for first, stop in pairwise(cuts)),
        offsets=tuple(offsets),
        paragraph_starts=tuple(moved[start] for start in document.paragraph_starts),
        empty_nodes=tuple(nodes),
    )


def _reattached(word: Word, moved: Sequence[int]) -> Word:
    return word._replace(parent=moved[word.parent or 0])


def overt_before(document: Document) -> list[int]:
    """For each position, and for the end, how many overt words lie before it."""
    return list(accumulate((not word.is_empty for word in document.words), initial=0))


def shortening(document: Document) -> Callable[[Mention], Mention]:
    """Gives a mention that is no zero its place among the overt words."""
    words, moved = document.words, overt_before(document)

    def shortened(mention: Mention) -> Mention:
        kept = [moved[i] for i in mention.positions if not words[i].is_empty]
        head = None if mention.head is None or words[mention.head].is_empty else moved[mention.head]
        return Mention.covering(kept, head)._replace(
            confidence=mention.confidence, kind=mention.kind
        )

    return shortened


def without_empty_nodes(document: Document) -> Document:
    """Zero mentions go with them, and so does the tree."""
    words = document.words
    if not any(word.is_empty for word in words):
        return document
    moved, shortened = overt_before(document), shortening(document)

    def overt(mentions: Iterable[Mention]) -> tuple[Mention, ...]:
        return tuple(shortened(own) for own in mentions if not is_zero(own, document))

    entities = list(map(overt, document.entities))
    pairs = zip(document.entities, entities, strict=True)
    firsts = {own.span: kept[0] for entity, kept in pairs if kept for own in entity}

    def standing_for(mention: Mention | None) -> Mention | None:
        """A speaker or a label is an entity's, and outlasts the zero that it is tied to."""
        if mention is None:
            return None
        return firsts.get(mention.span) if is_zero(mention, document) else shortened(mention)

    sentences = (
        tuple(word._replace(parent=None) for word in sentence if not word.is_empty)
        for sentence in document.sentences
    )
    return replace(
        document.with_entities(entities),
        sentences=tuple(filter(None, sentences)),
        offsets=tuple(o for o, w in zip(document.offsets, words, strict=False) if not w.is_empty),
        paragraph_starts=tuple(moved[start] for start in document.paragraph_starts),
        quotations=tuple(
            Quotation(moved[start], moved[end + 1] - 1, *map(standing_for, voices))
            for start, end, *voices in document.quotations
        ),
        left_out=overt(document.left_out),
        labels=tuple((own, label) for m, label in document.labels if (own := standing_for(m))),
        empty_nodes=(),
        namings=document.namings
        and tuple(
            Naming(shortened(own), source and shortened(source), confidence)
            for own, source, confidence in document.namings
            if not any(is_zero(mention, document) for mention in (own, source) if mention)
        ),
    )
