"""Run a pointer network on batches of documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import torch

from fairseq_coref.document import Document
from fairseq_coref.networks.encoder_reader import Reading
from fairseq_coref.networks.pointer import PointerNetwork


class PointerPredictor:
    def __init__(self, network: PointerNetwork, scheme: str | None, given_mentions: bool) -> None:
        self._network, self.scheme, self.given_mentions = network, scheme, given_mentions
        network.scheme_index(scheme)  # refuses an unknown one before any work

    @property
    def has_singletons(self) -> bool:
        return self.given_mentions or self._network.has_singletons(self.scheme)

    @torch.inference_mode()
    def predict(
        self,
        batch: Sequence[Document],
        all_singletons: bool = False,
        on_words: Callable[[int], None] = lambda _: None,
    ) -> list[Document]:
        network, resolved = self._network, []
        for document, readings in zip(batch, network.encoder.read_many(batch), strict=True):
            ruled = replace(document, scheme=self.scheme or document.scheme)
            words = network.encode(ruled, _reported(readings, on_words)) if ruled.words else None
            entities = network.predict(ruled, self.given_mentions, words, all_singletons)
            resolved.append(document.with_entities(entities))
        return resolved


def _reported(readings: Iterable[Reading], on_words: Callable[[int], None]) -> Iterator[Reading]:
    for reading in readings:
        yield reading
        on_words(len(reading.cues))
