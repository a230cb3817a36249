"""Token and sentence F1 of the raw path, against a corpus's own.

python examples/benchmark/tokens.py LANGUAGE CORPUS

The text is the corpus's, where it has `# text` lines, and else its words as Moses joins them. For
Chinese and Japanese, spaces are taken out. Sentences run on, with no line breaks to give them away.
"""

import sys
from itertools import accumulate, chain, pairwise
from pathlib import Path

from sacremoses import MosesDetokenizer

from fairseq_coref.formats import read_corpus
from fairseq_coref.text.raw import TextSplitter

language, corpus = sys.argv[1:]
splitter, joiner = TextSplitter(language), MosesDetokenizer(language)
counts = {"tokens": [0, 0], "sentences": [0, 0]}


def spans(texts: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate((len("".join(text.split())) for text in texts), initial=0)))


for document in read_corpus(Path(corpus), lenient=True):
    gold = [[word.text for word in own if not word.is_empty] for own in document.sentences]
    given = [line[9:] for line in document.source.lines if line.startswith("# text = ")]
    is_spaced = given == [" ".join(own) for own in gold]
    text = " ".join(given if given and not is_spaced else map(joiner.detokenize, gold))
    text = text.replace(" ", "") if language in ("zh", "ja") else text
    found = [[token.text for token in own] for own in splitter.split(text)]
    for name, cut in (
        ("tokens", lambda s: list(chain(*s))),
        ("sentences", lambda s: list(map("".join, s))),
    ):
        key, response = spans(cut(gold)), spans(cut(found))
        counts[name][0] += 2 * len(key & response)
        counts[name][1] += len(key) + len(response)
print(language, {name: round(100 * right / total, 1) for name, (right, total) in counts.items()})
