"""The table of architectures: what each can do, and how it is loaded and trained."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fairseq_coref.core.errors import InputError, flag
from fairseq_coref.core.garbage import without_collections
from fairseq_coref.data.sequences.choices import ENCODING_CHOICES
from fairseq_coref.networks.model_folder import read_config
from fairseq_coref.resolving import predictors
from fairseq_coref.resolving.predictors import ModelChoice, Predictor


@dataclass(frozen=True)
class Architecture:
    name: str
    load: Callable[[ModelChoice], Predictor]
    is_trained: bool = True
    prediction_options: tuple[str, ...] = ()  # those that not every architecture has
    training_options: tuple[str, ...] = ()
    gives_confidences: bool = False
    reads_windows: bool = False  # of a few sentences, and not whole documents
    tunes_encoder: bool = True


ARCHITECTURES = {
    architecture.name: architecture
    for architecture in (
        Architecture(
            "pointer",
            predictors.pointer,
            prediction_options=("scheme", "given_mentions", "encoder", "zeros"),
            training_options=("encoder_layers", "adapter_rank", "frozen_layers", "given_mentions"),
            gives_confidences=True,
        ),
        Architecture(
            "tex2kor",
            predictors.tex2kor,
            training_options=tuple(ENCODING_CHOICES),
            reads_windows=True,
        ),
        Architecture(
            "span_ranker",
            predictors.span_ranker,
            prediction_options=("given_mentions", "encoder"),
            training_options=("given_mentions", "word_vectors"),
            gives_confidences=True,
            tunes_encoder=False,
        ),
        Architecture("rules", predictors.rules, is_trained=False),
    )
}
TRAINED = tuple(name for name, architecture in ARCHITECTURES.items() if architecture.is_trained)


def architecture_of(folder: Path) -> Architecture:
    name = str(read_config(folder).arch)
    if name not in ARCHITECTURES:
        raise InputError(f"{folder}: unknown architecture {name!r}. Upgrade fairseq-coref.")
    return ARCHITECTURES[name]


def check_ensemble(model: ModelChoice) -> None:
    for folder in model.members if model.is_ensemble else ():
        if (name := architecture_of(folder).name) != "pointer":
            raise InputError(f"{folder}: is a {name} model, and an ensemble is of pointer models.")


def load_predictor(model: ModelChoice) -> Predictor:
    architecture = architecture_of(model.folder)
    check_ensemble(model)
    for option in ARCHITECTURES["pointer"].prediction_options:
        if getattr(model, option) and option not in architecture.prediction_options:
            able = (own.name for own in ARCHITECTURES.values() if option in own.prediction_options)
            raise InputError(f"{flag(option)} needs a {' or '.join(able)} model.")
    with without_collections():
        return (predictors.ensemble if model.is_ensemble else architecture.load)(model)
