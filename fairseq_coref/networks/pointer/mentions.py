"""Mentions as the antecedent scorer sees them: a vector, the words, and the surroundings."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor, nn

from fairseq_coref.core.document import Document
from fairseq_coref.networks.encoder.inputs import WordFacts
from fairseq_coref.networks.settings import PointerSettings

_MAX_WORDS = 24  # of a mention that are compared and attended to; its ends always count
_WIDTH_BUCKETS = 12
_MENTIONS_AT_ONCE = 512


@dataclass(frozen=True)
class Mentions:
    index: Tensor  # [mentions], the place of each among all the document's mentions
    spans: Tensor  # [mentions, 2]
    vectors: Tensor  # [mentions, hidden]
    positions: Tensor  # [mentions, _MAX_WORDS], the last word repeated as padding
    headness: Tensor  # [mentions, _MAX_WORDS], attention over those words; 0 on padding
    facts: WordFacts

    def __getitem__(self, rows: Tensor) -> "Mentions":
        columns = self.index, self.spans, self.vectors, self.positions, self.headness
        index, spans, vectors, positions, headness = (own.index_select(0, rows) for own in columns)
        return Mentions(index, spans, vectors, positions, headness, self.facts)


class MentionEncoder(nn.Module):
    def __init__(self, settings: PointerSettings) -> None:
        super().__init__()
        size = settings.word_size
        self.head_key = nn.Linear(size, 64, bias=False)
        self.head_query = nn.Linear(2 * size, 64)
        self.width = nn.Embedding(_WIDTH_BUCKETS, 32)
        self.combine = nn.Sequential(
            nn.Dropout(settings.dropout),
            nn.Linear(3 * size + 32, 2 * size),
            nn.GELU(),
            nn.Linear(2 * size, size),
        )
        self.norm = nn.LayerNorm(size)

    def forward(self, words: Tensor, facts: WordFacts, spans: Tensor) -> Mentions:
        # Filled in place, as joining blocks would hold a book's mentions twice.
        vectors = words.new_empty(len(spans), words.shape[1])
        positions, headness = (own.new_empty(len(spans), _MAX_WORDS) for own in (spans, words))
        for first in range(0, len(spans), _MENTIONS_AT_ONCE):
            rows = slice(first, first + _MENTIONS_AT_ONCE)
            vectors[rows], positions[rows], headness[rows] = self.represent(words, spans[rows])
        index = torch.arange(len(spans), device=spans.device)
        return Mentions(index, spans, vectors, positions, headness, facts)

    def represent(self, words: Tensor, spans: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The vectors, positions and headness of `Mentions`."""
        start, end = spans.T
        positions = start[:, None] + torch.arange(_MAX_WORDS, device=spans.device)
        padding = positions > end[:, None]
        positions = positions.minimum(end[:, None])
        inside = nn.functional.embedding(positions, words)  # [mentions, words, size]
        ends = nn.functional.embedding(spans, words).flatten(1)
        # The query depends on the span, as a word heads one mention and not the one around it.
        query = self.head_query(ends) @ self.head_key.weight / 8
        logits = (inside @ query[:, :, None])[..., 0]
        headness = logits.masked_fill(padding, -torch.inf).softmax(-1)
        head = (headness[:, None] @ inside)[:, 0]
        width = self.width((end - start).clamp(max=_WIDTH_BUCKETS - 1))
        vectors = self.norm(head + self.combine(torch.cat([ends, head, width], -1)))
        return vectors, positions, headness


def joined_mentions(
    documents: Sequence[Document], words: Sequence[Tensor]
) -> tuple[Tensor, Tensor]:
    """The documents' word vectors end to end, and the span of each one's first mention in them."""
    offsets = accumulate(map(len, words), initial=0)
    spans = [
        d.mentions[0].shifted(offset)[:2] for d, offset in zip(documents, offsets, strict=False)
    ]
    return torch.cat(list(words)), torch.tensor(spans, device=words[0].device)
