"""Coreference resolution as a fairseq plugin.

The names below are the whole Python interface. Each is imported on first use, so that scoring and
converting start at once. fairseq finds the plugin through `tasks/register.py`.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fairseq_coref.core.errors import InputError
    from fairseq_coref.resolving.corpora import read_corpus, score
    from fairseq_coref.resolving.gathering import gather
    from fairseq_coref.resolving.resolver import Resolver
    from fairseq_coref.resolving.results import Document, Entity, Mention

__version__ = "0.2.0"
__all__ = [
    "Document",
    "Entity",
    "InputError",
    "Mention",
    "Resolver",
    "gather",
    "read_corpus",
    "score",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    homes = {"Resolver": "resolving.resolver", "InputError": "core.errors"}
    homes["gather"] = "resolving.gathering"
    homes |= dict.fromkeys(("read_corpus", "score"), "resolving.corpora")
    return getattr(import_module(f"{__name__}.{homes.get(name, 'resolving.results')}"), name)
