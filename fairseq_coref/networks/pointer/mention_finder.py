"""Score every span inside a sentence, and choose the mentions."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from fairseq_coref.networks.devices import rows_at_once
from fairseq_coref.networks.settings import PointerSettings

_STARTS_AT_ONCE = 2048
_BLOCK = 64


class MentionFinder(nn.Module):
    def __init__(self, settings: PointerSettings) -> None:
        super().__init__()
        size, hidden = settings.word_size, settings.hidden_size
        self.max_width = settings.max_mention_width
        self.boundaries = nn.Sequential(
            nn.Dropout(settings.dropout), nn.Linear(size, 2 * size), nn.GELU()
        )
        self.start = nn.Linear(size, 2 * hidden)
        self.end = nn.Linear(size, 2 * hidden)
        self.inside = nn.Linear(size, hidden, bias=False)
        self.width = nn.Embedding(self.max_width, hidden)
        self.score = nn.Linear(hidden, 1)
        nn.init.normal_(self.width.weight, std=0.02)
        nn.init.constant_(self.score.bias, -4.0)  # about one span in fifty is a mention

    def forward(self, words: Tensor, sentence: Tensor) -> Iterator[tuple[Tensor, Tensor]]:
        """Blocks of spans, [spans, 2] with inclusive ends, each with its logits, [spans]."""
        for first in range(0, len(words), _STARTS_AT_ONCE):
            window = slice(first, first + _STARTS_AT_ONCE + self.max_width)
            spans, logits = self._score(words[window], sentence[window])
            yield spans + first, logits

    def _score(self, words: Tensor, sentence: Tensor) -> tuple[Tensor, Tensor]:
        spans = spans_in_sentences(sentence, _STARTS_AT_ONCE, self.max_width)
        start, end = spans.T
        extent = end - start

        as_start, as_end = self.boundaries(words).chunk(2, -1)
        start_terms, start_factors = self.start(as_start).chunk(2, -1)
        end_terms, end_factors = self.end(as_end).chunk(2, -1)
        sums = nn.functional.pad(self.inside(words).cumsum(0), (0, 0, 1, 0))
        affinity = self._products(start_factors, end_factors, spans) / sums.shape[-1] ** 0.5

        # A span is a weighted sum of five rows of one table: its mean, its ends and its width.
        table = torch.cat([sums, start_terms, end_terms, self.width.weight])
        rows = torch.stack([end + 1, start, start, end, extent], 1)
        rows += rows.new_tensor(
            [0, 0, len(sums), len(sums) + len(words), len(table) - self.max_width]
        )
        share = 1 / (extent + 1)
        weights = nn.functional.pad(torch.stack([share, -share], 1), (0, 3), value=1)
        at_once = rows_at_once(rows)
        hidden = (
            nn.functional.embedding_bag(own, table, mode="sum", per_sample_weights=weight)
            for own, weight in zip(rows.split(at_once), weights.split(at_once), strict=True)
        )
        logits = torch.cat([self.score(nn.functional.gelu(part))[:, 0] for part in hidden])
        return spans, logits + affinity

    def _products(self, starts: Tensor, ends: Tensor, spans: Tensor) -> Tensor:
        """Of each span's two vectors. A block of starts meets only the ends within its reach."""
        spare = -len(starts) % _BLOCK
        blocks = nn.functional.pad(starts, (0, 0, 0, spare)).unflatten(0, (-1, _BLOCK))
        ends = nn.functional.pad(ends, (0, 0, 0, spare + self.max_width))
        products = blocks @ ends.unfold(0, _BLOCK + self.max_width, _BLOCK)
        start, end = spans.T
        return products.flatten(0, 1)[start, end - start // _BLOCK * _BLOCK]


def spans_in_sentences(sentence: Tensor, starts: int, width: int) -> Tensor:
    """[spans, 2]: all that begin among the first `starts` words. `sentence` has each word's."""
    first = torch.arange(min(len(sentence), starts), device=sentence.device)[:, None]
    last = first + torch.arange(width, device=sentence.device)
    same_sentence = sentence[last.clamp(max=len(sentence) - 1)] == sentence[first]
    start, extent = ((last < len(sentence)) & same_sentence).nonzero().T
    return torch.stack([start, start + extent], 1)


def choose_mentions(
    spans: Tensor, logits: Tensor, limit: int | None = None
) -> list[tuple[int, int]]:
    """Take spans from the best down, skipping any that partly overlaps one already taken."""
    last_end: dict[int, int] = {}
    first_start: dict[int, int] = {}
    chosen = []
    for start, end in spans[logits.argsort(descending=True, stable=True)].tolist():
        if any(last_end.get(i, end) > end for i in range(start + 1, end + 1)) or any(
            first_start.get(i, start) < start for i in range(start, end)
        ):
            continue
        last_end[start] = max(end, last_end.get(start, end))
        first_start[end] = min(start, first_start.get(end, start))
        chosen.append((start, end))
        if len(chosen) == limit:
            break
    return chosen
