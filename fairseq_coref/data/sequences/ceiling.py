"""What is left of gold entities once they are split into windows and merged again."""

from collections.abc import Sequence

from fairseq_coref.core.document import Document
from fairseq_coref.core.windows import passages, sliding_windows, word_range
from fairseq_coref.data.sequences.merge import merge_windows
from fairseq_coref.scoring.scores import Scores, score


def ceiling(documents: Sequence[Document], sentences: int) -> Scores:
    """The scores of a model that gets every window of this many sentences right."""
    return score((document, _split_and_merge(document, sentences)) for document in documents)


def _split_and_merge(document: Document, sentences: int) -> Document:
    windows = sliding_windows(document, sentences)
    parts = passages(document, (word_range(document, window) for window in windows))
    gold = zip(windows, (part.entities for part in parts), strict=True)
    return document.with_entities(merge_windows(document, gold))
