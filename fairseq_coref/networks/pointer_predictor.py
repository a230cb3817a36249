"""Run a pointer model folder on batches of documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch

from fairseq_coref.document import Document
from fairseq_coref.networks.devices import default_device
from fairseq_coref.networks.encoder_reader import Reading
from fairseq_coref.networks.pointer_folder import load_pointer
from fairseq_coref.networks.trainable_parts import fold_adapters


class PointerPredictor:
    def __init__(
        self,
        folder: Path,
        scheme: str | None,
        given_mentions: bool,
        encoder: str | None,
        full_precision: bool,
    ) -> None:
        self.scheme, self.given_mentions = scheme, given_mentions
        self._network = load_pointer(folder, encoder).to(default_device())
        self._network.set_precision(full_precision)
        self._network.scheme_index(scheme)  # refuses an unknown one before any work
        fold_adapters(self._network.encoder.transformer)

    @property
    def has_singletons(self) -> bool:
        return self.given_mentions or self._network.has_singletons(self.scheme)

    @torch.no_grad()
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
