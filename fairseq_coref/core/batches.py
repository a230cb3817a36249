"""Group a stream into batches of bounded size."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_BATCH_WORDS = 2000
_BATCH_DOCUMENTS = 64

T = TypeVar("T")


def in_batches(
    items: Iterable[T],
    words_in: Callable[[T], int],
    max_words: int = _BATCH_WORDS,
    max_items: int = _BATCH_DOCUMENTS,
) -> Iterator[list[T]]:
    """Consecutive items, up to a bound on their words and their number."""
    batch: list[T] = []
    words = 0
    for item in items:
        size = words_in(item)
        if batch and words + size > max_words:
            yield batch
            batch, words = [], 0
        batch.append(item)
        words += size
        if words >= max_words or len(batch) >= max_items:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch
