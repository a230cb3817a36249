"""How often a corpus's sentences, one at a time, are detected as its language.

python benchmarks/languages.py LANGUAGE CORPUS
"""

import sys
from pathlib import Path

from fairseq_coref.formats import read_corpus
from fairseq_coref.text.detection import detect_language, foreign_language

language, corpus = sys.argv[1:]
space = "" if language in ("zh", "ja") else " "
sentences = [own for d in read_corpus(Path(corpus), lenient=True) for own in d.sentences]
texts = [space.join(word.text for word in own if not word.is_empty) for own in sentences]
for sizes in range(10, 30), range(30, sys.maxsize):
    right = [detect_language(text) == language for text in texts if len(text) in sizes]
    print(f"from {sizes.start} characters: {sum(right)} of {len(right)}")
print(f"an English model warns of {sum(map(bool, map(foreign_language, sentences)))}")
