"""Resolve inputs in order. One that fails is reported, and the rest are still written."""

import hashlib
import logging
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.processes import map_in_order
from fairseq_coref.core.repeats import Warnings
from fairseq_coref.core.versions import released_form
from fairseq_coref.formats.inputs import Input
from fairseq_coref.resolving.pipeline import Pipeline, Resolved, words_in
from fairseq_coref.serving.jobs.meter import WordMeter
from fairseq_coref.serving.jobs.output_file import Output
from fairseq_coref.serving.jobs.writers import Writer

logger = logging.getLogger(__name__)

_BATCHES_AHEAD = 4  # for each worker, so that the rest go on while one has a long document


@dataclass
class Job:
    pipeline: Pipeline
    workers: int
    writer: Writer
    output: Output
    meter: WordMeter
    _warnings: Warnings = field(default_factory=Warnings)

    def run(self, inputs: Iterable[Input | InputError]) -> None:
        with self._warnings.gathered():
            self._run(inputs)

    def _run(self, inputs: Iterable[Input | InputError]) -> None:
        progress = self.output.progress
        numbered = _with_digests(inputs)
        if progress.inputs:
            self._skip_finished(islice(numbered, progress.inputs))
        else:
            self.output.write(self.writer.start())
        digests: deque[str] = deque()  # of the inputs that are read and not yet written

        def claimed() -> Iterator[Input | InputError]:
            for digest, item in numbered:
                digests.append(digest)
                yield self._claim(item)

        for results in self._resolve(in_batches(claimed(), words_in)):
            self.meter.end()
            for result in results:
                self._finish(result, digests.popleft())
            self.output.record()
        if not progress.inputs:
            raise InputError("the input holds no documents.")
        self.output.write(self.writer.end())

    def _skip_finished(self, finished: Iterable[tuple[str, Input | InputError]]) -> None:
        progress, digest = self.output.progress, ""
        for digest, item in finished:  # noqa: B007  (the last digest covers them all)
            if isinstance(error := self._claim(item), InputError):
                logger.error("%s", error)
        if digest != progress.digest:
            raise InputError("the input has changed since. Leave --resume out to start anew.")
        logger.info("Resuming after %d document(s).", progress.inputs)

    def _claim(self, item: Input | InputError) -> Input | InputError:
        if isinstance(item, InputError):
            return item
        try:
            self.writer.claim(item.name)
        except InputError as error:
            return error
        document = item.content
        given = self.pipeline.model.given_mentions
        if given and isinstance(document, Document) and document.words and not document.entities:
            self._warnings.add(document.place(), "has no mentions to link.")
        return item

    def _resolve(
        self, batches: Iterable[list[Input | InputError]]
    ) -> Iterator[list[Resolved | InputError]]:
        """The batches are the same for any number of workers, and so are the results."""
        if self.workers == 1:
            yield from (self.pipeline(batch, self.meter) for batch in batches)
            return
        quiet = replace(self.pipeline, warns_of_language=False)  # or each worker would warn
        for results in map_in_order(quiet, batches, self.workers, _BATCHES_AHEAD):
            done = [result.document for result in results if isinstance(result, Resolved)]
            for document in done:
                self.pipeline.language_watch.check(document)
            self.meter.advance(sum(len(document.words) for document in done))
            yield results

    def _finish(self, result: Resolved | InputError, digest: str) -> None:
        progress = self.output.progress
        try:
            if isinstance(result, InputError):
                raise result
            is_first = progress.inputs == progress.failures
            self.output.write(self.writer.write(result, is_first, progress.entities))
            progress.entities += len(result.document.entities)
        except InputError as error:
            logger.error("%s", error)
            progress.failures += 1
        progress.inputs += 1
        progress.digest = digest


def _with_digests(inputs: Iterable[Input | InputError]) -> Iterator[tuple[str, Input | InputError]]:
    digest = hashlib.sha256()
    for item in inputs:
        digest.update(_spelled(item).encode())
        yield digest.hexdigest(), item


def _spelled(item: Input | InputError) -> str:
    """This spelling is part of the journal's format, so it names each field that it takes."""
    if isinstance(item, InputError):
        return ascii(item)
    content = item.content
    if not isinstance(content, Document):
        spelled = ascii(content)
    elif content.source:
        return ascii(content.source.lines) + ascii(content.text) * (content.format == "brat")
    else:
        names = "name sentences entities part genre scheme source".split()
        values = {name: getattr(content, name) for name in names}
        values["sentences"] = released_form(content)
        spelled = f"Document({', '.join(f'{name}={own!a}' for name, own in values.items())})"
    return f"Input(name={item.name!a}, content={spelled}, fields={item.fields!a})"
