"""The names of documents in formats that have a file for each, and no place for a name in it."""

import re
from collections.abc import Sequence
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError

_MAX_BYTES = 240
# What some file system or annotation tool refuses. Some refuse % too, so the escape is ~.
_UNSAFE = re.compile(r"[\x00-\x1f!-'*+/:-@\\^`{-\x7f]|^[ .]")
_ESCAPE = re.compile(r"~x?([0-7][0-9A-F])")


def file_stem(document: Document) -> str:
    stem = _escaped(document.key)
    if len(stem.encode()) > _MAX_BYTES:
        raise InputError(f"{document.place()}: its name is too long for a file. Shorten it.")
    return stem


def _escaped(name: str) -> str:
    """A control character's code takes an x if it could be the start of a year, as in db~1998."""
    codes = _UNSAFE.sub(lambda unsafe: f"~{ord(unsafe[0]):02X}", name)
    return re.sub(r"~(?=[01][0-9])", "~x", codes)


def document_name(path: Path) -> str:
    """Escapes are undone only in a name that could have been written so: db~2008 is not."""
    stem = Path(path.name.removesuffix(".gz")).stem
    if _is_annotators_copy(path):
        stem = path.absolute().parent.name.removesuffix(".tsv")
    stem = stem.encode(errors="backslashreplace").decode()
    name = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), stem)
    return name if _escaped(name) == stem else stem


def _is_annotators_copy(path: Path) -> bool:
    """INCEpTION exports a folder for each document, and in it a file for each annotator."""
    folder = path.absolute().parent
    is_in_export = folder.parent.name in ("annotation", "curation") and folder.suffix[1:].isalpha()
    return path.suffix == ".tsv" and (
        is_in_export or folder.suffix == ".tsv" or path.stem == "CURATION_USER"
    )


def without_initial_copies(files: Sequence[Path]) -> list[Path]:
    """An export also holds each document as it was imported, before anyone corrected it."""
    corrected = {file.parent for file in files if file.stem != "INITIAL_CAS"}
    return [file for file in files if file.stem != "INITIAL_CAS" or file.parent not in corrected]
