"""The feed-forward network that scores two mentions, in the pointer and the span ranker alike."""

from torch import Tensor, nn


class PairNetwork(nn.Module):
    """Over both mentions' vectors, their product, and features of the pair.

    The first layer's share for each mention alone is its `term`, worked out once for all its pairs.
    """

    def __init__(self, factor_size: int, features: int, hidden: int, rest: nn.Sequential) -> None:
        super().__init__()
        self.pair_input = nn.Linear(factor_size, hidden)
        self.pair_features = nn.Linear(features, hidden, bias=False)
        self.pair_network = rest

    def score_pairs(self, terms: Tensor, product: Tensor, features: Tensor | None) -> Tensor:
        """Pretraining gives no features: they mean nothing across articles, or betray a mask."""
        hidden = terms + self.pair_input(product)
        if features is not None:
            hidden = hidden + self.pair_features(features)
        return self.pair_network(hidden)[..., 0]
