"""What one epoch trains on."""

import math
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from fairseq_coref.document import Document
from fairseq_coref.windows import even_chunks, passages

CHUNK_WORDS = 1200


def training_chunks(documents: Iterable[Document], words: int) -> list[Document]:
    """All of every document, in passages short enough to train on."""
    return [chunk for d in documents for chunk in passages(d, even_chunks(d, words))]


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
