"""A teacher's labels of raw text, in files that outlast an interruption."""

import hashlib
import json
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.processes import map_in_order, usable_cores
from fairseq_coref.core.progress import ProgressDisplay
from fairseq_coref.core.versions import released_form
from fairseq_coref.core.windows import even_chunks, passages
from fairseq_coref.core.zeros import without_empty_nodes
from fairseq_coref.data.sampling import CHUNK_WORDS
from fairseq_coref.formats import write_corpus
from fairseq_coref.formats.inputs import Input
from fairseq_coref.networks.model_folder import read_config, weights_digest
from fairseq_coref.resolving import predictors
from fairseq_coref.resolving.pipeline import Pipeline
from fairseq_coref.resolving.predictors import ModelChoice
from fairseq_coref.text.intake import in_language
from fairseq_coref.training.soft_labels import with_soft_labels

if TYPE_CHECKING:
    from fairseq_coref.networks.pointer.ensemble import Ensemble, Reading

_WORDS_IN_A_FILE = 10_000


def drawn_passages(documents: Iterable[Document], words: int | None, seed: int) -> list[Document]:
    """From all over the text, until they reach `words`. A smaller draw begins a larger one."""
    cut = [
        replace(passage, entities=(), soft_labels=(), scheme=None, language=document.language)
        for document in documents
        if document.words
        for passage in passages(document, even_chunks(document, CHUNK_WORDS))
    ]
    random.Random(seed).shuffle(cut)
    drawn, total = list[Document](), 0
    for number, passage in enumerate(cut, 1):
        if words and total >= words:
            break
        drawn.append(replace(passage, name=f"{number}/{passage.name}"))
        total += len(passage.words)
    return drawn


@dataclass
class Teacher:
    """Labels a text with its entities, as `resolve` would. It pickles without its model."""

    model: ModelChoice
    singletons: bool | None = None  # None follows the scheme

    @cached_property
    def _pipeline(self) -> Pipeline:
        return Pipeline(self.model, self.singletons)

    @cached_property
    def identity(self) -> list[object]:
        """All of it that decides a label."""
        models = self.model.members
        described = (part for own in models for part in (weights_digest(own), read_config(own)))
        return [*described, self.singletons]

    def label(self, versions: Sequence[Document]) -> Iterable[Document]:
        """One text under each of its schemes, so that an encoder reads it once."""
        return self._pipeline.together([Input(own.key, own) for own in versions])

    def __call__(self, job: tuple[Sequence[Document], Mapping[str | None, Path]]) -> None:
        texts, files = job
        each = (self.label([replace(text, scheme=own) for own in files]) for text in texts)
        for file, labelled in zip(files.values(), zip(*each, strict=True), strict=True):
            write_corpus(labelled, file)


class SoftTeacher(Teacher):
    """Pointer networks, which label a text with their probabilities too, and settle nothing."""

    @cached_property
    def _ensemble(self) -> "Ensemble":
        return predictors.ensemble(self.model)

    @cached_property
    def identity(self) -> list[object]:
        return [*super().identity, type(self).__name__]

    def label(self, versions: Sequence[Document]) -> Iterator[Document]:
        overt = [in_language(without_empty_nodes(own), self.model.language) for own in versions]
        for text, reading in zip(overt, self._ensemble.read(overt), strict=True):
            # A row that has a source is written as it was read, but for its entities.
            labelled = replace(self.label_reading(reading) if reading else text, source=None)
            keeps_singletons = self.singletons or self._ensemble.marks_singletons(text)
            yield labelled if keeps_singletons else labelled.without_singletons()

    def label_reading(self, reading: "Reading") -> Document:
        return with_soft_labels(reading.linked([reading.mentions()]), reading.probabilities())


def labelled_files(
    teacher: Teacher,
    texts: Sequence[Document],
    schemes: Sequence[str | None],
    folder: Path,
    processes: int = 1,
) -> list[tuple[str | None, Path]]:
    """Each is named after all that decides its labels, so one that is there need not be made."""
    named, jobs = list[tuple[str | None, Path]](), []
    for batch in in_batches(texts, lambda text: len(text.words), _WORDS_IN_A_FILE):
        content = [(t.name, t.language, released_form(t), *t.entities) for t in batch]
        files = {own: folder / _file_name([teacher.identity, own, content]) for own in schemes}
        named += files.items()
        if missing := {scheme: file for scheme, file in files.items() if not file.exists()}:
            jobs.append((batch, missing))
    folder.mkdir(parents=True, exist_ok=True)
    if processes > 1 and len(jobs) > 1:
        threads = max(1, usable_cores() // processes)
        each = replace(teacher, model=replace(teacher.model, threads=threads))
        finished = map_in_order(each, jobs, processes, ahead=2)
    else:
        finished = map(teacher, jobs)
    words = list(accumulate(sum(len(text.words) for text in batch) for batch, _ in jobs))
    with ProgressDisplay("labelling") as display:
        for _, done in zip(finished, words, strict=True):
            display.update(done, words[-1], f"{done:,} words")
    return named


def _file_name(content: object) -> str:
    return f"{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]}.jsonl"


def check_schemes(teacher: Path, schemes: Iterable[str | None]) -> None:
    known = read_config(teacher).settings.get("schemes", ())
    for scheme in schemes:
        if scheme and scheme not in known:
            has = ", ".join(known) or "none"
            raise InputError(
                f"{teacher}: has no scheme {scheme!r} to label --texts under. It has: {has}."
            )
