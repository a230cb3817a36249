"""growth.py [DOCUMENTS...]: the time and memory of `gather` on made-up rows.

Each has 120 words and six named entities. One is "John Smith" in every document, and one a firm.
The others are drawn by Zipf's law from as many people and bodies as there are documents.
"""

import json
import os
import sys
from pathlib import Path
from random import Random
from subprocess import Popen
from tempfile import TemporaryDirectory

from fairseq_coref.settling.across.lexicon import load_lexicon

lexicon = load_lexicon()
WORDS, GIVEN = list(lexicon.rows), list(lexicon.genders)
SURNAMES = [word for word in lexicon.bearers if word not in lexicon.genders]


def row(number: int, size: int) -> dict:
    random = Random(number)
    named = [("John Smith", "person"), ("Northwind Traders", "organization")]
    for place in range(4):
        own = Random(int(size ** random.random()))
        given, surname = own.choice(GIVEN).title(), own.choice(SURNAMES).title()
        person = random.choice([f"{given} {surname}"] * 3 + [f"Dr. {surname}"])
        named.append((person, "person") if place else (f"{surname} Group", "organization"))
    return {
        "doc_key": str(number),
        "sentences": [[*name.split(), *random.choices(WORDS, k=18)] for name, _ in named],
        "clusters": [[[20 * n, 20 * n + 1], [20 * n + 9, 20 * n + 9]] for n in range(len(named))],
        "names": [name for name, _ in named],
        "aliases": [[name] for name, _ in named],
        "types": [kind for _, kind in named],
    }


print("| Documents | Processor seconds | MB |\n|---|---|---|")
for size in map(int, sys.argv[1:] or (1_000, 10_000, 100_000)):
    with TemporaryDirectory() as folder:
        with Path(folder, "rows.jsonl").open("w") as file:
            file.writelines(json.dumps(row(number, size)) + "\n" for number in range(size))
        command = "fairseq-coref gather rows.jsonl --out out.jsonl --table entities.csv"
        _, status, used = os.wait4(Popen(command.split(), cwd=folder).pid, 0)
        assert status == 0
        print(f"| {size:,} | {used.ru_utime + used.ru_stime:.1f} | {used.ru_maxrss // 1024} |")
