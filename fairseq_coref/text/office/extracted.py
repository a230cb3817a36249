"""What comes out of a file, and how much may."""

from typing import Any, NamedTuple

MAX_BYTES = 500_000_000  # of a file, and of all that a Word file unpacks to
MAX_XML_BYTES = 100_000_000
MAX_MEMORY = 2**30  # beyond the file's own bytes
MAX_SECONDS = 300  # of the processor


class Extracted(NamedTuple):
    text: str
    fields: dict[str, Any]
    warnings: list[str]
