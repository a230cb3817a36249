"""What one epoch trains on."""

import math
import random
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from fairseq_coref.core.document import Document
from fairseq_coref.core.windows import even_chunks, passages

CHUNK_WORDS = 1200
SPAN_RANKER_CHUNK_WORDS = 500


def training_chunks(documents: Iterable[Document], words: int) -> list[tuple[Document, ...]]:
    """All of every document, in passages short enough to train on.

    Passages that are one text under several schemes come together, to be encoded once.
    """
    groups: list[list[Document]] = []
    latest: dict[Hashable, list[Document]] = {}
    for document in documents:
        for chunk in passages(document, even_chunks(document, words)):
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
