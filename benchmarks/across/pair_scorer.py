"""pair_scorer.py MODEL ROWS KEY: would the paper's masked pair scorer help `gather`?

MODEL is a span ranker pretrained on links, and ROWS is as for score.py. The pairs are entities of
two documents whose names share a word. It prints how often a pair with one title outranks one
with two.
"""

import json
import sys
from collections import defaultdict
from itertools import chain, combinations
from pathlib import Path

import torch
from scipy.stats import mannwhitneyu

from fairseq_coref import gather
from fairseq_coref.core.document import MASK, Document, Mention, Word
from fairseq_coref.core.files import read_lines
from fairseq_coref.networks.span_ranker.folder import load_span_ranker

sys.path.append(str(Path(__file__).parents[2] / "examples/bundled/gather"))
from titles import gum_titles, title_of

CONTEXT, BEARERS = 20, 8  # words on each side; entities for each word of a name


def masked(row, start, end):
    words = list(chain(*row["sentences"]))
    before, after = words[:start][-CONTEXT:], words[end + 1 :][:CONTEXT]
    mention = Mention(len(before), len(before))
    return Document("", (tuple(map(Word, [*before, MASK, *after])),), ((mention,),))


rows, titles = list(map(json.loads, read_lines(Path(sys.argv[2])))), gum_titles(Path(sys.argv[3]))
entities, by_word = [], defaultdict(list)
for row, ids in zip(rows, gather(rows).entity_ids, strict=True):
    for spans, aliases, own_id in zip(row["clusters"], row["aliases"], ids, strict=True):
        if aliases and (title := title_of(spans, titles.get(row["doc_key"], {}))):
            for word in filter(str.istitle, set(aliases[0].split()) - {"The"}):
                by_word[word].append(len(entities))
            entities.append((row["doc_key"], title, own_id, masked(row, *spans[0])))
pairs = {pair for own in by_word.values() for pair in combinations(own[:BEARERS], 2)}
network, scores = load_span_ranker(Path(sys.argv[1])), defaultdict(lambda: ([], []))
for one, other in ((entities[a], entities[b]) for a, b in pairs):
    if one[0] != other[0]:
        with torch.no_grad():
            score = float(network.score_across([one[3]], [other[3]]))
        scores["joined by gather" if one[2] == other[2] else "left apart"][
            one[1] == other[1]
        ].append(score)
for name, (wrong, right) in scores.items():
    share = mannwhitneyu(right, wrong).statistic / len(right) / len(wrong)
    print(f"{name}: {len(right)} pairs with one title, {len(wrong)} with two; {share:.0%}")
