"""A file on standard input to JSON on standard output, within limits of memory and time.

A few bytes of PDF can unpack to gigabytes inside PDFium, where only the system can stop them.
"""

import json
import sys
from contextlib import suppress
from importlib import import_module

from fairseq_coref.core.errors import InputError
from fairseq_coref.text.office.extracted import MAX_MEMORY, MAX_SECONDS


def main(kind: str) -> None:
    data = sys.stdin.buffer.read()
    extract = import_module(f"{__package__}.{kind}").extract
    with suppress(ImportError, ValueError, OSError):  # Windows has none, and they may be lower
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY + 2 * len(data),) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS,) * 2)
    try:
        print(json.dumps(extract(data)._asdict()))
    except InputError as error:
        print(json.dumps({"error": str(error)}))


if __name__ == "__main__":
    main(sys.argv[1])
