"""Predict entities with a model folder of any architecture."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.networks.model_folder import read_config
from fairseq_coref.resolving.rules import predict_by_rules
from fairseq_coref.text.language import language_code


class Predictor(Protocol):
    @property
    def has_singletons(self) -> bool:
        """Whether the scheme marks entities of one mention."""

    def predict(
        self,
        batch: Sequence[Document],
        all_singletons: bool = ...,
        on_words: Callable[[int], None] = ...,
    ) -> list[Document]:
        """The documents with predicted entities. `on_words` hears of words as they are read."""


def load_predictor(
    folder: Path,
    *,
    scheme: str | None = None,
    given_mentions: bool = False,
    encoder: str | None = None,
    full_precision: bool = False,
    device: str | None = None,
    threads: int | None = None,
    language: str = "en",
) -> Predictor:
    arch = read_config(folder).arch
    if scheme and arch != "pointer":
        raise InputError("--scheme needs a pointer model.")
    if (given_mentions or encoder) and arch not in ("pointer", "span_ranker"):
        raise InputError("--given-mentions and --encoder need a pointer or span_ranker model.")
    if arch == "rules":
        return _Plain(lambda batch: [d.with_entities(predict_by_rules(d)) for d in batch])
    from fairseq_coref.networks.devices import choose_device, use_threads

    chosen = choose_device(device)
    use_threads(threads)
    if arch == "pointer":
        from fairseq_coref.networks.pointer.predictor import PointerPredictor
        from fairseq_coref.networks.pointer.runtime import load_for_prediction

        network = load_for_prediction(folder, encoder, chosen, full_precision)
        network.encoder.name_language(language_code(language))
        return PointerPredictor(network, scheme, given_mentions)
    if arch == "span_ranker":
        from fairseq_coref.networks.span_ranker.folder import load_span_ranker

        ranker = load_span_ranker(folder, encoder).to(chosen)
        ranker.set_precision(full_precision)
        return _Plain(
            lambda batch: [d.with_entities(ranker.predict(d, given_mentions)) for d in batch],
            has_singletons=given_mentions,
        )
    from fairseq_coref.plugin.tex2kor.folder import Tex2korFolder

    tagger = Tex2korFolder.load(folder)
    tagger.model.to(chosen).set_precision(full_precision)
    return _Plain(tagger.resolve)


@dataclass(frozen=True)
class _Plain:
    """A model with one scheme, which takes a batch at once."""

    resolve: Callable[[Sequence[Document]], list[Document]]
    has_singletons: bool = True

    def predict(
        self,
        batch: Sequence[Document],
        all_singletons: bool = False,
        on_words: Callable[[int], None] = lambda _: None,
    ) -> list[Document]:
        on_words(sum(len(document.words) for document in batch))
        return self.resolve(batch)
