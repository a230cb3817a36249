"""The share of correctly found mentions whose entity has the right type.

python benchmarks/english/entity_types.py KEY RESPONSE
"""

import sys
from pathlib import Path
from statistics import mean

from fairseq_coref.core.document import kind_of
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.formats import read_corpus
from fairseq_coref.scoring.pairing import pair_documents

right = []
for key, response in pair_documents(*(read_corpus(Path(path)) for path in sys.argv[1:3])):
    key = Omissions().drop_empty_nodes(key)  # a response in jsonlines has none
    gold = {mention.span: mention.kind for mention in key.mentions}
    for entity in response.entities:
        right += [gold[m.span] == kind_of(entity) for m in entity if gold.get(m.span)]
print(f"types: {100 * mean(right):.1f}% of {len(right):,} mentions")
