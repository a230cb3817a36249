"""More training sequences from the same sentences."""

import math
import random
from collections.abc import Iterator, Sequence

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.data.augment.recombine import Sentences

MAX_PAIRS = 2_000_000
ALL_PAIRS = MAX_PAIRS + 1  # as a cap, it leaves none out


def sentence_pairs(
    documents: Sequence[Document], cap: int, seed: int, neighbours: bool = True
) -> Iterator[Document]:
    """Every two sentences of each document in their own order, or `cap` of them at random."""
    gap = 0 if neighbours else 1
    counts = [math.comb(max(0, len(document.sentences) - gap), 2) for document in documents]
    if sum(min(count, cap) for count in counts) > MAX_PAIRS:
        raise InputError(
            f"pairing would make more than the limit of {MAX_PAIRS:,} pairs. Give "
            "--sentence-pairs a lower number for each document."
        )
    generator = random.Random(seed)
    for document, count in zip(documents, counts, strict=True):
        sentences = Sentences(document)
        for rank in sorted(generator.sample(range(count), min(count, cap))):
            # Pairs are ranked by their second sentence, so that a book's need not be listed.
            second = (1 + math.isqrt(1 + 8 * rank)) // 2
            first, second = rank - math.comb(second, 2), second + gap
            yield sentences.join(f"{document.key}-{first + 1}+{second + 1}", [first, second])


def self_pairs(documents: Sequence[Document], between: int, seed: int) -> Iterator[Document]:
    """Each sentence twice, around `between` other sentences of its document."""
    generator = random.Random(seed)
    for document in documents:
        sentences, others = Sentences(document), len(document.sentences) - 1
        for index in range(others + 1):
            drawn = sorted(generator.sample(range(others), min(between, others)))
            chosen = [index, *(other + (other >= index) for other in drawn), index]
            yield sentences.join(f"{document.key}-{index + 1}+{index + 1}", chosen)
