"""Coreference resolution as a fairseq plugin.

Nothing is imported here, so that scoring and converting start at once. fairseq finds the plugins
in `tasks/` and `models/` by itself.
"""

__version__ = "0.1.0"
