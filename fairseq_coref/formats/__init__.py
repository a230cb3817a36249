"""Read corpora by their content, and write them by their extension."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import check_writable, write_lines
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.formats import conll, conllu, jsonlines, two_columns
from fairseq_coref.formats.readers import documents_under, format_named_by, read_file
from fairseq_coref.formats.text_file import ReadOptions
from fairseq_coref.formats.tool_files import TOOL_OF_EXTENSION, ToolFiles, one_document_only
from fairseq_coref.text.language import AUTO, code_or_auto

FORMATS = {"conll": conll, "conllu": conllu, "jsonl": jsonlines, "tags": two_columns}
NOTES = re.compile(r"(readme|licen[cs]e|copying|changelog)(\.\w+)?|.*\.md|thumbs\.db", re.I)


def read_corpus(
    path: Path,
    *,
    lenient: bool = False,
    encoding: str = "utf-8",
    language: str = AUTO,
    tokenized: bool = False,
    out: Path | None = None,
) -> list[Document]:
    """The documents of a file, or of every file under a folder but the command's own `out`."""
    reading = ReadOptions(
        encoding, lenient, corpus_only=True, language=code_or_auto(language), tokenized=tokenized
    )
    documents: list[Document] = []
    with reading.warnings.gathered():
        for file in documents_under([path], NOTES, out):
            for item in read_file(file, reading):
                if isinstance(item, InputError):
                    raise item
                documents.append(cast(Document, item.content))
        sizes = [
            len(entity) for own in documents if own.format == "brat" for entity in own.entities
        ]
        if len(sizes) > 1 and max(sizes) == 1:
            reading.warnings.add(path, "no link was found, so each mention is an entity alone.")
    if not documents:
        raise InputError(f"{path}: holds no documents.")
    check_distinct(documents)
    return documents


def check_distinct(documents: Iterable[Document]) -> None:
    seen: dict[str, Document] = {}
    for document in documents:
        if document.key in seen:
            raise InputError(
                f"{document.place()}: document {document.name!r}, part {document.part}, is also "
                f"at {seen[document.key].place()}. Rename or remove one of them."
            )
        seen[document.key] = document


def output_format(path: Path, tool: str | None = None) -> str:
    """That of `tool`, or else of the file's extension. Call it before any long work."""
    name = format_named_by(path)
    if tool := tool or TOOL_OF_EXTENSION.get(name):
        ToolFiles(tool, path).check()
        return tool
    if name not in FORMATS:
        raise InputError(
            f"{path}: the name must end in .conll, .conllu, .jsonl or .tags or, for one document, "
            "in .ann or .tsv."
        )
    check_writable(path)
    return name


def write_corpus(documents: Sequence[Document], path: Path, tool: str | None = None) -> None:
    name = output_format(path, tool)
    check_distinct(documents)
    omissions = Omissions()
    if name in FORMATS:
        write_lines(path, FORMATS[name].write(documents, omissions))
    else:
        files = ToolFiles(name, path)
        if len(documents) > 1 and not files.is_folder:
            raise one_document_only(name)
        files.write(files.of(document, omissions) for document in documents)
    omissions.warn(f"{path}: this format")
