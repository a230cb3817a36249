"""One timed run, the same for both systems. `compare.py` reads what it prints."""

import json
import time
from collections.abc import Callable
from pathlib import Path

import torch

FIRST = "Marie lost her keys. She found them later."


def time_run(
    resolve: Callable[[list[str]], object], encoders: list[torch.nn.Module], path: str
) -> None:
    """`encoders` are timed inside the run, so their figure is for the very same batches."""
    print(len(str(resolve([FIRST]))), flush=True)
    texts, marks = json.loads(Path(path).read_bytes()), []

    def mark(*_: object) -> None:
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        marks.append(time.perf_counter())

    for encoder in encoders:
        encoder.register_forward_pre_hook(mark)
        encoder.register_forward_hook(mark)
    started = time.perf_counter()
    resolve(texts)
    seconds = time.perf_counter() - started
    print(json.dumps({"all": seconds, "encoder": sum(marks[1::2]) - sum(marks[::2])}))
