"""Cut a corpus into short documents, and take a sample of it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from fairseq_coref.core.document import Document, count_mentions
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.windows import passages
from fairseq_coref.formats.conllu import empty_nodes_of


def cut_document(document: Document, sentences: int, omissions: Omissions) -> Iterator[Document]:
    """Pieces of equal length, as near to `sentences` as the document allows."""
    total = len(document.sentences)
    count = round(total / sentences)
    if count < 2:
        yield document
        return
    cuts = [document.sentence_starts[total * number // count] for number in range(count + 1)]
    document = replace(document, empty_nodes=empty_nodes_of(document))  # a piece has no source
    pieces = list(passages(document, (range(*bounds) for bounds in pairwise(cuts))))
    kept = sum(count_mentions(piece.entities) for piece in pieces)
    omissions.counts["mentions across a cut"] += count_mentions(document.entities) - kept
    omissions.count_other_columns(document)
    for number, piece in enumerate(pieces, 1):
        yield replace(piece, name=f"{document.key}-{number}", part=0)


def sample_words(documents: Sequence[Document], words: int, seed: int) -> list[Document]:
    """Whole documents at random, in their own order, until they reach `words`.

    With one seed, a smaller sample is part of a larger one.
    """
    chosen = []
    for index in random.Random(seed).sample(range(len(documents)), len(documents)):
        chosen.append(index)
        words -= len(documents[index].words)
        if words <= 0:
            return [documents[index] for index in sorted(chosen)]
    total = sum(len(document.words) for document in documents)
    raise InputError(f"--words asks for more than the corpus's {total:,} words.")
