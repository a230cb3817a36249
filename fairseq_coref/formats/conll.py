"""CoNLL-2012 columns, and the dialects that move the word to another column."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from fairseq_coref.core.document import Document, Word
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.tags import BLANK_TAGS, NO_MENTION, encode_tags
from fairseq_coref.formats.columns import (
    Block,
    cell,
    find_blocks,
    is_blank,
    read_entities,
    split_row,
)
from fairseq_coref.formats.corpus_file import NO_SPEAKER, CorpusFile, DocumentReaders

_WORD_COLUMN = 3
_SPEAKER_COLUMN = 9
_STANDARD_WIDTH = 12
_ONTONOTES_NAME = re.compile(r"(bc|bn|mz|nw|pt|tc|wb)(/[^/]+){3}")  # starts with its genre


def readers(file: CorpusFile) -> DocumentReaders:
    return (partial(_read_block, file, block) for block in find_blocks(file))


def _read_block(file: CorpusFile, block: Block) -> Document:
    indices = [
        index
        for index in block.body
        if not is_blank(file.lines[index]) and not file.lines[index].startswith("#")
    ]
    rows = _up_to_tag([file.lines[index] for index in indices])
    column = _word_column(file, indices, rows)
    sentences: list[list[Word]] = []
    previous = None
    for index, row in zip(indices, rows, strict=True):
        if len(row) < column + 2 or not row[column]:
            raise file.error(index, f"expected a word in column {column + 1}, and a tag after it.")
        if previous is None or (
            index > previous + 1 and any(map(is_blank, file.lines[previous:index]))
        ):
            sentences.append([])
        previous = index
        standard = column == _WORD_COLUMN and len(row) >= _STANDARD_WIDTH
        named = standard and row[_SPEAKER_COLUMN] not in NO_SPEAKER
        speaker = row[_SPEAKER_COLUMN] if named else None
        sentences[-1].append(Word(row[column], speaker, line=index - block.lines.start))
    document = file.document(block.name, block.lines, sentences, block.part)
    if ontonotes := _ONTONOTES_NAME.fullmatch(document.name):
        document = replace(document, genre=ontonotes[1])
    return read_entities(file, document, [row[-1] for row in rows])


def _up_to_tag(lines: Sequence[str]) -> list[list[str]]:
    """Split rows so that the tag is the last cell of each.

    A trailing tab is an empty tag where other rows fill that column, as in LitBank, or where
    nothing is annotated. Otherwise it is only trailing space.
    """
    rows = [split_row(line) for line in lines]
    filled = [_filled_width(row) for row in rows]
    if all(not re.search("[()]", row[n - 1]) for row, n in zip(rows, filled, strict=True)):
        return [row[: n + 1] for row, n in zip(rows, filled, strict=True)]
    widest = max(filled)
    return [row[: widest if len(row) >= widest else n] for row, n in zip(rows, filled, strict=True)]


def _filled_width(row: Sequence[str]) -> int:
    width = len(row)
    while not row[width - 1]:
        width -= 1
    return width


def _word_column(file: CorpusFile, indices: Sequence[int], rows: Sequence[Sequence[str]]) -> int:
    """The word follows its number, which is in the third, second or first column."""
    for column in (2, 1, 0):
        numbered = sum(len(row) > column + 2 and row[column].isdecimal() for row in rows)
        # A majority, so that one damaged row is reported rather than taken for another layout.
        if 2 * numbered > len(rows) or not rows:
            return column + 1
    raise file.error(
        indices[0],
        "cannot tell which column holds the word. Expected the word's number in one of the "
        "first three columns, the word after it, and a coreference tag last.",
    )


def write(documents: Sequence[Document], omissions: Omissions) -> Iterator[str]:
    for original in documents:
        document = omissions.drop_interleaved(omissions.keep_plain_spans(original))
        tags = encode_tags(document.entities, len(document.words))
        if document.format == "conll":
            yield from _rewrite(document, tags)
        else:
            yield from _write_new(document, tags)


def _rewrite(document: Document, tags: Sequence[str]) -> Iterator[str]:
    assert document.source
    lines = list(document.source.lines)
    if not document.source.holds_entities:
        indices = [word.line or 0 for word in document.words]
        rows = _up_to_tag([lines[index] for index in indices])
        blanks = Counter(row[-1] for row in rows if row[-1] in BLANK_TAGS)
        blank = max(blanks, key=blanks.__getitem__, default="-")
        for index, row, tag in zip(indices, rows, tags, strict=True):
            lines[index] = _with_tag(lines[index], row, blank if tag == NO_MENTION else tag)
    # Rebuilt where it named no document, so that documents stay apart in one file.
    if not document.source.names_document:
        yield _header(document)
        lines = [line for line in lines if not re.match(r"#\s*begin\s+document", line, re.I)]
    yield from lines
    if not re.match(r"#\s*end\s+document", lines[-1] if lines else "", re.I):
        yield "#end document"


def _with_tag(line: str, row: Sequence[str], tag: str) -> str:
    if not row[-1]:
        return "\t".join([*line.split("\t")[: len(row) - 1], tag])
    return line.rstrip(" \t").removesuffix(row[-1]) + tag


def _header(document: Document) -> str:
    return f"#begin document ({cell(document.name, document)}); part {document.part:03d}"


def _write_new(document: Document, tags: Sequence[str]) -> Iterator[str]:
    yield _header(document)
    # The header holds the true name. This copy must be one cell, and not a comment.
    name = re.sub(r"\s|^#", "_", document.name)
    for sentence, start in zip(document.sentences, document.sentence_starts, strict=False):
        for number, word in enumerate(sentence):
            tag = tags[start + number]
            numbering = f"{name}\t{document.part}\t{number}"
            speaker = cell(word.speaker or "-", document)
            yield (
                f"{numbering}\t{cell(word.text, document)}\t-\t-\t-\t-\t-\t{speaker}\t*\t"
                + ("-" if tag == NO_MENTION else tag)
            )
        yield ""
    yield "#end document"
