"""Keep Python's garbage collector out of work that only builds."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without_collections(to_keep: bool = True) -> Iterator[None]:
    """Searching for garbage takes a tenth of importing torch or resolving a book, and half of
    loading a corpus. What is built `to_keep` is seldom searched afterwards either."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if to_keep and not gc.get_freeze_count():
            gc.freeze()
            gc.unfreeze()  # into the oldest generation, without being searched in each on the way
        if was_enabled:
            gc.enable()
