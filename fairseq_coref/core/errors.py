"""The error that users see as a message rather than a traceback."""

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
def reported_as_damaged(folder: Path) -> Iterator[None]:
    """For reading what this package stored, which fails only if it was cut short or edited."""
    try:
        yield
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder}: incomplete or damaged ({error}). Copy or make it again."
        ) from None
