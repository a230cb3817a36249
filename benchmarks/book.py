"""Time a long text, and check that a character of its first and last chapters is one entity.

python benchmarks/book.py CHAPTERS.jsonl WORDS [MODEL]

The chapters are a corpus in jsonlines, joined until they reach WORDS words between spaces.
"""

import json
import re
import resource
import sys
import time
from itertools import chain, cycle
from pathlib import Path

from fairseq_coref import Resolver

NAME = "Ottoline Verhaegen"
OPENING = f"{NAME} opened the shop at dawn. She had owned it for years."
ENDING = f"At last {NAME} locked the door. She went home."

path, wanted, model = [*sys.argv[1:], "english"][:3]
rows = map(json.loads, Path(path).read_bytes().splitlines())
paragraphs, words = [], 0
for sentence in cycle(chain.from_iterable(row["sentences"] for row in rows)):
    paragraphs.append(re.sub(r" (?=[.,;:!?”]|['’]\w|n['’]t)|(?<=“) ", "", " ".join(sentence)))
    words += len(paragraphs[-1].split())
    if words >= int(wanted):
        break

resolver = Resolver.load(model)
resolver(OPENING)
started = time.process_time()
document = resolver("\n\n".join([OPENING, *paragraphs, ENDING]))
holders = [entity for entity in document.entities if any(m.text == NAME for m in entity.mentions)]
seconds = time.process_time() - started

print(f"{words:,} words: {1000 * seconds / words:.2f} ms of processor time a word")
print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9:.2f} GB")
print(f"{NAME}:", [[mention.text for mention in entity.mentions] for entity in holders])
