"""Time fairseq-coref and fastcoref in turn, on the same raw text and threads.

python -m venv peer && peer/bin/pip install torch==2.13.0 fastcoref==2.1.6 transformers==4.49.0
python benchmarks/compare.py peer/bin/python DOCUMENTS CHAPTERS

DOCUMENTS and CHAPTERS are corpora. The first is also cut into short texts, and the second is joined
into a book. Each run is a process of its own, and each figure is the median of the rounds.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import accumulate, chain, cycle, takewhile
from pathlib import Path
from statistics import median

from sacremoses import MosesDetokenizer

from fairseq_coref.core.document import Word
from fairseq_coref.formats import read_corpus

HERE = Path(__file__).parent
SHORT_SENTENCES = 2

Sentence = tuple[Word, ...]


def workloads(documents: Path, chapters: Path, book_words: int) -> dict[str, list[list[Sentence]]]:
    whole = [list(document.sentences) for document in read_corpus(documents)]
    short = [
        own[first : first + SHORT_SENTENCES]
        for own in whole
        for first in range(0, len(own), SHORT_SENTENCES)
    ]
    told = list(chain.from_iterable(document.sentences for document in read_corpus(chapters)))
    fitting = takewhile(lambda words: words <= book_words, accumulate(map(len, cycle(told))))
    book = [sentence for _, sentence in zip(fitting, cycle(told))]
    return {"short texts": short, "documents": whole, "book": [book]}


def run(command: list[str], texts: Path, words: int, threads: int) -> dict[str, float] | None:
    """None if the process fails, as it may for want of memory."""
    started = time.perf_counter()
    environment = os.environ | {"OMP_NUM_THREADS": str(threads), "TOKENIZERS_PARALLELISM": "false"}
    with subprocess.Popen([*command, texts], stdout=subprocess.PIPE, env=environment) as child:
        assert child.stdout
        child.stdout.readline()  # its result for one sentence
        first = time.perf_counter() - started
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        return None
    seconds = json.loads(output)
    return {
        "words/s": words / seconds["all"],
        "peak GB": usage.ru_maxrss * 1024 / 1e9,
        "first result, s": first,
        "bare encoder, words/s": words / seconds["encoder"],
        "in the encoder, %": 100 * seconds["encoder"] / seconds["all"],
    }


def report(runs: dict[str, list[dict[str, float] | None]]) -> None:
    """In brackets is each figure over the peer's."""
    peer: dict[str, float] = {}
    for name, own in runs.items():
        if not (passed := [figures for figures in own if figures]):
            print(f"  {name}: failed")
            continue
        medians = {key: median(figures[key] for figures in passed) for key in passed[0]}
        cells = [
            f"{key} {value:,.2f}" + (f" ({value / peer[key]:.2f})" if peer else "")
            for key, value in medians.items()
        ]
        print(f"  {name}: {'; '.join(cells)}", flush=True)
        peer = medians if name == "fastcoref" else peer


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("peer", help="the Python of fastcoref's environment")
parser.add_argument("documents", type=Path)
parser.add_argument("chapters", type=Path)
parser.add_argument("--models", nargs="+", default=["english", "english-fast"])
parser.add_argument("--only", nargs="+", choices=["short texts", "documents", "book"])
parser.add_argument("--book-words", type=int, default=20_000)
parser.add_argument("--threads", type=int, default=1)
parser.add_argument("--rounds", type=int, default=3)
parser.add_argument("--device", default="cpu")
args = parser.parse_args()

with tempfile.TemporaryDirectory() as folder:
    untrained, texts = f"{folder}/f-coref", Path(folder, "texts.json")
    subprocess.run([args.peer, HERE / "make_peer.py", untrained], check=True)
    commands = {"fastcoref": [args.peer, str(HERE / "time_peer.py"), untrained, args.device]}
    for model in args.models:
        commands[model] = [sys.executable, str(HERE / "time_ours.py"), model, args.device]

    join = MosesDetokenizer().detokenize
    for name, work in workloads(args.documents, args.chapters, args.book_words).items():
        if args.only and name not in args.only:
            continue
        raw = [" ".join(join([word.text for word in s]) for s in text) for text in work]
        texts.write_text(json.dumps(raw))
        words = sum(len(sentence) for text in work for sentence in text)
        print(f"{name}: {len(raw):,} text(s), {words:,} words", flush=True)
        runs: dict[str, list[dict[str, float] | None]] = {system: [] for system in commands}
        for _ in range(args.rounds):
            for system, command in commands.items():
                runs[system].append(run(command, texts, words, args.threads))
        report(runs)
