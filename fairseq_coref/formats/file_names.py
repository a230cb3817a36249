"""The names of documents in formats that have a file for each, and no place for a name in it."""

import re
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError

_MAX_BYTES = 240
# What some file system or annotation tool refuses. Some refuse % too, so the escape is ~.
_UNSAFE = re.compile(r"[\x00-\x1f!-'*+/:-@\\^`{-\x7f]|^[ .]")


def file_stem(document: Document) -> str:
    stem = _UNSAFE.sub(lambda unsafe: f"~{ord(unsafe[0]):02X}", document.key)
    if len(stem.encode()) > _MAX_BYTES:
        raise InputError(f"{document.place()}: its name is too long for a file. Shorten it.")
    return stem


def document_name(path: Path) -> str:
    stem = Path(path.name.removesuffix(".gz")).stem
    if stem == "CURATION_USER":  # INCEpTION exports a project with a folder for each document
        stem = path.resolve().parent.name.removesuffix(".tsv")
    stem = stem.encode(errors="backslashreplace").decode()
    return re.sub(r"~([0-7][0-9A-F])", lambda escape: chr(int(escape[1], 16)), stem)
