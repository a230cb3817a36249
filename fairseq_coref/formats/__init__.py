"""Read corpora by their content, and write them by their extension."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import check_writable, read_lines, write_lines
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.walking import files_under
from fairseq_coref.formats import conll, conllu, jsonlines, two_columns
from fairseq_coref.formats.columns import BEGIN, is_blank, split_row
from fairseq_coref.formats.corpus_file import CorpusFile, DocumentReaders

FORMATS = {"conll": conll, "conllu": conllu, "jsonl": jsonlines, "tags": two_columns}
NOTES = re.compile(r"(readme|licen[cs]e|copying|changelog)(\.\w+)?|.*\.md|thumbs\.db", re.I)


def read_corpus(
    path: Path, *, lenient: bool = False, encoding: str = "utf-8", out: Path | None = None
) -> list[Document]:
    """The documents of a file, or of every file under a folder but the command's own `out`."""
    documents: list[Document] = []
    for file in files_under([path], NOTES, out):
        documents += (
            read() for read in document_readers(file, read_lines(file, encoding), lenient)
        )
    if not documents:
        raise InputError(f"{path}: holds no documents.")
    check_distinct(documents)
    return documents


def document_readers(path: Path, lines: list[str], lenient: bool) -> DocumentReaders:
    name = detect_format(path, lines)
    return FORMATS[name].readers(CorpusFile(path, lines, name, lenient))


def detect_format(path: Path, lines: Iterable[str]) -> str:
    header = None
    for number, line in enumerate(lines, 1):
        if is_blank(line):
            continue
        if header is None and re.match(r'\s*\{(\s*"|\s*$)', line):
            return "jsonl"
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
            hint = " It looks like UTF-16: name that with --encoding." if "\0" in line else ""
            hint += " jsonlines has one object on each line, in no array." * line.startswith("[")
            raise InputError(
                f"{path}:{number}: not CoNLL-2012 columns, CoNLL-U, jsonlines, or tokens with "
                f"tags.{hint}"
            )
    if header is None:
        raise InputError(f"{path}: holds no documents.")
    return header


def check_distinct(documents: Iterable[Document]) -> None:
    seen: dict[str, Document] = {}
    for document in documents:
        if document.key in seen:
            raise InputError(
                f"{document.place()}: document {document.name!r}, part {document.part}, is also "
                f"at {seen[document.key].place()}. Rename or remove one of them."
            )
        seen[document.key] = document


def format_named_by(path: Path) -> str:
    """The extension, less any .gz, with the other spellings of a format's name undone."""
    extension = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    return "conll" if extension.endswith("_conll") else extension.replace("jsonlines", "jsonl")


def output_format(path: Path) -> str:
    """The corpus format that a file's extension asks for. Call it before any long work."""
    name = format_named_by(path)
    if name not in FORMATS:
        raise InputError(f"{path}: the name must end in .conll, .conllu, .jsonl or .tags.")
    check_writable(path)
    return name


def write_corpus(documents: Sequence[Document], path: Path) -> None:
    name = output_format(path)
    check_distinct(documents)
    omissions = Omissions()
    write_lines(path, FORMATS[name].write(documents, omissions))
    omissions.warn(f"{path}: this format")
