"""A teacher's labels of raw text, in files that outlast an interruption."""

import hashlib
import json
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.progress import ProgressDisplay
from fairseq_coref.core.windows import even_chunks, passages
from fairseq_coref.data.sampling import CHUNK_WORDS
from fairseq_coref.formats import write_corpus
from fairseq_coref.formats.inputs import Input
from fairseq_coref.networks.model_folder import read_config, weights_digest
from fairseq_coref.resolving.pipeline import Pipeline

_WORDS_IN_A_FILE = 10_000


def drawn_passages(documents: Iterable[Document], words: int | None, seed: int) -> list[Document]:
    """From all over the text, until they reach `words`. A smaller draw begins a larger one."""
    cut = [
        replace(passage, entities=(), scheme=None, language=document.language)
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


def labelled_files(
    teacher: Pipeline, texts: Sequence[Document], schemes: Sequence[str | None], folder: Path
) -> Iterator[tuple[str | None, Path]]:
    """Each is named after all that decides its labels, so one that is there need not be made."""
    models = teacher.model.members
    described = (part for own in models for part in (weights_digest(own), read_config(own)))
    settings = *described, teacher.singletons
    done, total = 0, sum(len(text.words) for text in texts)
    with ProgressDisplay("labelling") as display:
        for batch in in_batches(texts, lambda text: len(text.words), _WORDS_IN_A_FILE):
            content = [(text.name, text.language, text.sentences) for text in batch]
            files = {own: folder / _file_name([settings, own, content]) for own in schemes}
            done += sum(len(text.words) for text in batch)
            if missing := [scheme for scheme, file in files.items() if not file.exists()]:
                by_scheme = zip(*(_labelled(teacher, own, missing) for own in batch), strict=True)
                folder.mkdir(parents=True, exist_ok=True)
                for scheme, labelled in zip(missing, by_scheme, strict=True):
                    write_corpus(labelled, files[scheme])
                display.update(done, total, f"{done:,} words")
            yield from files.items()


def _file_name(content: object) -> str:
    return f"{hashlib.sha256(json.dumps(content).encode()).hexdigest()[:24]}.jsonl"


def _labelled(teacher: Pipeline, text: Document, schemes: Sequence[str | None]) -> list[Document]:
    """In one call, so that the teacher's encoder reads the text once."""
    return list(teacher.together([Input(text.key, replace(text, scheme=own)) for own in schemes]))


def check_schemes(teacher: Path, schemes: Iterable[str | None]) -> None:
    known = read_config(teacher).settings.get("schemes", ())
    for scheme in schemes:
        if scheme and scheme not in known:
            has = ", ".join(known) or "none"
            raise InputError(
                f"{teacher}: has no scheme {scheme!r} to label --texts under. It has: {has}."
            )
