"""Run a pointer network on batches of documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

import torch

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.document import Document
from fairseq_coref.networks.encoder.reader import Reading
from fairseq_coref.networks.pointer.network import PointerNetwork

_WORDS_TOGETHER = 400


class PointerPredictor:
    def __init__(self, network: PointerNetwork, scheme: str | None, given_mentions: bool) -> None:
        self._network, self.scheme, self.given_mentions = network, scheme, given_mentions
        self.confidence_power = network.settings.confidence_power
        network.scheme_index(scheme)  # refuses an unknown one before any work

    def marks_singletons(self, document: Document) -> bool:
        return self._network.has_singletons(self.scheme or document.scheme)

    @torch.inference_mode()
    def predict(
        self,
        batch: Sequence[Document],
        on_words: Callable[[int], None] = lambda _: None,
    ) -> list[Document]:
        network = self._network
        resolved = [document.with_entities(()) for document in batch]
        ruled = [replace(document, scheme=self.scheme or document.scheme) for document in batch]
        readings = network.encoder.read_many(batch)
        for group in _groups(ruled):
            documents = [ruled[index] for index in group]
            joined = chain.from_iterable(readings[index] for index in group)
            words = network.encode(documents[0], _reported(joined, on_words))
            found = network.predict_together(documents, words, self.given_mentions)
            for index, document in zip(group, found, strict=True):
                resolved[index] = replace(document, scheme=batch[index].scheme)
        return resolved


def _groups(documents: Sequence[Document]) -> Iterator[list[int]]:
    """Short texts go through the heads together, since a call costs more than their words do."""
    with_words = (index for index, document in enumerate(documents) if document.words)
    for _, alike in groupby(with_words, lambda index: documents[index].scheme):
        yield from in_batches(alike, lambda index: len(documents[index].words), _WORDS_TOGETHER)


def _reported(readings: Iterable[Reading], on_words: Callable[[int], None]) -> Iterator[Reading]:
    for reading in readings:
        yield reading
        on_words(len(reading.cues))
