"""Several pointer networks as one: they agree on the mentions, and then on each one's link."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import TypeVar

import torch
from torch import Tensor

from fairseq_coref.core.document import Antecedents, Document, Mention
from fairseq_coref.networks.encoder.inputs import word_facts
from fairseq_coref.networks.encoder.reader import EncodedSegment
from fairseq_coref.networks.pointer.linker import Linker
from fairseq_coref.networks.pointer.mention_finder import choose_mentions
from fairseq_coref.networks.pointer.network import PointerNetwork
from fairseq_coref.networks.pointer.predictor import PointerPredictor
from fairseq_coref.networks.pointer.targets import Span

# How far below its threshold a network can put a span. So only a few spans need to be kept.
_FLOOR = 6.0

T = TypeVar("T")


class Ensemble:
    """The networks need share nothing but a scheme, since each reads the words itself."""

    def __init__(self, members: Sequence[PointerPredictor]) -> None:
        self._members = members
        self.marks_singletons = members[0].marks_singletons

    @torch.inference_mode()
    def predict(
        self, batch: Sequence[Document], on_words: Callable[[int], None] = lambda _: None
    ) -> list[Document]:
        resolved = []
        for document, reading in zip(batch, self.read(batch), strict=True):
            if reading and self._members[0].given_mentions:
                document = reading.linked(document.entities)
            elif reading:
                document = reading.linked([reading.mentions()])
            resolved.append(document)
            on_words(len(document.words))
        return resolved

    @torch.inference_mode()
    def read(self, batch: Sequence[Document]) -> Iterator["Reading | None"]:
        """None for a document with no words."""
        segments = zip(*(own.network.read_many(batch) for own in self._members), strict=True)
        for document, read in zip(batch, segments, strict=True):
            yield Reading(self._members, document, read) if document.words else None


class Reading:
    """A document as an ensemble's networks have encoded it."""

    def __init__(
        self,
        members: Sequence[PointerPredictor],
        document: Document,
        segments: Sequence[Iterable[EncodedSegment]],
    ) -> None:
        self.document = document
        ruled = [(own.network, own.with_scheme(document)) for own in members]
        self._encoded = [
            (network, own, network.encode_together([own], read))
            for (network, own), read in zip(ruled, segments, strict=True)
        ]

    @cached_property
    @torch.inference_mode()
    def _margins(self) -> tuple[Tensor, Tensor]:
        return _mean_margins([_likely_spans(*own) for own in self._encoded])

    def mentions(self) -> list[Mention]:
        return _agreed_mentions(*self._margins)

    def probabilities(self) -> dict[Span, float]:
        """That a span is a mention, for all but the most unlikely."""
        spans, margins = self._margins
        threshold = fmean(net.unbiased_threshold(own.scheme) for net, own, _ in self._encoded)
        pairs = zip(spans.tolist(), (margins + threshold).sigmoid().tolist(), strict=True)
        return {(start, end): probability for (start, end), probability in pairs}

    @torch.inference_mode()
    def linked(self, mentions: Sequence[Sequence[Mention]]) -> Document:
        """With these mentions, however they are grouped, in the entities that the networks see."""
        each = [
            network.predict_together([own.with_entities(mentions)], words, given=True)[0]
            for network, own, words in self._encoded
        ]
        return _agreed_links(self.document, each)


def _likely_spans(
    network: PointerNetwork, document: Document, words: Tensor
) -> tuple[Tensor, Tensor]:
    """[spans, 2], and how far above the floor the logit of each is."""
    floor = network.mention_threshold(document.scheme) - _FLOOR
    blocks = network.finder(words, word_facts([document], words.device).sentence)
    kept = [(spans[logits > floor], logits[logits > floor] - floor) for spans, logits in blocks]
    spans, heights = map(torch.cat, zip(*kept, strict=True))
    return spans, heights


def _mean_margins(likely: Sequence[tuple[Tensor, Tensor]]) -> tuple[Tensor, Tensor]:
    """[spans, 2], and by how much the mean logit of each passes the mean threshold."""
    listed, heights = map(torch.cat, zip(*likely, strict=True))
    if not len(listed):
        return listed, heights
    spans, index = listed.unique(dim=0, return_inverse=True)
    return spans, heights.new_zeros(len(spans)).index_add(0, index, heights) / len(likely) - _FLOOR


def _agreed_mentions(spans: Tensor, margins: Tensor) -> list[Mention]:
    return [Mention(*span) for span in choose_mentions(spans[margins > 0], margins[margins > 0])]


def _agreed_links(document: Document, linked: Sequence[Document]) -> Document:
    """Link anew, by the mean of the probabilities. Types and heads go by vote."""
    antecedents = tuple(map(_mean, zip(*(own.antecedents for own in linked), strict=True)))
    versions = zip(*(own.mentions for own in linked), strict=True)
    linker, entities = Linker([]), defaultdict(list)
    for alike, earlier in zip(versions, antecedents, strict=True):
        linker.link(earlier, max(0, 1 - sum(share for _, share in earlier)))
        entities[linker.entity_of[-1]].append(
            alike[0]._replace(
                confidence=linker.confidences[-1],
                kind=_commonest(own.kind for own in alike),
                head=_commonest(own.head for own in alike),
            )
        )
    return replace(document.with_entities(entities.values()), antecedents=antecedents)


def _mean(distributions: Sequence[Antecedents]) -> Antecedents:
    shares: dict[int, float] = defaultdict(float)
    for own in distributions:
        for earlier, share in own:
            shares[earlier] += share / len(distributions)
    return tuple(shares.items())


def _commonest(votes: Iterable[T | None]) -> T | None:
    """Of those that were cast. The first network breaks a tie."""
    counts = Counter(vote for vote in votes if vote is not None)
    return max(counts, key=counts.__getitem__, default=None)
