"""How many of the words in characters' profiles are right, by a treebank's own trees and entities.

python benchmarks/english/profiles.py KEY.conllu [MODEL]

The model reads the raw text. A character stands for the key's entity that has most of its mentions.
A listed word is right if the key's tree gives it the same role for a mention of that entity.
"""

import sys
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from pathlib import Path

from raw_text import raw_text
from replacements import word_starts

from fairseq_coref import Resolver
from fairseq_coref.core.document import ROOT, Syntax
from fairseq_coref.core.zeros import overt_before
from fairseq_coref.formats import read_corpus
from fairseq_coref.text.tree import Tree
from fairseq_coref.writing.characters.profiles import roles_of


def gold_tree(key):
    overt, grammar = overt_before(key), []
    for position, word in enumerate(key.words):
        if not word.is_empty:
            columns = key.source.lines[word.line].split("\t")
            step = 0 if word.parent == ROOT else overt[word.parent] - overt[position]
            grammar.append(Syntax(columns[4], step, columns[7]))
    return Tree(replace(key, grammar=tuple(grammar)))


keys, counts, wanted = read_corpus(Path(sys.argv[1])), Counter(), 0
for key, document in zip(
    keys, Resolver.load(*sys.argv[2:3]).pipe(map(raw_text, keys)), strict=True
):
    tree, starts = gold_tree(key), word_starts(key, document.text)
    said = [{own for m in e for own in roles_of(tree, tree.head_of(m))} for e in key.entities]
    spanning = {m[:2]: n for n, e in enumerate(key.entities) for m in e}
    for person in document.people:
        spans = (
            (bisect_right(starts, m.start_char) - 1, bisect_right(starts, m.end_char - 1) - 1)
            for m in person.mentions
        )
        votes = Counter(spanning[own] for own in spans if own in spanning)
        right = said[votes.most_common(1)[0][0]] if votes else set()
        wanted += len(right)
        for role, uses in person.profile.words.items():
            for _, end in (place for use in uses for place in use.places):
                counts[role, (role, bisect_right(starts, end - 1) - 1) in right] += 1
for role in "does", "undergoes", "has", "is":
    listed = counts[role, True] + counts[role, False]
    print(f"{role}: {counts[role, True] / max(1, listed):.1%} of {listed}")
found = sum(count for (_, is_right), count in counts.items() if is_right)
print(f"all: {found / counts.total():.1%} of {counts.total()}; {found / wanted:.1%} of the key's")
