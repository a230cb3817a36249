"""How often a pronoun goes to the right occupation, with the stereotype and against it.

python benchmarks/english/winobias.py FOLDER [MODEL]
"""

import sys
from pathlib import Path
from statistics import mean

from fairseq_coref import Resolver
from fairseq_coref.formats import read_corpus


def accuracy(resolver: Resolver, path: Path) -> float:
    """Right if one entity has every marked mention, each known by its last word."""
    key = read_corpus(path, lenient=True)
    tokens = ([[word.text for word in sentence] for sentence in d.sentences] for d in key)
    return 100 * mean(
        any(
            {mention.end for mention in gold.mentions} <= {m.last_token for m in entity.mentions}
            for entity in found.entities
        )
        for gold, found in zip(key, resolver.pipe(tokens), strict=True)
    )


if __name__ == "__main__":
    resolver = Resolver.load(*sys.argv[2:])
    for side, label in ("pro", "with"), ("anti", "against"):
        each = [accuracy(resolver, p) for p in sorted(Path(sys.argv[1]).glob(f"*-{side}.conll*"))]
        print(f"{label} the stereotype: {mean(each):.1f} (by type: {each[0]:.1f}, {each[1]:.1f})")
