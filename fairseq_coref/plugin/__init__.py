"""All that fairseq registers or calls."""

import sys
from functools import cache
from importlib import import_module

from fairseq_coref.plugin.early_import import import_fairseq

if sys.version_info >= (3, 14):
    import_fairseq()

_REGISTERING = (
    "tasks.coref",
    "tasks.links",
    "models.pointer",
    "models.span_ranker",
    "tex2kor.model",
    "criterions.coref",
    "tokenizers",
    "two_rate_adam",
)


@cache
def register() -> None:
    """For fairseq in this process too, as it skips the --user-dir of an imported package."""
    import_module(f"{__name__}.fairseq_compat").apply()
    for name in _REGISTERING:
        import_module(f"{__name__}.{name}")
