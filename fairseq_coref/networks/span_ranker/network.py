"""The span-ranking model of Lee et al. (2017), with the sizes of Fukuda et al."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

import torch
from torch import Tensor, nn

from fairseq_coref.core.document import Document, Entity, Mention, in_order
from fairseq_coref.networks.devices import has_bf16
from fairseq_coref.networks.encoder.pretrained import Pretrained
from fairseq_coref.networks.layers.dropout import use_quick_dropout
from fairseq_coref.networks.layers.pair_network import PairNetwork
from fairseq_coref.networks.pointer.antecedent_scorer import IMPOSSIBLE, TrainingLoss, marginal_loss
from fairseq_coref.networks.pointer.mention_finder import choose_mentions, spans_in_sentences
from fairseq_coref.networks.pointer.mentions import joined_mentions
from fairseq_coref.networks.pointer.pair_features import DISTANCES, bucket
from fairseq_coref.networks.settings import SpanRankerSettings
from fairseq_coref.networks.span_ranker.word_table import WordTable
from fairseq_coref.networks.span_ranker.words import SpanWords

_WIDTH_SIZE = 20
_STARTS_AT_ONCE, _MENTIONS_AT_ONCE = 1024, 16


def _upper_layers(size: int, dropout: float) -> nn.Sequential:
    first, second = ([nn.ReLU(), nn.Dropout(dropout)] for _ in range(2))
    return nn.Sequential(*first, nn.Linear(size, size), *second, nn.Linear(size, 1))


class SpanRanker(nn.Module):
    def __init__(
        self, table: WordTable, pretrained: Pretrained | None, settings: SpanRankerSettings
    ) -> None:
        super().__init__()
        revision = (pretrained and pretrained.revision) or settings.revision
        self.settings = settings = replace(
            settings, revision=revision, vector_size=table.vectors.shape[1]
        )
        self.mixed_precision = True
        self.words = SpanWords(table, pretrained, settings)
        self._context_size, hidden = 2 * settings.lstm_size, settings.hidden_size
        self._parts = [self._context_size, self._context_size, self.words.input_size, _WIDTH_SIZE]
        self.attention = nn.Linear(self._context_size, 1)
        self.width = nn.Embedding(DISTANCES, _WIDTH_SIZE)
        size = sum(self._parts)
        self.finder = nn.Sequential(
            nn.Linear(size, hidden), _upper_layers(hidden, settings.dropout)
        )
        self.terms = nn.Linear(size, 2 * hidden, bias=False)
        self.scorer = PairNetwork(size, DISTANCES, hidden, _upper_layers(hidden, settings.dropout))
        use_quick_dropout(self)

    def set_precision(self, full: bool) -> None:
        self.mixed_precision = not full
        if self.words.frozen:
            self.words.frozen.mixed_precision = not full

    def _pieces(self, words: Tensor, spans: Tensor, weights: Sequence[Tensor] = ()) -> list[Tensor]:
        """A span's first word, last word, head and width. `weights` project each beforehand."""
        context, inputs = words.tensor_split([self._context_size], -1)
        tables = [context, context, inputs, self.width.weight]
        if weights:
            tables = [table @ weight.T for table, weight in zip(tables, weights, strict=True)]
        start, end = spans.T
        inside = start[:, None] + torch.arange(int((end - start).max()) + 1, device=spans.device)
        positions = inside.minimum(end[:, None])
        logits = self.attention(context)[:, 0][positions]
        headness = logits.masked_fill(inside > positions, -torch.inf).softmax(-1)
        return [
            tables[0].index_select(0, start),
            tables[1].index_select(0, end),
            nn.functional.embedding_bag(
                positions, tables[2].contiguous(), mode="sum", per_sample_weights=headness
            ),
            tables[3].index_select(0, bucket(end - start)),
        ]

    def _vectors(self, words: Tensor, spans: Tensor) -> Tensor:
        """Only the words under the spans are touched, so that a block costs the same in a book."""
        first = int(spans.min())
        return torch.cat(self._pieces(words[first : int(spans.max()) + 1], spans - first), -1)

    def _mention_scores(self, words: Tensor, spans: Tensor) -> Tensor:
        """As `finder` on each span's vector, with its first layer applied to words instead."""
        layer, upper = cast(nn.Linear, self.finder[0]), self.finder[1]
        first, weights = int(spans.min()), layer.weight.split(self._parts, 1)
        pieces = self._pieces(words[first : int(spans.max()) + 1], spans - first, weights)
        return upper(sum(pieces, layer.bias))[:, 0]

    def _candidates(self, document: Document, words: Tensor, given: bool) -> tuple[Tensor, Tensor]:
        """The spans that survive pruning, in reading order, and their mention scores."""
        if given:
            pairs = [(mention.start, mention.end) for mention in document.mentions]
        else:
            lengths = torch.tensor(list(map(len, document.sentences)), device=words.device)
            sentence, width = torch.repeat_interleave(lengths), self.settings.max_mention_width
            with torch.no_grad():
                blocks = [
                    first
                    + spans_in_sentences(
                        sentence[first : first + _STARTS_AT_ONCE + width], _STARTS_AT_ONCE, width
                    )
                    for first in range(0, len(words), _STARTS_AT_ONCE)
                ]
                logits = torch.cat([self._mention_scores(words, block) for block in blocks])
            count = max(2, int(self.settings.spans_per_word * len(words)))
            pairs = choose_mentions(torch.cat(blocks), logits, count)
        spans = torch.tensor(sorted(pairs, key=lambda s: (s[0], -s[1])), device=words.device)
        scores = [self._mention_scores(words, block) for block in spans.split(_STARTS_AT_ONCE)]
        return spans, torch.cat(scores)

    def _rank(
        self, words: Tensor, spans: Tensor, scores: Tensor
    ) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """For each block of mentions: their indices, their antecedents', and the pairs' scores."""
        reach, index = self.settings.max_antecedents, torch.arange(len(spans), device=spans.device)
        for group in index.split(_STARTS_AT_ONCE):
            base = max(0, int(group[0]) - reach)
            vectors = self._vectors(words, spans[base : int(group[-1]) + 1])
            later, earlier = self.terms(vectors).chunk(2, -1)
            mixed = self.mixed_precision and has_bf16(spans.device)
            vectors = vectors.bfloat16() if mixed else vectors
            for own in group.split(_MENTIONS_AT_ONCE):
                pool = index[max(0, int(own[0]) - reach) : int(own[-1]) + 1]
                rows, columns = (
                    slice(int(i[0]) - base, int(i[-1]) + 1 - base) for i in (own, pool)
                )
                distance = own[:, None] - pool
                with torch.autocast(spans.device.type, torch.bfloat16, enabled=mixed):
                    pairs = self.scorer.score_pairs(
                        later[rows, None] + earlier[columns],
                        vectors[rows, None] * vectors[columns],
                        nn.functional.one_hot(bucket(distance), DISTANCES).float(),
                    )
                total = scores[own, None] + scores[pool] + pairs
                yield own, pool, total.masked_fill((distance < 1) | (distance > reach), IMPOSSIBLE)

    def forward(
        self, document: Document, words: Tensor, given_mentions: bool = False
    ) -> TrainingLoss:
        """Mentions have no loss of their own: they are learned through the links."""
        nothing = 0 * words.sum()
        if given_mentions and not document.entities:
            return TrainingLoss(nothing, nothing)
        spans, scores = self._candidates(document, words, given_mentions)
        entity_of = {(m.start, m.end): n for n, own in enumerate(document.entities) for m in own}
        entity = spans.new_tensor([entity_of.get(tuple(span), -1) for span in spans.tolist()])
        losses = [
            marginal_loss(
                logits,
                (entity[own, None] == entity[pool]) & (entity[pool] >= 0) & (logits > IMPOSSIBLE),
            )
            for own, pool, logits in self._rank(words, spans, scores)
        ]
        return TrainingLoss(nothing, torch.stack(losses).sum())

    def score_across(self, later: Sequence[Document], earlier: Sequence[Document]) -> Tensor:
        """The antecedent score alone, for the one mention of each of two texts."""
        documents = [*later, *earlier]
        own, other = self._vectors(*joined_mentions(documents, self.words(documents))).chunk(2)
        terms = self.terms(own).chunk(2, -1)[0] + self.terms(other).chunk(2, -1)[1]
        return self.scorer.score_pairs(terms, own * other, None)

    @torch.no_grad()
    def predict(self, document: Document, given_mentions: bool = False) -> tuple[Entity, ...]:
        """Each span follows its best antecedent. One that is in no link is no mention."""
        if not document.words or (given_mentions and not document.entities):
            return ()
        (words,) = self.words([document])
        spans, scores = self._candidates(document, words, given_mentions)
        found = document.mentions if given_mentions else [Mention(*span) for span in spans.tolist()]
        entities: list[list[Mention]] = []
        entity_of: list[list[Mention]] = []
        for own, pool, logits in self._rank(words, spans, scores):
            likeliest = nn.functional.pad(logits, (1, 0)).softmax(1).max(1)
            for index, confidence, choice in zip(
                own.tolist(), *(t.tolist() for t in likeliest), strict=True
            ):
                if not choice:
                    entities.append([])
                entity_of.append(entity_of[int(pool[choice - 1])] if choice else entities[-1])
                entity_of[-1].append(found[index]._replace(confidence=confidence))
        return in_order(entity for entity in entities if given_mentions or len(entity) > 1)
