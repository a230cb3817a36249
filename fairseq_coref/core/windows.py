"""Cut documents into runs of sentences."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from fairseq_coref.core.document import Document, EmptyNode, Mention, SoftLabel, Word, in_order


class Window(NamedTuple):
    """Sentences `first` up to, but not including, `stop`."""

    first: int
    stop: int


def sliding_windows(document: Document, sentences: int | None) -> list[Window]:
    """Windows that move one sentence at a time. With `sentences=None`, the whole document."""
    total = len(document.sentences)
    size = min(sentences or total, total)
    return [Window(first, first + size) for first in range(total - size + 1)] if total else []


def word_range(document: Document, window: Window) -> range:
    return range(document.sentence_starts[window.first], document.sentence_starts[window.stop])


def passages(document: Document, ranges: Iterable[range]) -> Iterator[Document]:
    """Each range of words as a document, with the mentions that lie wholly inside it."""
    labelled = sorted(
        (
            (mention, number)
            for number, entity in enumerate(document.entities)
            for mention in entity
        ),
        key=lambda pair: pair[0].start,
    )
    starts = [mention.start for mention, _ in labelled]
    for words in ranges:
        entities: dict[int, list[Mention]] = {}
        inside = slice(bisect_left(starts, words.start), bisect_left(starts, words.stop))
        for mention, number in labelled[inside]:
            if mention.end < words.stop:
                entities.setdefault(number, []).append(mention.shifted(-words.start))
        sentences = tuple(_sentences_within(document, words))
        yield Document(
            document.name,
            sentences,
            in_order(entities.values()),
            document.part,
            document.genre,
            document.scheme,
            soft_labels=tuple(_soft_labels_within(document, words)),
            empty_nodes=tuple(_nodes_within(document, words)),
        )


def _sentences_within(document: Document, words: range) -> Iterator[tuple[Word, ...]]:
    first, last = document.sentence_of(words[0]), document.sentence_of(words[-1])
    cuts = [words.start, *document.sentence_starts[first + 1 : last + 1], words.stop]
    for start, stop in pairwise(cuts):
        yield tuple(word.bare for word in document.words[start:stop])


def _nodes_within(document: Document, words: range) -> Iterator[EmptyNode]:
    nodes = document.empty_nodes
    inside = slice(bisect_left(nodes, (words.start,)), bisect_left(nodes, (words.stop,)))
    for position, governor, relation in nodes[inside]:
        if governor in words:
            yield EmptyNode(position - words.start, governor - words.start, relation)


def _soft_labels_within(document: Document, words: range) -> Iterator[SoftLabel]:
    """The probability of antecedents before these words is shared out among the other choices."""
    labels, first = document.soft_labels, words.start
    inside = slice(bisect_left(labels, (first,)), bisect_left(labels, (words.stop,)))
    for start, end, probability, antecedents in labels[inside]:
        left = 1 - sum(share for earlier, _, share in antecedents if earlier < first)
        kept = tuple(
            (a - first, b - first, share / max(left, share))
            for a, b, share in antecedents
            if a in words and b in words
        )
        if end in words:
            yield SoftLabel(start - first, end - first, probability, kept)


def even_chunks(document: Document, size: int) -> list[range]:
    """Ranges of about equal length, near `size` words at most, that cover the document.

    Cuts fall between sentences where one ends nearby, and otherwise outside every mention.
    """
    total = len(document.words)
    count = -(-total // size)
    inside = {i for mention in document.mentions for i in range(mention.start + 1, mention.end + 1)}
    starts = set(document.sentence_starts)
    cuts = [0]
    for number in range(1, count):
        ideal, slack = total * number // count, total // count // 4
        nearby = range(ideal - slack, ideal + slack + 1)
        cuts.append(min(nearby, key=lambda i: (i in inside, i not in starts, abs(i - ideal))))
    return [range(start, stop) for start, stop in pairwise([*cuts, total]) if start < stop]
