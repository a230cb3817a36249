"""Predict entities with a model folder of any architecture."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch

from fairseq_coref.document import Document
from fairseq_coref.errors import InputError
from fairseq_coref.model_folder import read_config


class Predictor:
    def __init__(
        self,
        folder: Path,
        *,
        scheme: str | None = None,
        given_mentions: bool = False,
        encoder: str | None = None,
        full_precision: bool = False,
    ) -> None:
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self.scheme, self.given_mentions = scheme, given_mentions
        self._network = None
        if read_config(folder).arch == "tex2kor":
            from fairseq_coref.models.tex2kor_folder import Tex2korFolder

            if scheme or given_mentions or encoder:
                raise InputError("--given-mentions, --scheme and --encoder need a pointer model.")
            self._tagger = Tex2korFolder.load(folder)
            self._tagger.model.to(device)
        else:
            from fairseq_coref.networks.pointer_folder import load_pointer
            from fairseq_coref.networks.trainable_parts import fold_adapters

            self._network = load_pointer(folder, encoder).to(device)
            self._network.encoder.mixed_precision = not full_precision
            self._network.scheme_index(scheme)  # refuses an unknown one before any work
            fold_adapters(self._network.encoder.transformer)

    @property
    def has_singletons(self) -> bool:
        """Whether the scheme marks entities of one mention."""
        return not self._network or self.given_mentions or self._network.has_singletons(self.scheme)

    @torch.no_grad()
    def predict(
        self,
        batch: Sequence[Document],
        all_singletons: bool = False,
        on_words: Callable[[int], None] = lambda _: None,
    ) -> list[Document]:
        """The documents with predicted entities. `on_words` hears of words as they are read."""
        if not self._network:
            on_words(sum(len(document.words) for document in batch))
            return self._tagger.resolve(batch)
        resolved = []
        for document, readings in zip(batch, self._network.encoder.read_many(batch), strict=True):
            ruled = replace(document, scheme=self.scheme or document.scheme)
            words = (
                self._network.encode(ruled, _reported(readings, on_words))
                if document.words
                else None
            )
            entities = self._network.predict(ruled, self.given_mentions, words, all_singletons)
            resolved.append(document.with_entities(entities))
        return resolved


def _reported(readings: Iterable[Any], on_words: Callable[[int], None]) -> Iterator[Any]:
    for reading in readings:
        yield reading
        on_words(len(reading.cues))
