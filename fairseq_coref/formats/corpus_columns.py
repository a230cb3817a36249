"""Tell the corpus formats that have a word on each line apart, by their first lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import MAX_FILE_BYTES, bare_lines
from fairseq_coref.formats import conll, conllu, two_columns
from fairseq_coref.formats.columns import BEGIN, is_blank, split_row
from fairseq_coref.formats.text_file import Input, Inputs, TextFile
from fairseq_coref.text.given import MAX_WORDS

HEADER = re.compile(
    r"#\s*(begin document|newdoc[ \t]*(id\s*=|\r?\n)|(sent_id|global\.\w+)\s*=)"
    r"|begin document .*\n\S+\t"
)
_READERS = {"conll": conll.readers, "conllu": conllu.readers, "tags": two_columns.readers}
_TAG = re.compile(r"[-_]|[\d|]*[()][\w()|]*")


def read_columns(file: TextFile) -> Inputs:
    ahead, lines = tee(bare_lines(file.lines_within(MAX_FILE_BYTES)))
    name = _detect_format(file.path, ahead)
    kept = list(lines if file.reading.corpus_only else _within_limit(file.path, lines))
    for read in _READERS[name](file.as_corpus(kept, name)):
        try:
            document = read()
            yield Input(document.key, document)
        except InputError as error:
            yield error


def _within_limit(path: Path, lines: Iterable[str]) -> Iterator[str]:
    """Words are counted as lines, so that a document is not parsed only to be refused."""
    words, first = 0, 1
    for number, line in enumerate(lines, 1):
        if line.startswith(("#", "begin document")):
            if BEGIN.match(line) or "newdoc" in line[:12]:
                words, first = 0, number
        elif "-" not in line[:8].partition("\t")[0] and line.strip():
            words += 1
        if words > MAX_WORDS:
            raise InputError(
                f"{path}:{first}: one document may have {MAX_WORDS:,} words. Split it."
            )
        yield line


def are_columns(head: str) -> bool:
    """Whether lines with no header are a corpus, rather than prose or a log."""
    lines = [line for line in head.splitlines()[:30] if line.strip() and line[0] != "#"]
    rows = [split_row(line.rstrip(" \t")) for line in lines]
    is_conllu = all(len(row) == conllu.WIDTH and conllu.NODE_ID.fullmatch(row[0]) for row in rows)
    is_tagged = all(len(row) > 1 and _TAG.fullmatch(row[-1]) for row in rows)
    return bool(rows) and (is_conllu or (is_tagged and len(set(map(len, rows))) == 1))


def _detect_format(path: Path, lines: Iterable[str]) -> str:
    header = None
    for number, line in enumerate(lines, 1):
        if is_blank(line):
            continue
        if BEGIN.match(line):
            header = "conll" if line.lstrip().startswith("#") else "tags"
        elif header is None and re.match(r"#\s*(newdoc|sent_id|global\.)", line):
            return "conllu"
        elif not line.startswith("#") or line.startswith("#\t"):
            if header == "tags":
                return header
            row = split_row(line.rstrip(" \t"))
            if header:
                return "tags" if len(row) == 2 and not row[0].isdecimal() else header
            if len(row) == conllu.WIDTH and conllu.NODE_ID.fullmatch(row[0]):
                return "conllu"
            if len(row) > 1 and re.search(r"^[-_]$|^\(|\)$", row[-1]):
                return "tags" if len(row) == 2 else "conll"
            hint = " jsonlines has one object on each line, in no array." * line.startswith("[")
            if path.with_suffix(".ann").is_file():
                hint = " For brat, give the .ann file or the folder."
            hint = (
                hint or " A text needs its .ann beside it, or else brackets below a line '## name'."
            )
            raise InputError(
                f"{path}:{number}: not CoNLL-2012 columns, CoNLL-U, jsonlines, or tokens with "
                f"tags.{hint}"
            )
    if header is None:
        raise InputError(f"{path}: holds no documents.")
    return header
