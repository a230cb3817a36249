"""retrieval.py MODEL CACHE QUESTIONS...: do names help a search find the chunk with the answer?

Each row of QUESTIONS has a `doc_key`, a `text`, and `questions` with the `span` of their answers.
All of a file's chunks are ranked for each question. The mean reciprocal rank at 10 is printed.
Predictions and embeddings are kept in CACHE. With --bm25, no text is embedded.
"""

import json
import pickle
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import torch
from cached import use_cache
from scipy.sparse import csr_array
from transformers import AutoModel, AutoTokenizer

from fairseq_coref import Resolver
from fairseq_coref.core.files import read_lines

ENCODER, MAX_TOKENS = "sentence-transformers/all-MiniLM-L6-v2", 256
K1, B = 1.2, 0.75


def bm25(questions: list[str], texts: list[str]) -> np.ndarray:
    bags = [Counter(re.findall(r"\w\w+", own.lower())) for own in (*texts, *questions)]
    columns = {term: n for n, term in enumerate({term for bag in bags for term in bag})}
    cells = ((n, columns[term], count) for n, bag in enumerate(bags) for term, count in bag.items())
    rows, terms, counts = map(np.array, zip(*cells, strict=True))
    lengths, in_text = np.bincount(rows, counts), rows < len(texts)
    spread = np.bincount(terms, in_text)
    rarity = np.log(1 + (len(texts) - spread + 0.5) / (spread + 0.5))
    damping = K1 * (1 - B + B * lengths[rows] / lengths[: len(texts)].mean())
    weights = np.where(in_text, rarity[terms] * counts * (K1 + 1) / (counts + damping), 1)
    matrix = csr_array((weights, (rows, terms)), (len(bags), len(columns)))
    return (matrix[len(texts) :] @ matrix[: len(texts)].T).toarray()


@cache
def encoder() -> tuple:
    return AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER).bfloat16()


def dense(questions: list[str], texts: list[str]) -> np.ndarray:
    path = folder / "embeddings.pickle"
    known = pickle.loads(path.read_bytes()) if path.exists() else {}
    new = sorted({*questions, *texts} - known.keys(), key=len)
    for batch in (new[start : start + 16] for start in range(0, len(new), 16)):
        tokenizer, model = encoder()
        read = tokenizer(
            batch, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt"
        )
        with torch.inference_mode():
            sums = (model(**read).last_hidden_state.float() * read.attention_mask[..., None]).sum(1)
        known |= zip(batch, torch.nn.functional.normalize(sums).numpy(), strict=True)
    path.write_bytes(pickle.dumps(known))
    return np.stack([known[own] for own in questions]) @ np.stack([known[own] for own in texts]).T


def reciprocal_ranks(scores: np.ndarray, wanted: list[int]) -> np.ndarray:
    own = scores[range(len(wanted)), wanted]
    ranks = 1 + (scores > own[:, None]).sum(1)
    return 100 * (ranks <= 10) * (own > 0) / ranks


def variants(row: dict, document, words: int) -> dict[str, list[str]]:
    plain = [row["text"][own.start_char : own.end_char] for own in document.chunks(words)]
    title = re.sub("[-_]", " ", row["doc_key"])
    named = {n: [own.text for own in document.chunks(words, names=n)] for n in ("before", "inside")}
    return {"plain": plain, "title": [f"{title}\n\n{own}" for own in plain], **named}


arguments = [own for own in sys.argv[1:] if own != "--bm25"]
use_cache(folder := Path(arguments[1]))
resolver = Resolver.load(arguments[0])
print("| Texts | Words | Search | Plain | Title in front | `inside` | `before` | Its gain |")
for path in map(Path, arguments[2:]):
    rows = [json.loads(line) for line in read_lines(path)]
    documents = list(resolver.pipe(row["text"] for row in rows))
    for words in 50, 150:
        texts, questions, wanted = {}, [], []
        for row, document in zip(rows, documents, strict=True):
            for number, chunk in enumerate(document.chunks(words), len(texts.get("plain", ()))):
                inside = range(chunk.start_char, chunk.end_char)
                asked = [own["question"] for own in row["questions"] if own["span"][0] in inside]
                questions, wanted = questions + asked, wanted + [number] * len(asked)
            for name, own in variants(row, document, words).items():
                texts.setdefault(name, []).extend(own)
        for search in (bm25,) if "--bm25" in sys.argv else (bm25, dense):
            ranks = {
                n: reciprocal_ranks(search(questions, own), wanted) for n, own in texts.items()
            }
            means = [f"{ranks[name].mean():.1f}" for name in ("plain", "title", "inside", "before")]
            gains = ranks["before"] - ranks["plain"]
            gain = f"{gains.mean():+.1f} ± {1.96 * gains.std() / len(gains) ** 0.5:.1f}"
            print(
                "|",
                " | ".join([path.name, str(words), search.__name__, *means, gain]),
                "|",
                flush=True,
            )
