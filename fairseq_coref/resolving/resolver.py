"""The Python interface: text in, entities out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.located import Located
from fairseq_coref.networks.model_location import DEFAULT_MODEL, locate_model
from fairseq_coref.resolving.prediction import Predictor, load_predictor
from fairseq_coref.resolving.results import Document
from fairseq_coref.text.intake import Text, in_batches, locate
from fairseq_coref.text.raw import TextSplitter


class Resolver:
    """Finds the entities of texts. Make one with `Resolver.load`."""

    def __init__(self, predictor: Predictor, language: str, singletons: bool) -> None:
        self._predictor = predictor
        self._splitter = TextSplitter(language)
        self._singletons = singletons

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
        predictor = load_predictor(
            locate_model(model),
            scheme=scheme,
            encoder=str(encoder) if encoder else None,
            full_precision=full_precision,
            device=device,
            language=language,
        )
        return cls(predictor, language, singletons)

    def __call__(self, text: Text) -> Document:
        """Resolve a string, a list of tokens, or a list of sentences of tokens."""
        return self._resolve([locate("the text", text, self._splitter)])[0]

    def pipe(self, texts: Iterable[Text]) -> Iterator[Document]:
        """Resolve many texts, in order. They are read a batch at a time, however many there are."""
        if isinstance(texts, str):
            raise TypeError("pipe takes many texts. For one, call the resolver itself.")
        located = (locate(f"text {n}", text, self._splitter) for n, text in enumerate(texts))
        batches = in_batches(located, lambda item: len(item.offsets))
        return (document for batch in batches for document in self._resolve(batch))

    def _resolve(self, batch: Sequence[Located]) -> list[Document]:
        predicted = self._predictor.predict([item.document for item in batch], all_singletons=True)
        return [
            Document(replace(item, document=document), self._singletons, self._splitter.language)
            for item, document in zip(batch, predicted, strict=True)
        ]
