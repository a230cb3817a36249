"""Coreference resolution as a fairseq plugin.

The names below are the whole Python interface. Each is imported on first use, so that scoring and
converting start at once. fairseq finds the plugins in `tasks/` and `models/` by itself.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fairseq_coref.errors import InputError
    from fairseq_coref.resolver import Resolver
    from fairseq_coref.results import Document, Entity, Mention

__version__ = "0.1.0"
__all__ = ["Document", "Entity", "InputError", "Mention", "Resolver"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = {"Resolver": "resolver", "InputError": "errors"}.get(name, "results")
    return getattr(import_module(f"{__name__}.{module}"), name)
