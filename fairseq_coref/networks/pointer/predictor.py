"""Run a pointer network on batches of documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

import torch

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.networks.devices import in_passes
from fairseq_coref.networks.encoder.reader import EncodedSegment
from fairseq_coref.networks.pointer.network import PointerNetwork


class PointerPredictor:
    def __init__(
        self, network: PointerNetwork, scheme: str | None, given_mentions: bool, zeros: bool = False
    ) -> None:
        self.network, self.scheme, self.given_mentions = network, scheme, given_mentions
        self.zeros = zeros
        network.scheme_index(scheme)  # refuses an unknown one before any work
        if zeros and not network.zeros:
            raise InputError(
                "the model has learned no zeros. Use multilingual, or train one on CoNLL-U whose "
                "empty nodes are mentions."
            )

    def with_scheme(self, document: Document) -> Document:
        """Under the scheme that it is to be resolved by."""
        by_language = dict(self.network.settings.language_schemes).get(document.language or "")
        return replace(document, scheme=self.scheme or document.scheme or by_language)

    def marks_singletons(self, document: Document) -> bool:
        return self.network.has_singletons(self.with_scheme(document).scheme)

    @torch.inference_mode()
    def predict(
        self,
        batch: Sequence[Document],
        on_words: Callable[[int], None] = lambda _: None,
    ) -> list[Document]:
        network = self.network
        resolved = [document.with_entities(()) for document in batch]
        ruled = list(map(self.with_scheme, batch))
        readings = network.read_many(batch)
        for group in _groups(ruled, network.encoder.device):
            documents = [ruled[index] for index in group]
            joined = chain.from_iterable(readings[index] for index in group)
            words = network.encode_together(documents, _reported(joined, on_words))
            if network.cutter and not self.given_mentions:
                documents, words = network.cutter.propose(documents, words)
            if self.zeros and network.zeros:
                documents, words = network.zeros.propose(documents, words)
            found = network.predict_together(documents, words, self.given_mentions)
            for index, document in zip(group, found, strict=True):
                resolved[index] = replace(document, scheme=batch[index].scheme)
        return resolved


def _groups(documents: Sequence[Document], device: torch.device) -> Iterator[list[int]]:
    with_words = (index for index, document in enumerate(documents) if document.words)
    for _, alike in groupby(with_words, lambda index: documents[index].scheme):
        yield from in_passes(alike, lambda index: len(documents[index].words), device)


def _reported(
    readings: Iterable[EncodedSegment], on_words: Callable[[int], None]
) -> Iterator[EncodedSegment]:
    for reading in readings:
        yield reading
        on_words(len(reading.cues))
