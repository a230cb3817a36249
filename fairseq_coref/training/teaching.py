"""A teacher's labels of raw text, in files that outlast an interruption."""

import hashlib
import json
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.batches import in_batches
from fairseq_coref.core.document import Document
from fairseq_coref.core.progress import ProgressDisplay
from fairseq_coref.core.windows import even_chunks, passages
from fairseq_coref.data.sampling import CHUNK_WORDS
from fairseq_coref.formats import write_corpus
from fairseq_coref.formats.inputs import Input
from fairseq_coref.networks.model_folder import weights_digest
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


def labelled_files(teacher: Pipeline, texts: Sequence[Document], folder: Path) -> Iterator[Path]:
    """Each is named after all that decides its labels, so one that is there need not be made."""
    settings = weights_digest(teacher.model.folder), teacher.model.scheme, teacher.singletons
    done, total = 0, sum(len(text.words) for text in texts)
    with ProgressDisplay("labelling") as display:
        for batch in in_batches(texts, lambda text: len(text.words), _WORDS_IN_A_FILE):
            content = json.dumps([settings, [(t.name, t.language, t.sentences) for t in batch]])
            file = folder / f"{hashlib.sha256(content.encode()).hexdigest()[:24]}.jsonl"
            done += sum(len(text.words) for text in batch)
            if not file.exists():
                labelled = list(teacher.documents(Input(text.key, text) for text in batch))
                folder.mkdir(parents=True, exist_ok=True)
                write_corpus(labelled, file)
                display.update(done, total, f"{done:,} words")
            yield file
