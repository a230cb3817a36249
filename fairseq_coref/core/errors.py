"""The error that users see as a message rather than a traceback."""

import errno
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class InputError(Exception):
    """A mistake in a user's files or options. The message gives the place, cause and way out."""


def flag(setting: str) -> str:
    """A setting as users spell it."""
    return "--" + setting.replace("_", "-")


@contextmanager
def reported_as_full(place: Path | str, advice: str = "run it again") -> Iterator[None]:
    """For writing. The system's own error names no file."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise
        raise InputError(
            f"{place}: cannot be written whole ({error.strerror}). Make room, and {advice}."
        ) from None


@contextmanager
def reported_as_damaged(folder: Path) -> Iterator[None]:
    """For reading what this package stored, which fails only if it was cut short or edited."""
    try:
        yield
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder}: incomplete or damaged ({error}). Copy or make it again."
        ) from None
