"""The Tex2kor paper's format: a token and its tag on each line."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from fairseq_coref.core.document import Document, Word
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.tags import encode_tags
from fairseq_coref.formats.columns import (
    Block,
    cell,
    find_blocks,
    is_blank,
    read_entities,
    split_row,
)
from fairseq_coref.formats.corpus_file import CorpusFile, DocumentReaders


def readers(file: CorpusFile) -> DocumentReaders:
    return (partial(_read_block, file, block) for block in find_blocks(file))


def _read_block(file: CorpusFile, block: Block) -> Document:
    sentences: list[list[Word]] = [[]]
    tags = []
    for index in block.body:
        if is_blank(file.lines[index]):
            sentences.append([])
            continue
        row = split_row(file.lines[index].rstrip(" \t"))
        if len(row) != 2 or not row[0]:
            raise file.error(index, "expected a token, a tab and a tag (_ for no mention).")
        sentences[-1].append(Word(row[0], line=index - block.lines.start))
        tags.append(row[1])
    return read_entities(file, file.document(block.name, block.lines, sentences, block.part), tags)


def write(documents: Sequence[Document], omissions: Omissions) -> Iterator[str]:
    for original in documents:
        document = omissions.drop_interleaved(omissions.keep_plain_spans(original))
        omissions.counts["the speakers of words"] += sum(bool(w.speaker) for w in document.words)
        tags = iter(encode_tags(document.entities, len(document.words)))
        title = cell(document.name, document)
        if document.part or re.search(r"^\(|;", title):
            title = f"({title}); part {document.part:03d}"
        yield f"begin document {title}"
        for sentence in document.sentences:
            yield from (f"{cell(word.text, document)}\t{next(tags)}" for word in sentence)
            yield ""
        yield "end document"
