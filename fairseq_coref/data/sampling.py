"""What one epoch trains on."""

import math
import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields

from fairseq_coref.core.document import Document
from fairseq_coref.core.windows import even_chunks, passages

CHUNK_WORDS = 1200
SPAN_RANKER_CHUNK_WORDS = 500


@dataclass(frozen=True)
class Chunk(Document):
    cut_off: frozenset[tuple[int, int]] = frozenset()  # spans whose antecedents all lie before it


def _chunks(document: Document, words: int) -> Iterator[Chunk]:
    ranges = even_chunks(document, words)
    anaphors = {mention[:2] for entity in document.entities for mention in entity[1:]}
    for own, passage in zip(ranges, passages(document, ranges), strict=True):
        firsts = (entity[0] for entity in passage.entities)
        cut_off = frozenset(m[:2] for m in firsts if m.shifted(own.start)[:2] in anaphors)
        yield Chunk(**{f.name: getattr(passage, f.name) for f in fields(passage)}, cut_off=cut_off)


def training_chunks(documents: Iterable[Document], words: int) -> list[tuple[Document, ...]]:
    """All of every document, in passages short enough to train on.

    Passages that are one text under several schemes come together, to be encoded once.
    """
    groups: list[list[Document]] = []
    latest: dict[Hashable, list[Document]] = {}
    for document in documents:
        for chunk in _chunks(document, words):
            group = latest.get(chunk.sentences)
            if group is None or any(other.scheme == chunk.scheme for other in group):
                group = latest[chunk.sentences] = []
                groups.append(group)
            group.append(chunk)
    return list(map(tuple, groups))


def sampled_up(documents: Sequence[Document]) -> list[int]:
    """Each index once, and more of small corpora: shares follow the square root of their size."""
    by_scheme = defaultdict(list)
    for index, document in enumerate(documents):
        by_scheme[document.scheme].append(index)
    sizes = {s: sum(len(documents[i].words) for i in own) for s, own in by_scheme.items()}
    indices = []
    for scheme, own in by_scheme.items():
        wanted = round(len(own) * math.sqrt(max(sizes.values()) / sizes[scheme]))
        passes, rest = divmod(wanted, len(own))
        indices += own * passes + random.Random(0).sample(own, rest)
    return indices
