"""Score a model on GAP: does the pronoun share an entity with each of two names?

python examples/gap.py gap-validation.tsv [MODEL]
"""

import csv
import sys
from collections import Counter
from pathlib import Path

from fairseq_coref import Entity, Resolver

path, model = [*sys.argv[1:], "english"][:2]
with Path(path).open(encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def mentions(entity: Entity, start: int, text: str) -> bool:
    """A mention stands for a name if either holds the other, and it adds three words at most."""
    end = start + len(text)
    return any(
        (start <= m.start_char and m.end_char <= end)
        or (
            m.start_char <= start
            and end <= m.end_char
            and len(m.text.split()) <= len(text.split()) + 3
        )
        for m in entity.mentions
    )


counts: Counter[tuple[str, bool, bool]] = Counter()
documents = Resolver.load(model).pipe(row["Text"] for row in rows)
for row, document in zip(rows, documents, strict=True):
    pronoun = int(row["Pronoun-offset"]), row["Pronoun"]
    chains = [
        e for e in document.entities if any((m.start_char, m.text) == pronoun for m in e.mentions)
    ]
    gender = "feminine" if row["Pronoun"].lower() in ("she", "her", "hers") else "masculine"
    for name in "AB":
        linked = any(mentions(chain, int(row[f"{name}-offset"]), row[name]) for chain in chains)
        for group in gender, "overall":
            counts[group, row[f"{name}-coref"] == "TRUE", linked] += 1

for group in "overall", "feminine", "masculine":
    right, wrong = (
        counts[group, True, True],
        counts[group, True, False] + counts[group, False, True],
    )
    print(f"{group} F1 {200 * right / (2 * right + wrong):.1f}")
