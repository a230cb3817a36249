"""Which tags may come next, if every bracket is to be closed by the end of its sentence."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from fairseq_coref.core.document import Document
from fairseq_coref.core.tags import Bracket, parse_tag
from fairseq_coref.plugin.datasets.dictionaries import TagDictionary

PAST_THE_END = -1


def piece_layout(passage: Document, word_lengths: Sequence[int]) -> Tensor:
    """[pieces + 1, 3]: starts a word, ends a word, and word ends left in the sentence after it."""
    rows = []
    for start, stop in pairwise(passage.sentence_starts):
        for position in range(start, stop):
            last = word_lengths[position] - 1
            rows += [(i == 0, i == last, stop - position - (i == last)) for i in range(last + 1)]
    return torch.tensor([*rows, (PAST_THE_END,) * 3])


class BracketMasks(nn.Module):
    """Tables over the tag vocabulary. Entities are columns, and column 0 is padding."""

    columns: Tensor
    changes: Tensor
    needs: Tensor
    opens: Tensor
    closes: Tensor
    keys: Tensor

    def __init__(self, dictionary: TagDictionary) -> None:
        super().__init__()
        self.eos, self.specials = dictionary.eos(), dictionary.nspecial
        tags = [()] * self.specials + [
            parse_tag(tag) for tag in dictionary.symbols[self.specials :]
        ]
        labels = sorted({bracket.label for tag in tags for bracket in tag})
        column = {label: number for number, label in enumerate(labels, 1)}
        effects = pad_sequence([_effects(tag, column) for tag in tags], batch_first=True)
        self.levels = int(effects[..., 2].max()) + 1
        # A set of open brackets is hashed as the sum of its entities' keys.
        keys = torch.randint(2**48, (len(labels) + 1,), generator=torch.Generator().manual_seed(0))
        tables = {
            "columns": effects[..., 0],
            "changes": effects[..., 1],
            "needs": effects[..., 0] * self.levels + effects[..., 2],
            "opens": torch.tensor([any(bracket.opens for bracket in tag) for tag in tags]),
            "closes": torch.tensor([any(bracket.closes for bracket in tag) for tag in tags]),
            "keys": keys,
        }
        for name, table in tables.items():
            self.register_buffer(name, table.contiguous())

    def forward(self, previous: Tensor, layout: Tensor) -> Tensor:
        """[hypotheses, tags], from their tags so far and the next piece's row of `piece_layout`."""
        counts = previous.new_zeros(len(previous), len(self.keys))
        counts.scatter_add_(1, self.columns[previous].flatten(1), self.changes[previous].flatten(1))
        # Hypotheses share few states, so each is worked out once.
        states, state_of = torch.cat([layout, counts], 1).unique(dim=0, return_inverse=True)
        return self._allowed(states[:, :3], states[:, 3:])[state_of]

    def _allowed(self, layout: Tensor, open_counts: Tensor) -> Tensor:
        starts_word, ends_word, words_left = layout[:, :, None].unbind(1)
        lacking = open_counts[:, :, None] < torch.arange(self.levels, device=layout.device)
        unmet = nn.functional.embedding_bag(
            self.needs, lacking.flatten(1).T.float().contiguous(), mode="sum"
        ).T
        allowed = (
            (unmet == 0) & (~self.opens | (starts_word == 1)) & (~self.closes | (ends_word == 1))
        )

        # What stays open must be closable: one bracket on each word left, or all by one tag.
        crowded = open_counts.sum(1, keepdim=True) + self.changes.sum(1) > words_left
        state, tag = (allowed & crowded & (words_left > 0)).nonzero().T
        tag_keys = (self.keys[self.columns] * self.changes).sum(1)
        still_open = (open_counts * self.keys).sum(1)[state] + tag_keys[tag]
        crowded[state, tag] = ~torch.isin(-still_open, tag_keys[self.closes & ~self.opens])

        finished = words_left == PAST_THE_END
        allowed &= ~crowded & ~finished
        allowed[:, : self.specials] = False
        allowed[:, self.eos] = finished[:, 0]
        return allowed


def _effects(tag: Sequence[Bracket], column: dict[str, int]) -> Tensor:
    """For each entity of a tag: its column, the change in its open count, and the count needed."""
    rows = [(0, 0, 0)]
    for label in dict.fromkeys(bracket.label for bracket in tag):
        running = list(accumulate((b.opens - b.closes for b in tag if b.label == label), initial=0))
        rows.append((column[label], running[-1], -min(running)))
    return torch.tensor(rows)
