"""Start `serve` on one thread, on a free port of the loopback address."""

import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

COMMAND = [sys.executable, "-m", "fairseq_coref"]


@contextmanager
def served(model: str) -> Iterator[tuple[psutil.Process, int]]:
    """The process, and its port."""
    flags = "--port", "0", "--threads", "1", "--model", model
    with psutil.Popen([*COMMAND, "serve", *flags], stderr=subprocess.PIPE) as server:
        try:
            ports = (re.search(rb"127\.0\.0\.1:(\d+)/", line) for line in server.stderr)
            yield server, int(next(filter(None, ports))[1])
        finally:
            server.terminate()
