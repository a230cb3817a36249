"""Score each mention's candidates: all of them cheaply, then the best with a pair network."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from fairseq_coref.networks.devices import in_bf16, rows_at_once
from fairseq_coref.networks.layers.pair_network import PairNetwork
from fairseq_coref.networks.pointer.mentions import Mentions
from fairseq_coref.networks.pointer.pair_features import CATEGORIES, MEASURES, PairFeatures
from fairseq_coref.networks.settings import PointerSettings

IMPOSSIBLE = -1e4


class TrainingLoss(NamedTuple):
    mentions: Tensor
    links: Tensor


class AntecedentScores(NamedTuple):
    """Logits, against zero for "no antecedent"."""

    coarse: Tensor  # [mentions, pool]
    best: Tensor  # [mentions, top], indices into the pool
    fine: Tensor  # [mentions, top]


class AntecedentScorer(PairNetwork):
    def __init__(self, settings: PointerSettings) -> None:
        size, hidden = settings.word_size, settings.hidden_size
        rest = nn.GELU(), nn.Linear(hidden, hidden // 2), nn.GELU(), nn.Linear(hidden // 2, 1)
        super().__init__(hidden, CATEGORIES + MEASURES, hidden, nn.Sequential(*rest))
        self.top, self.mixed_precision = settings.top_antecedents, True
        self.features = PairFeatures()
        self.dropout = nn.Dropout(settings.dropout)
        self.as_later = nn.Linear(size, 3 * hidden)
        self.as_earlier = nn.Linear(size, 3 * hidden)
        # Each mention weighs the features itself: distance matters to "it", spelling to a name.
        self.feature_weights = nn.Linear(size, CATEGORIES + MEASURES)
        nn.init.zeros_(self.feature_weights.weight)
        nn.init.normal_(self.pair_features.weight, std=0.2)

    def forward(self, mentions: Mentions, pool: Mentions) -> AntecedentScores:
        categories, measures = self.features(mentions, pool)
        later, earlier = self.dropout(mentions.vectors), self.dropout(pool.vectors)
        query, own_term, own_factor = self.as_later(later).chunk(3, -1)
        key, other = self.as_earlier(earlier).tensor_split([query.shape[-1]], -1)

        by_category, by_measure = self.feature_weights(later).split([CATEGORIES, MEASURES], -1)
        coarse = query @ key.T / query.shape[-1] ** 0.5
        coarse = coarse + by_category.gather(1, categories.flatten(1)).view_as(categories).sum(1)
        coarse = coarse + (by_measure[:, None] @ measures)[:, 0]
        # A mention may point only backwards, so that chains cannot loop.
        barred = mentions.index[:, None] <= pool.index
        document, other_document = (own.facts.document[own.spans[:, 0]] for own in (mentions, pool))
        coarse = coarse.masked_fill(barred | (document[:, None] != other_document), IMPOSSIBLE)

        kept, best = coarse.topk(min(self.top, len(pool.index)))
        rows = torch.arange(len(best), device=best.device)[:, None]
        one_hot = kept.new_zeros(*best.shape, CATEGORIES).scatter_(-1, categories[rows, :, best], 1)
        features = torch.cat([one_hot, measures[rows, :, best]], -1)
        at_once = rows_at_once(best, best.shape[1])
        blocks = (part.split(at_once) for part in (own_term, own_factor, best, features))
        fine = []
        with in_bf16(best.device, self.training and self.mixed_precision) as precision:
            other_terms, other_factors = other.to(precision).chunk(2, -1)
            for term, factor, chosen, known in zip(*blocks, strict=True):
                terms = term[:, None].to(precision) + _rows(other_terms, chosen)
                product = factor[:, None].to(precision) * _rows(other_factors, chosen)
                fine.append(self.score_pairs(terms, product, known))
        return AntecedentScores(coarse, best, kept + torch.cat(fine))

    def score_across(self, later: Tensor, earlier: Tensor) -> Tensor:
        """Row by row, from the mentions' vectors alone."""
        query, own_term, own_factor = self.as_later(self.dropout(later)).chunk(3, -1)
        key, other_term, other_factor = self.as_earlier(self.dropout(earlier)).chunk(3, -1)
        coarse = (query * key).sum(-1) / query.shape[-1] ** 0.5
        return coarse + self.score_pairs(own_term + other_term, own_factor * other_factor, None)


def _rows(table: Tensor, chosen: Tensor) -> Tensor:
    return nn.functional.embedding(chosen, table.contiguous())


def marginal_loss(logits: Tensor, is_correct: Tensor, weights: Tensor | float = 1) -> Tensor:
    """Negative log probability of pointing to any right antecedent, or to none if none is."""
    logits = nn.functional.pad(logits, (1, 0))
    is_correct = torch.cat([~is_correct.any(1, keepdim=True), is_correct], 1)
    losses = logits.logsumexp(1) - logits.masked_fill(~is_correct, IMPOSSIBLE).logsumexp(1)
    return (weights * losses).sum()
