"""The processor time of each feature through each way in, on one sentence and on a book.

OMP_NUM_THREADS=1 python benchmarks/interfaces.py BOOK.txt [MODEL]

The command's time includes its start. Every other way in has its model loaded already.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import psutil
import spacy
from langchain_core.documents import Document
from served import COMMAND, served

from fairseq_coref import Resolver
from fairseq_coref.resolving.langchain import CorefChunker

SENTENCE = "When Marie got home she saw that her brother had lost his keys, so she rang him."

Run = Callable[[str], object]


def in_python(resolver: Resolver) -> dict[str, Run]:
    return {
        "entities": lambda text: [entity.name for entity in resolver(text).entities],
        "resolved text": lambda text: resolver(text).resolved_text(),
        "chunks": lambda text: list(resolver(text).chunks()),
        "profiles": lambda text: [person.profile for person in resolver(text).people],
        "view": lambda text: resolver(text)._repr_html_(),
    }


def command(model: str, output: str, text: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "text.txt")).write_text(text, encoding="utf-8")
        flags = "--model", model, "--format", output
        subprocess.run([*COMMAND, "resolve", path, *flags], capture_output=True, check=True)


def post(port: int, route: str, text: str) -> None:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", route, json.dumps({"text": text}))
    answer = connection.getresponse()
    assert answer.read() and answer.status == 200, answer.status


def ways_in(model: str, port: int) -> Iterator[tuple[str, str, Run]]:
    resolver = Resolver.load(model)
    yield from (("Python", feature, run) for feature, run in in_python(resolver).items())
    outputs = {"entities": "jsonl", "resolved text": "resolved", "view": "html"}
    for feature in *in_python(resolver), "network":
        yield "command", feature, partial(command, model, outputs.get(feature, feature))
    routes = {
        "entities": "/resolve",
        "resolved text": "/resolve?resolved_text=true",
        "chunks": "/resolve?chunk_words=200",
        "view": "/view",
    }
    yield from (("server", feature, partial(post, port, own)) for feature, own in routes.items())
    nlp = spacy.blank("en")
    nlp.add_pipe("fairseq_coref", config={"model": model})
    yield "spaCy", "entities", nlp
    chunker = CorefChunker(resolver)
    yield "LangChain", "chunks", lambda text: chunker.transform_documents([Document(text)])


def seconds(run: Run, texts: list[str], server: psutil.Process) -> float:
    def used() -> float:
        children = psutil.Process().cpu_times()[2:4]
        return time.process_time() + sum(children) + sum(server.cpu_times()[:2])

    before = used()
    for text in texts:
        run(text)
    return (used() - before) / len(texts)


if __name__ == "__main__":
    path, model = [*sys.argv[1:], "english-fast"][:2]
    book = Path(path).read_text(encoding="utf-8")
    with served(model) as (server, port):
        print(f"{'':26}{'sentence, ms':>14}{f'{len(book.split()):,} words, s':>18}")
        for way, feature, run in ways_in(model, port):
            run(SENTENCE)
            short = seconds(run, [SENTENCE] * (1 if way == "command" else 30), server)
            long = seconds(run, [book], server)
            print(f"{way:11}{feature:15}{1000 * short:14.1f}{long:18.1f}", flush=True)
