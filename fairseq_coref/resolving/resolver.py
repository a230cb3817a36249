"""The Python interface: text in, entities out."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from fairseq_coref.formats.inputs import Input
from fairseq_coref.networks.model_location import DEFAULT_MODEL, encoder_location, locate_model
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.resolving.results import Document
from fairseq_coref.text.intake import Text
from fairseq_coref.text.language import language_code


class Resolver:
    """Finds the entities of texts. Make one with `Resolver.load`. It can be pickled."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    @classmethod
    def load(
        cls,
        model: str | Path = DEFAULT_MODEL,
        *,
        scheme: str | None = None,
        singletons: bool = False,
        language: str = "en",
        encoder: str | Path | None = None,
        full_precision: bool = False,
        device: str | None = None,
    ) -> "Resolver":
        """Load a bundled model by name, a model folder, or a model on the Hugging Face hub.

        scheme: whose annotation rules to follow; by default the model's first.
        singletons: also return the entities that are mentioned only once.
        language: of the text, as a code such as "en" or "eu".
        encoder: a folder that holds the encoder, so that it is not fetched.
        full_precision: compute in float32, and never in 8 or 16 bits.
        device: cpu, cuda or cuda:N; by default a GPU, where there is one.
        """
        choice = ModelChoice(
            locate_model(model).absolute(),
            scheme=scheme,
            encoder=encoder_location(encoder),
            full_precision=full_precision,
            device=device,
            language=language_code(language),
        )
        pipeline = Pipeline(choice, bool(singletons))
        _ = pipeline.predictor  # so that a wrong model shows now
        return cls(pipeline)

    def __call__(self, text: Text) -> Document:
        """Resolve a string, a list of tokens, or a list of sentences of tokens."""
        return next(self._resolve([Input("the text", text)]))

    def pipe(self, texts: Iterable[Text]) -> Iterator[Document]:
        """Resolve many texts, in order. They are read a batch at a time, however many there are."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts. For one, call the resolver itself.")
        return self._resolve(Input(f"text {number}", text) for number, text in enumerate(texts))

    def _resolve(self, inputs: Iterable[Input]) -> Iterator[Document]:
        language = self._pipeline.model.language
        return (Document(document, language) for document in self._pipeline.documents(inputs))
