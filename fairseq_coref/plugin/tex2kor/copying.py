"""A Tex2kor decoder that predicts a tag's shape, and copies its numbers from earlier tags.

A plain softmax over thousands of tags must learn to count, to keep a stack and to copy, which takes
more updates than a small corpus gives.
"""

from typing import Any

import torch
from fairseq.models.transformer import Embedding
from torch import Tensor, nn

from fairseq_coref.plugin.datasets.dictionaries import TagDictionary
from fairseq_coref.plugin.tex2kor.numbers import CLOSING, History, TagNumbers
from fairseq_coref.plugin.tex2kor.pretrained import AlignedDecoder, EncoderOut

_PHRASE = 3  # a number is chosen at a mention's first word, so the next words are read too
_KEY_SIZE = 64
_DEPTHS = _DISTANCES = 8
# Both are finite: mentions may cross, and a tag that is unknown leaves a gap in the history.
_OUT_OF_TURN, _OUT_OF_SEQUENCE = -6.0, -15.0


class CopyingDecoder(AlignedDecoder):
    def __init__(self, config: Any, tags: TagDictionary, size: int) -> None:
        numbers = TagNumbers(tags)
        super().__init__(config, tags, Embedding(numbers.shape_count, size, tags.pad()))
        self.numbers = numbers
        self.output_projection = nn.Linear(size, numbers.shape_count)
        self.depths = nn.Embedding(_DEPTHS, size)
        self.innermost = nn.Linear(size, size)
        self.copy = _CopyAttention(size)

    def forward(
        self, tags: Tensor, encoder_out: EncoderOut, incremental_state: Any = None, **_: Any
    ) -> Any:
        """`tags` are shifted: at step n is the tag of word n - 1."""
        words, history = encoder_out["encoder_out"][0].transpose(0, 1), self.numbers.history(tags)
        new = slice(None) if incremental_state is None else slice(-1, None)
        opener = (history.innermost[:, new, None] - 1).clamp(0, words.shape[1] - 1)
        depth = history.depth[:, new]
        open_mention = self.innermost(words.take_along_dim(opener, 1)) * (depth > 0)[..., None]
        states, extra = self.extract_features(
            self.numbers.shapes[tags],
            encoder_out,
            added=open_mention + self.depths(depth.clamp(max=_DEPTHS - 1)),
            incremental_state=incremental_state,
        )

        turns = torch.arange(self.numbers.roles - CLOSING, device=tags.device)[:, None]
        closing = (history.rank[:, new, None] != turns) * _OUT_OF_TURN
        brackets = torch.cat([self.copy(states, words, history), closing], 2)
        logits = self.output_projection(states).index_select(2, self.numbers.shapes)
        skips = ~self.numbers.in_sequence[history.highest[:, new]]
        return logits + self.numbers.sum_by_tag(brackets) + skips * _OUT_OF_SEQUENCE, extra


class _CopyAttention(nn.Module):
    """An opening bracket attends to the earlier brackets, or to nothing, for a new entity."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.from_words = nn.Linear(_PHRASE * size, CLOSING * _KEY_SIZE, bias=False)
        self.from_state = nn.Linear(size, CLOSING * _KEY_SIZE)
        self.new = nn.Linear(size, CLOSING)
        self.distances = nn.Embedding(_DISTANCES, CLOSING * (CLOSING + 1))
        # Queries and keys start equal, so that like phrases attract from the first update.
        shared = self.from_words.weight.detach()[:_KEY_SIZE].clone()
        self.from_words.weight.data = shared.repeat(CLOSING, 1)
        self.keys = nn.Parameter(shared.repeat(CLOSING + 1, 1, 1))
        nn.init.zeros_(self.distances.weight)
        nn.init.constant_(self.new.bias, 4)

    def forward(self, states: Tensor, words: Tensor, history: History) -> Tensor:
        """Log probabilities, [windows, the last steps, opening role, number]."""
        steps = torch.arange(history.highest.shape[1], device=states.device)
        now = steps[-states.shape[1] :]
        queries = self.from_words(_phrases(words, now)) + self.from_state(states)
        queries = queries.unflatten(2, (CLOSING, _KEY_SIZE)) * _KEY_SIZE**-0.5
        # Keys are applied to the queries, so decoding need not project all the words at each step.
        projected = torch.einsum("bnqk,rkp->bnqrp", queries, self.keys)
        scores = torch.einsum("bnqrp,btp->bnqtr", projected, _phrases(words, steps - 1))

        gaps = now[:, None] - steps
        buckets = (gaps.clamp(min=0) + 1).log2().long().clamp(max=_DISTANCES - 1)
        scores = scores + self.distances(buckets).unflatten(2, (CLOSING, -1)).transpose(1, 2)
        brackets = history.brackets.to(scores.dtype)
        brackets = brackets / brackets.sum(3, keepdim=True).clamp(min=1)
        visible = brackets.any(3)[:, None, None] & (gaps >= 0)[:, None, :, None]
        scores = scores.masked_fill(~visible, -torch.inf).flatten(3)
        weights = torch.cat([self.new(states)[..., None], scores], 3).softmax(3)

        copied = torch.einsum("bnqt,bte->bnqe", weights[..., 1:], brackets.flatten(1, 2))
        numbers = torch.arange(copied.shape[3], device=states.device)
        unused = numbers > history.highest[:, now, None, None]
        return (torch.where(unused, weights[..., :1], copied) + 1e-9).log()


def _phrases(words: Tensor, starts: Tensor) -> Tensor:
    """The vectors of `_PHRASE` words from each start, joined. Those past either end are zero."""
    places = starts[:, None] + torch.arange(_PHRASE, device=words.device)
    inside = places.clamp(0, words.shape[1] - 1)
    return (words[:, inside] * (inside == places)[..., None]).flatten(2)
