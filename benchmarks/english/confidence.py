"""How often links are right, by their confidence.

python benchmarks/english/confidence.py KEY PREDICTED.jsonl

A link is right if its mention and an earlier one of its entity, the nearest that the key has, are
in one entity of the key. A link from a span that the key lacks is wrong.
"""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from fairseq_coref.cli import main

with tempfile.TemporaryDirectory() as folder:
    if main(["convert", sys.argv[1], f"{folder}/key.jsonl"]):
        sys.exit(1)
    key, predicted = (
        {row["doc_key"]: row for row in map(json.loads, Path(path).read_bytes().splitlines())}
        for path in (f"{folder}/key.jsonl", sys.argv[2])
    )

verdicts = defaultdict(list)
for name, row in predicted.items():
    entity_of = {
        tuple(span): n for n, cluster in enumerate(key[name]["clusters"]) for span in cluster
    }
    for cluster, confidences in zip(row["clusters"], row["confidences"], strict=True):
        gold = [entity_of.get(tuple(span)) for span in cluster]
        for index, confidence in enumerate(confidences[1:], 1):
            earlier = [entity for entity in gold[:index] if entity is not None]
            band = (
                "above 0.9" if confidence > 0.9 else "below 0.6" if confidence < 0.6 else "between"
            )
            verdicts[band].append(earlier[-1:] == [gold[index]])

for band in "above 0.9", "between", "below 0.6":
    right, count = sum(verdicts[band]), len(verdicts[band])
    print(f"{band}: {right / max(1, count):.1%} of {count} links")
