"""The server's speed beside `pipe`'s, and its memory over many requests, on the loopback address.

python benchmarks/server.py TEXTS.tsv [--model english-fast] [--texts 200]

TEXTS.tsv has a column `Text`, as GAP's files do. Processor time is given beside wall time, since a
busy machine stretches only the second.
"""

import csv
import json
import time
from argparse import ArgumentParser
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

import psutil
import torch
from served import served

from fairseq_coref import Resolver

CLIENTS = 16
SHORT = "Marie lost her keys."


def post_all(port: int, texts: list[str]) -> None:
    waiting = iter(texts)

    def client(_: int) -> None:
        connection = HTTPConnection("127.0.0.1", port, timeout=120)
        for text in waiting:
            connection.request("POST", "/resolve", json.dumps({"text": text}))
            answer = connection.getresponse()
            assert json.load(answer).get("text") == text, answer.status

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, range(CLIENTS)))


def timed(run: Callable[[list[str]], object], process: psutil.Process, texts: list[str]):
    wall, used = time.perf_counter(), sum(process.cpu_times()[:2])
    run(texts)
    return time.perf_counter() - wall, sum(process.cpu_times()[:2]) - used


def compare(resolver: Resolver, server: psutil.Process, port: int, texts: list[str]) -> None:
    """In alternating rounds, so that both meet the same load. The first only warms them up."""
    runs = {
        "pipe": (lambda own: [d.entities for d in resolver.pipe(own)], psutil.Process()),
        f"{CLIENTS} clients": (lambda own: post_all(port, own), server),
    }
    first, *rounds = (texts[start::4] for start in range(4))
    for run in runs.values():
        timed(*run, first)
    times = [{name: timed(*run, own) for name, run in runs.items()} for own in rounds]
    words = sum(len(text.split()) for own in rounds for text in own)
    for name in runs:
        wall, used = (sum(own[name][kind] for own in times) for kind in (0, 1))
        print(f"{name}: {words / wall:,.0f} words a second, {words / used:,.0f} by processor time")


def beside_a_book(port: int, texts: list[str]) -> None:
    """How long one sentence waits, alone and while all the texts are resolved as one."""

    def wait(text: str) -> float:
        started = time.perf_counter()
        post_all(port, [text])
        return time.perf_counter() - started

    alone, beside = [wait(SHORT) for _ in range(20)], []
    with ThreadPoolExecutor(1) as pool:
        book = pool.submit(wait, "\n\n".join(texts))
        while not book.done():
            beside.append(wait(SHORT))
            time.sleep(0.2)
    print(
        f"one sentence: {median(alone):.2f} s alone; {median(beside):.2f} s, and at most "
        f"{max(beside):.2f}, beside a text that took {book.result():.1f} s"
    )


def watch_memory(server: psutil.Process, port: int, requests: int) -> None:
    step = requests // 5
    for done in range(step, 5 * step + 1, step):
        post_all(port, [f"Ana paid {n}. She left." for n in range(done - step, done)])
        print(f"after {done:,} more requests: {server.memory_info().rss / 1e6:,.0f} MB", flush=True)


if __name__ == "__main__":
    parser = ArgumentParser()
    parser.add_argument("path", type=Path)
    parser.add_argument("--model", default="english-fast")
    parser.add_argument("--texts", type=int, default=200)
    parser.add_argument("--requests", type=int, default=10_000)
    options = parser.parse_args()
    with options.path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[: options.texts]
    texts, own = [row["Text"] for row in rows], Resolver.load(options.model)
    torch.set_num_threads(1)
    with served(options.model) as (server, port):
        compare(own, server, port, texts)
        watch_memory(server, port, options.requests)
        beside_a_book(port, texts)
