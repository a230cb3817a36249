"""Resolve inputs in order. One that fails is reported, and the rest are still written."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from fairseq_coref.batch.inputs import Input
from fairseq_coref.batch.meter import WordMeter
from fairseq_coref.batch.output_file import Output
from fairseq_coref.batch.writers import Resolved, Writer
from fairseq_coref.document import Document
from fairseq_coref.errors import InputError
from fairseq_coref.intake import check_size, in_batches, locate
from fairseq_coref.text.raw import TextSplitter

if TYPE_CHECKING:
    from fairseq_coref.prediction import Predictor

logger = logging.getLogger(__name__)


class _Ready(NamedTuple):
    digest: str  # of this input and all before it
    item: Resolved | InputError  # not yet with its predicted entities


@dataclass
class Job:
    load_predictor: Callable[[], "Predictor"]
    given_mentions: bool
    singletons: bool | None  # None: none for raw text, and the scheme's own rule for a corpus
    splitter: TextSplitter
    writer: Writer
    output: Output
    meter: WordMeter

    @cached_property
    def predictor(self) -> "Predictor":
        """Loaded for the first good document, so that a bad input is refused at once."""
        return self.load_predictor()

    def run(self, inputs: Iterable[Input | InputError]) -> None:
        progress = self.output.progress
        numbered = _with_digests(inputs)
        if progress.inputs:
            self._skip_finished(islice(numbered, progress.inputs))
        else:
            self.output.write(self.writer.start())
        ready = (_Ready(digest, self._prepare(item)) for digest, item in numbered)
        for batch in in_batches(ready, _words_in):
            predicted = iter(
                self._predict([i.document for _, i in batch if isinstance(i, Resolved)])
            )
            self.meter.end()
            for entry in batch:
                self._finish(entry, predicted)
            self.output.record()
        if not progress.inputs:
            raise InputError("the input holds no documents.")
        self.output.write(self.writer.end())

    def _skip_finished(self, finished: Iterable[tuple[str, Input | InputError]]) -> None:
        progress, digest = self.output.progress, ""
        for digest, item in finished:  # noqa: B007  (the last digest covers them all)
            try:
                if isinstance(item, InputError):
                    raise item
                self.writer.claim(item.name)
            except InputError as error:
                logger.error("%s", error)
        if digest != progress.digest:
            raise InputError("the input has changed since. Leave --resume out to start anew.")
        logger.info("Resuming after %d document(s).", progress.inputs)

    def _prepare(self, item: Input | InputError) -> Resolved | InputError:
        if isinstance(item, InputError):
            return item
        try:
            self.writer.claim(item.name)
            if isinstance(item.content, Document):
                check_size(item.content)
                if self.given_mentions and item.content.words and not item.content.entities:
                    logger.warning("%s: has no mentions to link.", item.content.place())
                return Resolved(item.content, None, item.fields, bool(self.singletons))
            if self.given_mentions:
                raise InputError(f"{item.name}: is raw text, and --given-mentions needs a corpus.")
            located = locate(item.name, item.content, self.splitter)
            return Resolved(located.document, located, item.fields, bool(self.singletons))
        except InputError as error:
            return error

    def _predict(self, documents: Sequence[Document]) -> Sequence[Document | InputError]:
        if not documents:
            return []
        predictor = self.predictor  # a model that does not load is no fault of one document
        self.meter.begin(self.output.progress.inputs, sum(len(d.words) for d in documents))
        try:
            return predictor.predict(documents, all_singletons=True, on_words=self.meter.advance)
        except InputError as error:
            if len(documents) == 1:
                return [error]
            return [result for document in documents for result in self._predict([document])]

    def _finish(self, entry: _Ready, predicted: Iterator[Document | InputError]) -> None:
        progress, item = self.output.progress, entry.item
        try:
            if isinstance(item, InputError):
                raise item
            document = next(predicted)
            if isinstance(document, InputError):
                raise document
            is_first = progress.inputs == progress.failures
            resolved = item._replace(document=document)
            if self.singletons is None and item.located is None:
                resolved = resolved._replace(singletons=self.predictor.has_singletons)
            self.output.write(self.writer.write(resolved, is_first, progress.entities))
            progress.entities += len(document.entities)
        except InputError as error:
            logger.error("%s", error)
            progress.failures += 1
        progress.inputs += 1
        progress.digest = entry.digest


def _words_in(entry: _Ready) -> int:
    return len(entry.item.document.words) if isinstance(entry.item, Resolved) else 0


def _with_digests(inputs: Iterable[Input | InputError]) -> Iterator[tuple[str, Input | InputError]]:
    digest = hashlib.sha256()
    for item in inputs:
        if isinstance(item, Input) and isinstance(item.content, Document) and item.content.source:
            digest.update(ascii(item.content.source.lines).encode())
        else:
            digest.update(ascii(item).encode())
        yield digest.hexdigest(), item
