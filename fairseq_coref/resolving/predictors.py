"""Load a model folder for prediction. torch and fairseq are imported only where they are needed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Protocol

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.extras import require
from fairseq_coref.networks.model_folder import read_calibration
from fairseq_coref.networks.model_location import partners_of, reported_as_partner
from fairseq_coref.resolving.rules import predict_by_rules
from fairseq_coref.settling.confidence import UNCALIBRATED, Calibration

if TYPE_CHECKING:
    import torch

    from fairseq_coref.networks.pointer.ensemble import Ensemble
    from fairseq_coref.networks.pointer.predictor import PointerPredictor


@dataclass(frozen=True)
class ModelChoice:
    """A model folder, and how to run it."""

    folder: Path
    scheme: str | None = None
    given_mentions: bool = False
    encoder: str | None = None
    full_precision: bool = False
    device: str | None = None
    threads: int | None = None
    language: str = "en"  # of texts that name none, or "auto"
    ensemble: tuple[Path, ...] = ()  # the models that predict together with `folder`
    zeros: bool = False  # propose empty nodes

    @property
    def named(self) -> tuple[Path, ...]:
        return self.folder, *self.ensemble

    @cached_property
    def members(self) -> tuple[Path, ...]:
        """Those named, then the partners that they bring."""
        partners = {own.resolve(): own for folder in self.named for own in partners_of(folder)}
        named = {own.resolve() for own in self.named}
        return *self.named, *(own for path, own in partners.items() if path not in named)

    @cached_property
    def calibration(self) -> Calibration:
        """The mean of those named. Each was calibrated together with its partners."""
        each = [{**UNCALIBRATED, **read_calibration(folder)} for folder in self.named]
        return {name: fmean(own.get(name, 0) for own in each) for name in chain(*each)}

    @property
    def is_ensemble(self) -> bool:
        return len(self.members) > 1


class Predictor(Protocol):
    def marks_singletons(self, document: Document) -> bool:
        """Whether the scheme that it follows for this document has entities of one mention."""

    def predict(
        self, batch: Sequence[Document], on_words: Callable[[int], None] = ...
    ) -> list[Document]:
        """With every entity found, singletons too. `on_words` hears of words as they are read."""


def rules(model: ModelChoice) -> Predictor:
    return _Plain(lambda batch: [d.with_entities(predict_by_rules(d)) for d in batch])


def pointer(model: ModelChoice) -> "PointerPredictor":
    from fairseq_coref.networks.pointer.folder import load_for_prediction
    from fairseq_coref.networks.pointer.predictor import PointerPredictor

    network = load_for_prediction(model.folder, model.encoder, _device(model), model.full_precision)
    return PointerPredictor(network, model.scheme, model.given_mentions, model.zeros)


def ensemble(model: ModelChoice) -> "Ensemble":
    from fairseq_coref.networks.pointer.ensemble import Ensemble

    if model.zeros:
        raise InputError(
            "an ensemble proposes no zeros. Give --zeros one model, such as multilingual."
        )
    members = []
    for folder in model.named:
        try:
            members.append(pointer(replace(model, folder=folder)))
        except InputError as error:
            raise InputError(f"{folder}: {str(error).removeprefix(f'{folder}: ')}") from None
    for folder in model.members[len(members) :]:
        with reported_as_partner(folder):
            members.append(pointer(replace(model, folder=folder, encoder=None)))
    return Ensemble(members)


def span_ranker(model: ModelChoice) -> Predictor:
    from fairseq_coref.networks.span_ranker.folder import load_span_ranker

    device = _device(model)
    ranker = load_span_ranker(model.folder, model.encoder).to(device)
    ranker.set_precision(model.full_precision)
    return _Plain(
        lambda batch: [d.with_entities(ranker.predict(d, model.given_mentions)) for d in batch],
        has_singletons=False,
    )


def tex2kor(model: ModelChoice) -> Predictor:
    require("a tex2kor model", "fairseq")
    from fairseq_coref.plugin.tex2kor.folder import Tex2korFolder

    device = _device(model)
    tagger = Tex2korFolder.load(model.folder)
    tagger.model.to(device).set_precision(model.full_precision)
    return _Plain(tagger.resolve)


def _device(model: ModelChoice) -> "torch.device":
    from fairseq_coref.networks.devices import choose_device, use_threads

    use_threads(model.threads)
    return choose_device(model.device)


@dataclass(frozen=True)
class _Plain:
    """A model with one scheme, which takes a batch at once."""

    resolve: Callable[[Sequence[Document]], list[Document]]
    has_singletons: bool = True

    def marks_singletons(self, document: Document) -> bool:
        return self.has_singletons

    def predict(
        self, batch: Sequence[Document], on_words: Callable[[int], None] = lambda _: None
    ) -> list[Document]:
        on_words(sum(len(document.words) for document in batch))
        return self.resolve(batch)
