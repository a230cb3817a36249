"""Scores on each genre, and on all the others."""

from collections.abc import Sequence

import numpy as np

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.scoring.scores import Counts, Scores, summarize

_NO_GENRE = "(none)"


def score_by_genre(key: Sequence[Document], counts: Counts) -> dict[str, Scores]:
    if not any(document.genre for document in key):
        raise InputError(f"{key[0].place()}: --by-genre needs a key whose documents have genres.")
    genres = np.array([document.genre or _NO_GENRE for document in key])
    scores = {}
    for genre in sorted(set(genres.tolist())):
        own = genres == genre
        others = None if own.all() else summarize(counts[~own])["conll"]
        scores[genre] = summarize(counts[own]) | {"documents": int(own.sum()), "others": others}
    return scores
