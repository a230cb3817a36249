"""Tags as a shape and entity numbers, and what the tags so far say about each number."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from fairseq_coref.core.tags import Bracket, parse_tag
from fairseq_coref.plugin.datasets.dictionaries import TagDictionary

# A bracket's role in its tag. Roles from CLOSING on are the first, second... to close.
SINGLE, OUTER, INNER, CLOSING = range(4)


class History(NamedTuple):
    """After each tag of [windows, steps]. A last axis is over the numbers."""

    brackets: Tensor  # [..., role, number]: those of the tag, with all closing roles as one
    highest: Tensor  # the highest number used
    depth: Tensor  # how many mentions are open
    innermost: Tensor  # the step that opened the last of them
    rank: Tensor  # 0 for the innermost open mention's number, 1 for the next; -1 if not open


class TagNumbers(nn.Module):
    """Tables over the tag vocabulary. Number 0 is padding."""

    shapes: Tensor
    slots: Tensor
    changes: Tensor
    in_sequence: Tensor

    def __init__(self, dictionary: TagDictionary) -> None:
        super().__init__()
        specials = dictionary.nspecial
        tags = [parse_tag(tag) for tag in dictionary.symbols[specials:]]
        shape_ids: dict[object, int] = {index: index for index in range(specials)}
        shapes = [shape_ids.setdefault(_shape(tag), len(shape_ids)) for tag in tags]
        rows = pad_sequence([_rows(tag) for tag in [()] * specials + tags], batch_first=True)
        roles, numbers, changes = rows.unbind(-1)
        self.shape_count = len(shape_ids)
        self.numbers, self.roles = int(numbers.max()) + 1, max(int(roles.max()), CLOSING) + 1

        # Entities are numbered as they appear, so no tag skips a number.
        highest = torch.arange(self.numbers)[:, None]
        in_sequence = torch.ones(self.numbers, len(rows), dtype=torch.bool)
        for column in numbers.T:
            in_sequence &= column <= highest + 1
            highest = highest.maximum(column)
        tables = {
            "shapes": torch.tensor([*range(specials), *shapes]),
            "slots": roles * self.numbers + numbers,
            "changes": changes,
            "in_sequence": in_sequence,
        }
        for name, table in tables.items():
            self.register_buffer(name, table.contiguous(), persistent=False)

    def history(self, tags: Tensor) -> History:
        slots, changes = self.slots[tags], self.changes[tags]
        roles, numbers = slots // self.numbers, slots % self.numbers
        blank = tags.new_zeros(*tags.shape, self.numbers)
        brackets = blank.repeat(1, 1, CLOSING + 1).scatter(
            2, roles.clamp(max=CLOSING) * self.numbers + numbers, (numbers > 0).long()
        )
        counts = blank.scatter_add(2, numbers, changes).cumsum(1)
        width = slots.shape[2]
        order = torch.arange(slots[0].numel(), device=tags.device).view(-1, width)
        opened = blank.scatter_reduce(2, numbers, order * (changes > 0), "amax").cummax(1).values
        opened = opened * (counts > 0)
        rank = opened.argsort(dim=2, descending=True, stable=True).argsort(2)
        return History(
            brackets.unflatten(2, (CLOSING + 1, -1)),
            numbers.amax(2).cummax(1).values,
            counts.sum(2).clamp(min=0),
            opened.amax(2) // width,
            rank.masked_fill(counts <= 0, -1),
        )

    def sum_by_tag(self, scores: Tensor) -> Tensor:
        """From [windows, steps, role, number] to the sum over each tag's brackets."""
        table = scores.flatten(0, 1).index_fill(2, self.slots.new_zeros(1), 0).flatten(1)
        sums = nn.functional.embedding_bag(self.slots, table.T.contiguous(), mode="sum")
        return sums.T.unflatten(0, scores.shape[:2])


def _shape(tag: Sequence[Bracket]) -> tuple[tuple[bool, bool, int], ...]:
    """`(4|(7)` and `(2|(1)` are one shape, and `(4|(4)` is another."""
    opened = [bracket.label for bracket in tag if bracket.opens]
    return tuple((b.opens, b.closes, opened.index(b.label) if b.opens else 0) for b in tag)


def _rows(tag: Sequence[Bracket]) -> Tensor:
    """For each bracket: its role, its number, and the change in that number's open count."""
    rows, opening, closing = [(0, 0, 0)], OUTER, CLOSING
    for label, opens, closes in tag:
        role = closing if not opens else SINGLE if closes else opening
        rows.append((role, int(label) if label.isdecimal() else 1, opens - closes))
        opening, closing = (INNER if role == OUTER else opening), closing + (not opens)
    return torch.tensor(rows)
