"""The one path from inputs to resolved documents, under Python, the commands, spaCy and Ray."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Protocol

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.garbage import without_collections
from fairseq_coref.formats.inputs import Input
from fairseq_coref.resolving.architectures import load_predictor
from fairseq_coref.resolving.grammar import with_grammar
from fairseq_coref.resolving.language_watch import LanguageWatch
from fairseq_coref.resolving.predictors import ModelChoice, Predictor
from fairseq_coref.settling.cast import Cast
from fairseq_coref.settling.confidence import calibrated
from fairseq_coref.settling.settling import settle
from fairseq_coref.text.given import Written
from fairseq_coref.text.intake import check_size, in_language, take_in
from fairseq_coref.text.raw import splitter_of
from fairseq_coref.text.verbatim import without_verbatim

_CHARACTERS_IN_A_WORD = 5

# `Pool.map` sends a pipeline anew with each task, and a worker should load its model once.
_load_for_copy = lru_cache(maxsize=2)(load_predictor)
_watch_for_copy = lru_cache(maxsize=2)(LanguageWatch)


class Resolved(NamedTuple):
    document: Document
    fields: Mapping[str, Any]  # of the input's row


class Meter(Protocol):
    def expect(self, words_in_batch: int) -> None: ...

    def advance(self, words: int) -> None: ...


def words_in(item: Input | InputError) -> int:
    """Estimated, so that splitting a text can be left to the workers."""
    content = "" if isinstance(item, InputError) else item.content
    content = content.text if isinstance(content, Written) else content
    if isinstance(content, Document):
        return len(content.words)
    if isinstance(content, list | tuple):
        return sum(len(part) if isinstance(part, list | tuple) else 1 for part in content)
    return len(content) // _CHARACTERS_IN_A_WORD if isinstance(content, str) else 0


@dataclass
class Pipeline:
    """Pickles without its model, which each process loads for itself."""

    model: ModelChoice
    singletons: bool | None = None  # None: none for raw text, and the scheme's rule for a corpus
    characters: Cast = ()
    settles: bool = True
    warns_of_language: bool = True
    _is_copy = False

    @cached_property
    def predictor(self) -> Predictor:
        """Loaded for the first good document, so that a bad input is refused at once."""
        return (_load_for_copy if self._is_copy else load_predictor)(self.model)

    @cached_property
    def language_watch(self) -> LanguageWatch:
        return (_watch_for_copy if self._is_copy else LanguageWatch)(self.model)

    def __getstate__(self) -> dict[str, Any]:
        loaded = "predictor", "language_watch"
        return {k: v for k, v in vars(self).items() if k not in loaded} | {"_is_copy": True}

    @without_collections(to_keep=False)
    def __call__(
        self, batch: Sequence[Input | InputError], meter: Meter | None = None
    ) -> list[Resolved | InputError]:
        """Each input with its entities or, in its place, why it failed."""
        prepared = list(map(self._prepare, batch))
        good = [item for item in prepared if isinstance(item, Resolved)]
        for own in good if self.warns_of_language else ():
            self.language_watch.check(own.document)
        resolved = iter(self._resolve(good, meter) if good else [])
        return [next(resolved) if isinstance(item, Resolved) else item for item in prepared]

    def documents(self, inputs: Iterable[Input]) -> Iterator[Document]:
        """Resolve a stream a batch at a time, and raise at the first input that fails."""
        for batch in in_batches(inputs, words_in):
            yield from self.together(batch)

    def together(self, batch: Sequence[Input]) -> Iterator[Document]:
        """As `documents`, but in one batch whatever its size."""
        for result in self(batch):
            if isinstance(result, InputError):
                raise result
            yield result.document

    def _prepare(self, item: Input | InputError) -> Resolved | InputError:
        if isinstance(item, InputError):
            return item
        try:
            language = item.own_language(self.model.language)
            if isinstance(item.content, Document):
                check_size(item.content)
                return Resolved(in_language(item.content, language), item.fields)
            if self.model.given_mentions:
                raise InputError(f"{item.name}: is raw text, and --given-mentions needs a corpus.")
            return Resolved(take_in(item.name, item.content, splitter_of(language)), item.fields)
        except InputError as error:
            return error

    def _resolve(
        self, items: Sequence[Resolved], meter: Meter | None
    ) -> list[Resolved | InputError]:
        predictor = self.predictor  # a model that does not load is no fault of one document
        documents = [item.document for item in items]
        if meter:
            meter.expect(sum(len(document.words) for document in documents))
        try:
            predicted = predictor.predict(documents, meter.advance if meter else lambda _: None)
        except InputError as error:
            if len(items) == 1:
                return [error]
            return [result for item in items for result in self._resolve([item], meter)]
        return [
            Resolved(self._finish(document), item.fields)
            for item, document in zip(items, predicted, strict=True)
        ]

    def _finish(self, document: Document) -> Document:
        document = self.settled(document)
        if any(mention.confidence for entity in document.entities for mention in entity):
            document = calibrated(document, self.model.calibration)
        return document if self._keeps_singletons(document) else document.without_singletons()

    def settled(self, document: Document) -> Document:
        """What is made of a model's prediction before it is calibrated."""
        document = with_grammar(document, self.model.language)
        if self.settles:
            document = settle(document, self.characters, self.model.given_mentions)
        return without_verbatim(document)

    def _keeps_singletons(self, document: Document) -> bool:
        if self.singletons is not None:
            return self.singletons
        by_scheme = self.model.given_mentions or self.predictor.marks_singletons(document)
        return by_scheme and (document.text is None or document.source is not None)
