"""Show that time and memory grow in step with the input, on the shapes that could break that.

python benchmarks/growth.py --model english-fast
"""

import json
import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from rich.console import Console
from rich.table import Table

STORIES = Path(__file__).parents[1] / "examples/sample/train.jsonl"


def words() -> Iterator[str]:
    rows = map(json.loads, STORIES.read_text().splitlines())
    return cycle([word for row in rows for sentence in row["sentences"] for word in sentence])


def prose(size: int) -> str:
    return " ".join(islice(words(), size)).replace(" .", ".")


def paragraphs(size: int) -> str:
    return prose(size).replace(". He ", ".\n\nHe ")


def tiny_documents(size: int) -> str:
    return "".join(f'{{"text": "Ana {n} left. She waved."}}\n' for n in range(size))


def unpunctuated(size: int) -> str:
    return " ".join(islice(filter(str.isalpha, words()), size)).lower()


# What is counted, its full number, how the input is written, its extension, and the output format.
CASES = [
    ("tiny documents", 20_000, tiny_documents, "jsonl", "jsonl"),
    ("words with no punctuation", 200_000, unpunctuated, "txt", "jsonl"),
    ("bytes on one line", 2_000_000, lambda size: prose(size // 2)[:size], "txt", "jsonl"),
    ("words as html", 200_000, paragraphs, "txt", "html"),
    ("words as resolved", 200_000, paragraphs, "txt", "resolved"),
]


def cost(model: str, text: str, extension: str, output: str) -> tuple[float, float]:
    """Processor seconds, which other jobs on the machine hardly change, and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"input.{extension}")
        path.write_text(text)
        command = ["resolve", str(path), "--model", model, "--format", output, "--threads", "1"]
        job = subprocess.Popen(
            [sys.executable, "-m", "fairseq_coref", *command], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(job.pid, 0)
    if status:
        sys.exit(1)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="english-fast")
    parser.add_argument("--share", type=float, default=1, help="of the full sizes (default: 1)")
    options = parser.parse_args()
    start_seconds, start_memory = cost(options.model, prose(20), "txt", "jsonl")
    table = Table("Input", "Seconds at 1/4", "in full", "MB at 1/4", "in full", box=None)
    for unit, full, write, *forms in CASES:
        size = round(full * options.share)
        costs = [cost(options.model, write(n), *forms) for n in (size // 4, size)]
        seconds = [f"{own - start_seconds:.1f}" for own, _ in costs]
        memory = [f"{own - start_memory:.0f}" for _, own in costs]
        table.add_row(f"{size:,} {unit}", *seconds, *memory)
    Console(width=100).print(table)
    print(f"Beyond the {start_seconds:.1f} s and {start_memory:.0f} MB of one sentence.")


if __name__ == "__main__":
    main()
