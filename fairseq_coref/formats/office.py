"""PDF and Word files. Each is read in a process of its own, which it may crash or exhaust."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.extras import require
from fairseq_coref.core.files import check_length, too_large
from fairseq_coref.formats.text_file import Input, ReadOptions, input_name
from fairseq_coref.text import office
from fairseq_coref.text.given import check_limit, written
from fairseq_coref.text.office.extracted import MAX_BYTES, MAX_MEMORY, MAX_SECONDS

_KIND_OF_EXTENSION = {"pdf": "pdf", **dict.fromkeys(("docx", "docm", "dotx"), "word")}
_LIBRARIES = {"pdf": "pypdfium2", "word": "docx"}


def office_kind(extension: str, start: bytes) -> str | None:
    if start.startswith(b"%PDF-") and start[5:6].isdigit():
        return "pdf"
    is_word = not extension and start.startswith(b"PK\x03\x04") and b"word/" in start
    return "word" if is_word else _KIND_OF_EXTENSION.get(extension)


def read_office(path: Path, stream: BinaryIO, kind: str, reading: ReadOptions) -> Input:
    require(f"{path}: reading it", _LIBRARIES[kind])
    check_length(path, MAX_BYTES)
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise too_large(path, MAX_BYTES)
    done = subprocess.run(
        [sys.executable, "-P", "-m", office.__name__, kind],
        input=data,
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        check=False,
    )
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2][:200]
        raise InputError(
            f"{path}: is damaged, or unpacks to more than the limit of {MAX_MEMORY // 2**30} GiB "
            f"or {MAX_SECONDS} seconds ({last_words or 'its reader was stopped'})."
        )
    found = json.loads(done.stdout)
    if "error" in found:
        raise InputError(f"{path}: {found['error']}")
    for warning in found["warnings"]:
        reading.warnings.add(path, warning)
    check_limit(str(path), len(found["text"]))
    text = written(found["text"], guess_speakers=reading.guess_speakers)
    return Input(input_name(path), text, found["fields"])
