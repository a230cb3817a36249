"""A thread that runs the model on all the rows that arrived while it was busy."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, NamedTuple

from pydantic import ValidationError

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.errors import InputError
from fairseq_coref.formats.inputs import Input
from fairseq_coref.formats.rows import row_input
from fairseq_coref.resolving.pipeline import Pipeline, Resolved, words_in
from fairseq_coref.serving.server.schemas import Options, RowOptions, causes
from fairseq_coref.settling.cast import cast_of
from fairseq_coref.text.chats import chat_in
from fairseq_coref.text.language import code_or_auto


@dataclass(frozen=True, eq=False)
class Task:
    name: str
    row: Any
    options: Options
    write: Callable[[Resolved, Options], str]
    answer: "Future[str]" = field(default_factory=Future)
    abandoned: threading.Event = field(default_factory=threading.Event)  # its client has gone


class _Read(NamedTuple):
    task: Task
    options: RowOptions
    input: Input


class _AbandonedError(Exception):
    pass


class _Brake:
    """A meter that stops the model part of the way, once nobody waits for its batch."""

    def __init__(self, batch: Sequence[_Read]) -> None:
        self._tasks = [own.task for own in batch]

    def advance(self, words: int) -> None:
        if all(task.abandoned.is_set() for task in self._tasks):
            raise _AbandonedError

    def expect(self, words_in_batch: int) -> None:
        self.advance(0)


class Batcher:
    def __init__(self, pipeline: Pipeline) -> None:
        # It shares the model with other batchers, but sets its own options for each batch.
        self._pipeline = replace(pipeline)
        self._pipeline.predictor = pipeline.predictor
        self._pipeline.language_watch = pipeline.language_watch
        self._waiting: OrderedDict[Task, None] = OrderedDict()
        self._lock = threading.Lock()
        self._thread = ThreadPoolExecutor(1, "model")

    def submit(self, tasks: Iterable[Task]) -> None:
        with self._lock:
            self._waiting.update(dict.fromkeys(tasks))
        self._thread.submit(self._drain)

    def drop(self, tasks: Iterable[Task]) -> None:
        """Rows that still wait are let go now, and not when their turn comes behind a book."""
        with self._lock:
            for task in tasks:
                task.abandoned.set()
                self._waiting.pop(task, None)

    def _drain(self) -> None:
        for batch in in_batches(self._arrivals(), lambda own: words_in(own.input)):
            for _, alike in groupby(batch, lambda o: (o.options.singletons, o.options.characters)):
                self._answer(list(alike))

    def _next(self) -> Task | None:
        with self._lock:
            return self._waiting.popitem(last=False)[0] if self._waiting else None

    def _arrivals(self) -> Iterator[_Read]:
        while task := self._next():
            if task.answer.set_running_or_notify_cancel():
                try:
                    own = _read(task)
                except Exception as error:
                    task.answer.set_exception(error)
                else:
                    yield own

    def _answer(self, batch: Sequence[_Read]) -> None:
        """Whatever goes wrong with one text, it is that text's answer and no other's."""
        try:
            self._pipeline.singletons = batch[0].options.singletons
            self._pipeline.characters = cast_of(batch[0].options.characters)
            results = self._pipeline([own.input for own in batch], _Brake(batch))
        except _AbandonedError:
            return
        except Exception as error:
            if len(batch) == 1:
                batch[0].task.answer.set_exception(error)
            else:
                for own in batch:
                    self._answer([own])
            return
        for (task, options, _), result in zip(batch, results, strict=True):
            try:
                if isinstance(result, InputError):
                    raise result
                task.answer.set_result(task.write(result, options))
            except Exception as error:
                task.answer.set_exception(error)


def _read(task: Task) -> _Read:
    if not isinstance(task.row, dict):
        raise InputError(f'{task.name}: expected an object, such as {{"text": "Ana left."}}.')
    # Its `language` stays one of its fields, as in a file, and so comes back.
    own = {k: v for k, v in task.row.items() if k in RowOptions.model_fields and k != "language"}
    try:
        options = RowOptions.model_validate(task.options.model_dump() | own)
    except ValidationError as error:
        raise InputError(f"{task.name}: {causes(error.errors())}") from None
    words = options.descriptions or options.first_person or options.annotate
    if words and not options.resolved_text and not options.chunk_words:
        raise InputError(
            f"{task.name}: descriptions, first_person and annotate need resolved_text=true, or "
            "chunk_words."
        )
    given = row_input(
        {name: value for name, value in task.row.items() if name not in own},
        task.name,
        text_field=options.text_field,
        markup=options.markup,
        guess_speakers=options.guess_speakers,
    )
    if options.standalone:
        given = replace(given, content=chat_in(task.name, task.row, options.text_field).transcript)
    language = options.language and code_or_auto(options.language)
    return _Read(task, options, replace(given, language=language))
