"""How often the rule for heads finds the tree's, in mentions of several words.

python benchmarks/heads.py CORPUS.conllu LANGUAGE
"""

import sys
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.heads import head_of
from fairseq_coref.formats import read_corpus
from fairseq_coref.text.head_rules import guess_head

corpus, language = sys.argv[1:]
right = first = total = 0
for document in (replace(own, language=language) for own in read_corpus(Path(corpus))):
    for mention in document.mentions:
        if mention.start < mention.end and (head := head_of(mention, document)) is not None:
            right += guess_head(mention, document) == head
            first += mention.start == head
            total += 1
print(f"of {total} mentions, the rule: {right / total:.1%}; the first word: {first / total:.1%}")
