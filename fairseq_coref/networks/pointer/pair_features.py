"""What is known of two mentions without the encoder: distance, speakers and shared words."""

import torch
from torch import Tensor, nn

from fairseq_coref.networks.pointer.mentions import Mentions

DISTANCES = 14
# Buckets of: distance in mentions, in sentences, quotation marks between, speakers, nesting.
_KINDS = (DISTANCES, DISTANCES, 8, 3, 4)
CATEGORIES = sum(_KINDS)
MEASURES = 12
_FAR = 128  # a distance in the last bucket


def bucket(distance: Tensor) -> Tensor:
    """Exact up to 4, then two buckets for each doubling, and one for all from 90 on."""
    coarse = (2 * distance.clamp(min=1).log2()).long()
    return torch.where(distance <= 4, distance, coarse.clamp(min=5)).clamp(0, DISTANCES - 1)


class PairFeatures(nn.Module):
    farthest: Tensor

    def __init__(self) -> None:
        super().__init__()
        # A bucket that training never filled has a random vector, so distances stop at these.
        self.register_buffer("farthest", torch.zeros(3, dtype=torch.long))

    def forward(self, later: Mentions, earlier: Mentions) -> tuple[Tensor, Tensor]:
        """Categories, [later, kinds, earlier], and measures, [later, MEASURES, earlier]."""
        return self._categories(later, earlier), _measures(later, earlier)

    def _categories(self, later: Mentions, earlier: Mentions) -> Tensor:
        facts = later.facts
        start, end = later.spans[:, :, None].unbind(1)
        other_start, other_end = earlier.spans.T
        places = (
            (later.index[:, None], earlier.index),
            (facts.sentence[start], facts.sentence[other_start]),
        )
        buckets = bucket(torch.arange(_FAR + 1, device=start.device))
        distances = [buckets.take((own - other).clamp_(0, _FAR)) for own, other in places]
        quotes = (facts.quotes_before[start] - facts.quotes_before[other_start]).clamp_(min=0)
        # Whether the count is odd says if speech has begun or ended in between.
        distances.append(quotes.minimum(6 + (quotes & 1)))
        if self.training:
            self.farthest = self.farthest.maximum(torch.stack([own.max() for own in distances]))
        speaker, other_speaker = facts.speaker[start], facts.speaker[other_start]
        speakers = ((speaker >= 0) & (other_speaker >= 0)) * (1 + (speaker == other_speaker))
        nesting = (3 - start + other_end).clamp_(0, 2).masked_fill_(end <= other_end, 3)
        kinds = torch.stack([*map(torch.minimum, distances, self.farthest), speakers, nesting], 1)
        return kinds.add_(kinds.new_tensor((0, *_KINDS[:-1])).cumsum(0)[:, None])


def _measures(later: Mentions, earlier: Mentions) -> Tensor:
    facts = later.facts
    return torch.stack(
        [*_shared_words(later, earlier, facts.form), *_shared_words(later, earlier, facts.stem)], 1
    )


def _shared_words(later: Mentions, earlier: Mentions, ids: Tensor) -> list[Tensor]:
    """Six measures, each [later, earlier], of how far two mentions use the same words."""
    vocabulary, local = ids[torch.cat([later.positions, earlier.positions])].unique(
        return_inverse=True
    )
    headness = torch.cat([later.headness, earlier.headness])
    heads = headness.new_zeros(len(local), len(vocabulary)).scatter_add(1, local, headness)
    bags = torch.zeros_like(heads).scatter_(1, local, 1.0)
    sides = [len(later.index), len(earlier.index)]
    size, other_size = bags.sum(1).split(sides)
    # Only a later mention's words can be shared, and in a book they are few of the pool's.
    wanted = local[: sides[0]].unique()
    (head, other_head), (bag, other_bag) = (
        own.index_select(1, wanted).split(sides) for own in (heads, bags)
    )
    shared = bag @ other_bag.T
    covered, covering = shared / size[:, None], shared / other_size
    return [
        (covered + covering == 2).float(),
        covered,
        covering,
        head @ other_head.T,
        head @ other_bag.T,
        bag @ other_head.T,
    ]
