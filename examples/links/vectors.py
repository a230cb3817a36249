"""Train word2vec vectors with gensim, as a stand-in where GloVe's are not at hand.

python examples/links/vectors.py OUT.bin PATH...

Each path is English text or a corpus, as for `fairseq-coref resolve`.
"""

import sys
from pathlib import Path

from gensim.models import Word2Vec

from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.inputs import InputReader, input_files
from fairseq_coref.text.cues import normalize
from fairseq_coref.text.intake import take_in
from fairseq_coref.text.raw import TextSplitter

out, *paths = map(Path, sys.argv[1:])
splitter, sentences = TextSplitter(), []
for item in InputReader(in_pieces=True).read(input_files(paths, out)):
    if isinstance(item, InputError):
        sys.exit(f"error: {item}")
    is_raw = isinstance(item.content, str)
    document = take_in(item.name, item.content, splitter) if is_raw else item.content
    sentences += [[normalize(word.text).lower() for word in own] for own in document.sentences]

# A narrow window tells of a word's grammar, which finding mentions needs. One worker is repeatable.
model = Word2Vec(sentences, vector_size=300, window=2, min_count=3, sg=1, epochs=8, workers=1)
model.wv.vectors -= model.wv.vectors.mean(0)  # from so little text, all point much the same way
model.wv.save_word2vec_format(out, binary=True)
print(f"{len(model.wv):,} words, from {sum(map(len, sentences)):,} tokens")
