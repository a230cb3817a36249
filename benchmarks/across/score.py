"""score.py ROWS TRAIN DEV: `gather` against the Wikipedia titles of GUM's entities.

ROWS is what `resolve --singletons` wrote for TRAIN and DEV. Each predicted entity with a title
should be joined to those of other documents that have the title too. Precision and recall of these
partners are averaged over the entities that have any.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import fmean

from fairseq_coref import gather
from fairseq_coref.core.files import read_lines

sys.path += (str(Path(__file__).parents[2] / "examples/bundled" / own) for own in ("", "gather"))
from kept_out import GUM_GENRES
from titles import gum_titles, title_of


def partners(labels: dict[tuple[str, int], str]) -> dict[tuple[str, int], set]:
    groups = defaultdict(set)
    for entity, label in labels.items():
        groups[label].add(entity)
    return {e: {own for own in groups[label] if own[0] != e[0]} for e, label in labels.items()}


rows = [json.loads(line) for line in read_lines(Path(sys.argv[1]))]
train, dev = (gum_titles(Path(path)) for path in sys.argv[2:])
titles, ids, names = {}, {}, {}
for row, own_ids in zip(rows, gather(rows).entity_ids, strict=True):
    for number, spans in enumerate(row["clusters"]):
        entity, key = (row["doc_key"], number), train.get(row["doc_key"]) or dev.get(row["doc_key"])
        if title := title_of(spans, key or {}):
            titles[entity], ids[entity] = title, own_ids[number]
            names[entity] = row["names"][number].lower().removeprefix("the ")

learned = {name for name in train if name.split("_")[1] not in GUM_GENRES}
parts = {"All": {*train, *dev}, "Learned from": learned, "Held out": {*train, *dev} - learned}
true = partners(titles)
print("| Documents | Joined by | Precision | Recall | F1 |\n|---|---|---|---|---|")
for part, documents in parts.items():
    for method, ours in ("Equal names", partners(names)), ("`gather`", partners(ids)):
        pairs = [(ours[entity], true[entity]) for entity in true if entity[0] in documents]
        p = 100 * fmean(len(a & b) / len(a) for a, b in pairs if a)
        r = 100 * fmean(len(a & b) / len(b) for a, b in pairs if b)
        f1 = 2 * p * r / (p + r)
        print(f"| {part}, {len(documents)} | {method} | {p:.1f} | {r:.1f} | {f1:.1f} |")
