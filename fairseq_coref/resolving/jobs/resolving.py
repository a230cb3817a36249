"""Split and resolve a batch of inputs, in this process or in a worker."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.inputs import Input
from fairseq_coref.resolving.jobs.meter import WordMeter
from fairseq_coref.resolving.jobs.writers import Resolved
from fairseq_coref.text.intake import check_size, locate
from fairseq_coref.text.raw import TextSplitter

if TYPE_CHECKING:
    from fairseq_coref.resolving.prediction import Predictor

_CHARACTERS_IN_A_WORD = 5


def words_in(item: Input | InputError) -> int:
    """Estimated for raw text, so that splitting it can be left to the workers."""
    if isinstance(item, InputError):
        return 0
    content = item.content
    return len(content) // _CHARACTERS_IN_A_WORD if isinstance(content, str) else len(content.words)


@dataclass
class BatchResolver:
    """Can be pickled until its first call."""

    load_predictor: Callable[[], "Predictor"]
    language: str
    given_mentions: bool = False
    singletons: bool | None = None  # None: none for raw text, and the scheme's rule for a corpus

    @cached_property
    def _predictor(self) -> "Predictor":
        """Loaded for the first good document, so that a bad input is refused at once."""
        return self.load_predictor()

    @cached_property
    def _splitter(self) -> TextSplitter:
        return TextSplitter(self.language)

    def __call__(
        self, batch: Sequence[Input | InputError], meter: WordMeter | None = None
    ) -> list[Resolved | InputError]:
        """Each input with its entities or, in its place, why it failed."""
        prepared = list(map(self._prepare, batch))
        good = [item for item in prepared if isinstance(item, Resolved)]
        resolved = iter(self._resolve(good, meter) if good else [])
        return [next(resolved) if isinstance(item, Resolved) else item for item in prepared]

    def _prepare(self, item: Input | InputError) -> Resolved | InputError:
        if isinstance(item, InputError):
            return item
        try:
            if isinstance(item.content, Document):
                check_size(item.content)
                return Resolved(item.content, None, item.fields, bool(self.singletons))
            if self.given_mentions:
                raise InputError(f"{item.name}: is raw text, and --given-mentions needs a corpus.")
            located = locate(item.name, item.content, self._splitter)
            return Resolved(located.document, located, item.fields, bool(self.singletons))
        except InputError as error:
            return error

    def _resolve(
        self, items: Sequence[Resolved], meter: WordMeter | None
    ) -> list[Resolved | InputError]:
        predictor = self._predictor  # a model that does not load is no fault of one document
        documents = [item.document for item in items]
        if meter:
            meter.expect(sum(len(document.words) for document in documents))
        try:
            predicted = predictor.predict(
                documents, True, meter.advance if meter else lambda _: None
            )
        except InputError as error:
            if len(items) == 1:
                return [error]
            return [result for item in items for result in self._resolve([item], meter)]
        by_scheme = self.singletons is None and predictor.has_singletons
        return [
            item._replace(
                document=document, singletons=item.singletons or (by_scheme and not item.located)
            )
            for item, document in zip(items, predicted, strict=True)
        ]
