"""lexicon.py PASSAGES VECTORS WORDNET CENSUS WHOLE HALF: what is known of words and names.

HALF has the links of only half of the articles.
"""

import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import regex
from choose import is_for_lexicon
from wordnet import WordNet

from fairseq_coref.core.files import read_lines
from fairseq_coref.settling.across.forms import spelling_of
from fairseq_coref.settling.across.lexicon import Lexicon, Sense

MIN_BEARERS = 3


def ordinary(rows: list[dict], common_nouns: set[str]) -> frozenset[str]:
    """Judged where a capital would neither start a sentence nor be part of a longer name."""
    lone = regex.compile(r"(?<=\b[a-z]+ )[A-Za-z]+\b(?! (?:of )?[A-Z])")
    counts = Counter(word for row in rows for word in lone.findall(row["text"]))
    counts.update(2 * [noun for noun in common_nouns if noun.isalpha()])
    lower = (word for word in counts if word.islower() and counts[word] > 1)
    return frozenset(w for w in lower if counts[w] > counts[w.title()] + counts[w.upper()])


def bearers(path: Path) -> Counter[str]:
    """In 100,000 people."""
    rows = (line.split() for line in read_lines(path))
    counts = {name.lower(): round(1000 * float(percent)) for name, percent, *_ in rows}
    return Counter({name: count for name, count in counts.items() if count >= MIN_BEARERS})


def senses(rows: list[dict], known: dict[str, Sense]) -> dict[str, Sense]:
    """WordNet's, with the names that links add."""
    links: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for row in rows:
        for start, end, target in row["links"]:
            if not row["text"][start:end].islower():
                links[spelling_of(row["text"][start:end])].add((row["article"], target))
    table = dict(known)
    for name, own in sorted(links.items()):
        targets = Counter(sorted(target for _, target in own))
        ((target, count),) = targets.most_common(1)
        if name in known:
            table[name] = known[name]._replace(uses=known[name].uses + len(own))
        elif len(own) > 1:
            target = spelling_of(target)
            target = known[target].target if target in known else target
            table[name] = Sense(target, round(count / len(own), 2), len(own), ())
    return dict(sorted(table.items()))


if __name__ == "__main__":
    passages, vectors, wordnet_folder, census, whole, half = map(Path, sys.argv[1:])
    rows = list(map(json.loads, read_lines(passages)))
    wordnet, read = WordNet(wordnet_folder), np.load(vectors)
    men, women = (bearers(census / f"dist.{sex}.first") for sex in ("male", "female"))
    given = men | women
    shared = (
        {word: row for row, word in enumerate(read["words"].tolist())},
        read["vectors"],
        ordinary(rows, wordnet.common_nouns),
        dict(bearers(census / "dist.all.last") | given),
        {n: 1 if men[n] > women[n] else -1 for n in given if given[n] > 20 * min(men[n], women[n])},
        wordnet.clues(),
    )
    Lexicon(*shared, senses(rows, wordnet.senses())).save(whole)
    Lexicon(*shared, senses(list(filter(is_for_lexicon, rows)), wordnet.senses())).save(half)
