"""Resolve documents with a model folder of any architecture."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch

from fairseq_coref.document import Document
from fairseq_coref.errors import InputError
from fairseq_coref.model_folder import read_config

Predictor = Callable[[Sequence[Document]], Iterator[Document]]

_DOCUMENTS_AT_ONCE = 32


def load_predictor(
    folder: Path,
    *,
    scheme: str | None = None,
    given_mentions: bool = False,
    encoder: str | None = None,
    full_precision: bool = False,
) -> Predictor:
    """A function from documents to the same documents with predicted entities."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if read_config(folder).arch == "tex2kor":
        if scheme or given_mentions or encoder:
            raise InputError("--given-mentions, --scheme and --encoder need a pointer model.")
        return _load_tex2kor(folder, device)

    from fairseq_coref.networks.pointer_folder import load_pointer

    network = load_pointer(folder, encoder).to(device)
    network.encoder.mixed_precision = not full_precision
    network.scheme_index(scheme)  # refuses an unknown one before any work

    def predict(documents: Sequence[Document]) -> Iterator[Document]:
        for document in documents:
            under_rules = replace(document, scheme=scheme or document.scheme)
            yield document.with_entities(network.predict(under_rules, given_mentions))

    return predict


def _load_tex2kor(folder: Path, device: torch.device) -> Predictor:
    from fairseq_coref.models.tex2kor_folder import Tex2korFolder

    tagger = Tex2korFolder.load(folder)
    tagger.model.to(device)

    def predict(documents: Sequence[Document]) -> Iterator[Document]:
        for first in range(0, len(documents), _DOCUMENTS_AT_ONCE):
            yield from tagger.resolve(documents[first : first + _DOCUMENTS_AT_ONCE])

    return predict
