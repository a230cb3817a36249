"""Talk to the Hugging Face hub about the files that are needed, and nothing else."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from fairseq_coref.core.errors import InputError

_TRANSFERS = ("http_get", "xet_get")  # the client's functions that fetch a file's bytes


@contextmanager
def without_telemetry() -> Iterator[None]:
    """The client would otherwise fetch a list of programs, to report which one is calling it."""
    from huggingface_hub import constants

    before, constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_TELEMETRY, True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_TELEMETRY = before


@contextmanager
def reported_as_dropped(name: str) -> Iterator[None]:
    """The client's two transports raise errors of many types, which transformers may wrap."""
    from huggingface_hub.errors import HTTPError

    try:
        yield
    except Exception as error:
        cause = error.__cause__ if _is_of_transfer(error.__cause__) else error
        if not _is_of_transfer(cause) and (
            isinstance(error, OSError) or not isinstance(error, HTTPError)
        ):
            raise
        reason = str(cause).partition("\n")[0].rstrip(".") or type(cause).__name__
        raise InputError(
            f"{name}: the download failed ({reason}). Run it again to resume: the files that "
            "arrived whole are kept."
        ) from None


def _is_of_transfer(error: BaseException | None) -> bool:
    frames = traceback.walk_tb(error.__traceback__ if error else None)
    return any(frame.f_code.co_name in _TRANSFERS for frame, _ in frames)
