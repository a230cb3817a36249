"""Score a subset that may hold several corpora."""

from collections import defaultdict
from collections.abc import Sequence

from fairseq_coref.core.document import Document
from fairseq_coref.scoring.scores import Scores, score
from fairseq_coref.scoring.settings import Settings


def score_by_scheme(
    key: Sequence[Document], response: Sequence[Document], settings: Settings | None = None
) -> dict[str, Scores]:
    pairs = defaultdict(list)
    for pair in zip(key, response, strict=True):
        pairs[pair[0].scheme or "default"].append(pair)
    return {scheme: score(own, settings or Settings()) for scheme, own in pairs.items()}
