"""Token and sentence F1 of the raw path, against a corpus's own.

python benchmarks/tokens.py LANGUAGE CORPUS

The text is the corpus's, where it has `# text` lines, and else its words as Moses joins them. For
Chinese and Japanese, spaces are taken out. Sentences run on, with no line breaks to give them away.
"""

import sys
from itertools import accumulate, chain, pairwise
from pathlib import Path

from sacremoses import MosesDetokenizer

from fairseq_coref.core.document import Document
from fairseq_coref.formats import read_corpus
from fairseq_coref.text.raw import TextSplitter


def overt_words(document: Document) -> list[list[str]]:
    return [[word.text for word in own if not word.is_empty] for own in document.sentences]


def raw_text(document: Document, language: str) -> str:
    gold, joiner = overt_words(document), MosesDetokenizer(language)
    given = [line[9:] for line in document.source.lines if line.startswith("# text = ")]
    is_spaced = given == [" ".join(own) for own in gold]
    text = " ".join(given if given and not is_spaced else map(joiner.detokenize, gold))
    return text.replace(" ", "") if language in ("zh", "ja") else text


def spans(texts: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate((len("".join(text.split())) for text in texts), initial=0)))


def measure(language: str, corpus: str) -> None:
    splitter, counts = TextSplitter(language), {"tokens": [0, 0], "sentences": [0, 0]}
    for document in read_corpus(Path(corpus), lenient=True):
        found = [[t.text for t in own] for own in splitter.split(raw_text(document, language))]
        for name, cut in (
            ("tokens", lambda s: list(chain(*s))),
            ("sentences", lambda s: list(map("".join, s))),
        ):
            key, response = spans(cut(overt_words(document))), spans(cut(found))
            counts[name][0] += 2 * len(key & response)
            counts[name][1] += len(key) + len(response)
    print(language, {name: round(100 * right / n, 1) for name, (right, n) in counts.items()})


if __name__ == "__main__":
    measure(*sys.argv[1:])
