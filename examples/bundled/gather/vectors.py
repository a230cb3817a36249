"""vectors.py PASSAGES OUT.npz: a small vector for each whole word that a sentence encoder has."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

ENCODER, SIZE = "sentence-transformers/all-MiniLM-L6-v2", 48
TOO_COMMON = 120  # so many of the commonest words get none

texts = (json.loads(line)["text"] for line in Path(sys.argv[1]).read_text().splitlines())
counts = Counter(word for text in texts for word in re.findall(r"\w+", text.lower()))
tokenizer, model = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
common = {word for word, _ in counts.most_common(TOO_COMMON)}
words = sorted(w for w in tokenizer.get_vocab().keys() - common if re.fullmatch("[a-z]{3,}", w))
with torch.inference_mode():
    ids = tokenizer(words, return_tensors="pt").input_ids
    read = torch.cat([model(batch).last_hidden_state.mean(1) for batch in ids.split(512)])

own = np.array([counts[word] for word in words])
lengths = 1 / (1 + own / counts.total() / 2e-4)  # a common word says less
vectors = torch.nn.functional.normalize(read).numpy()
centred = vectors - np.average(vectors, axis=0, weights=(own + 1) * lengths)
reduced = centred @ np.linalg.svd(centred, full_matrices=False)[2][:SIZE].T
reduced *= lengths[:, None] / np.linalg.norm(reduced, axis=1, keepdims=True)
np.savez(sys.argv[2], words=words, vectors=reduced)
