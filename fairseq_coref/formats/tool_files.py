"""Output for annotation tools, which take a file for each document."""

from collections.abc import Iterable
from dataclasses import dataclass
from logging import getLogger
from pathlib import Path

from fairseq_coref.core.document import Document
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import check_writable, whole_file, whole_folder
from fairseq_coref.core.omissions import Omissions
from fairseq_coref.core.receipts import FOR_CORRECTION, is_as_written, leave_receipt
from fairseq_coref.formats import brat, webanno
from fairseq_coref.formats.file_names import file_stem
from fairseq_coref.formats.original_text import with_text

logger = getLogger(__name__)

TOOLS = {"brat": brat, "webanno": webanno}
TOOL_OF_EXTENSION = {"ann": "brat", "tsv": "webanno"}

Files = dict[str, str]  # their content, by name


def files_of(tool: str, document: Document, omissions: Omissions) -> Files:
    """By extension."""
    return TOOLS[tool].write(with_text(document, omissions), omissions)


def one_document_only(tool: str) -> InputError:
    return InputError(
        f"a {tool} file holds one document, and there are more. Give --format {tool}, and a "
        "folder to write."
    )


@dataclass(frozen=True)
class ToolFiles:
    """`path` is one document's file if it has the tool's extension, and otherwise a folder.

    Only that one file is ever replaced, and only while it holds nobody's corrections.
    """

    tool: str
    path: Path

    @property
    def is_folder(self) -> bool:
        return TOOL_OF_EXTENSION.get(self.path.suffix.lower()[1:]) != self.tool

    def check(self) -> None:
        """Call it before any long work."""
        if self.path.suffix.lower() == ".gz":
            raise InputError(f"{self.path}: annotation tools do not read .gz. Leave it out.")
        if not self.is_folder or not self.path.exists():
            check_writable(self.path)
            holds_work = self.path.is_file() and self.path.stat().st_size
            if holds_work and not is_as_written(self.path, FOR_CORRECTION):
                raise InputError(
                    f"{self.path}: may hold corrections, which would be lost. Write to another "
                    "file, or remove this one."
                )
        elif not self.path.is_dir() or any(self.path.iterdir()):
            raise InputError(
                f"{self.path}: {self.tool} is written to a new or empty folder, so that no "
                "correction is lost. Name another."
            )

    def of(self, document: Document, omissions: Omissions) -> Files:
        files = files_of(self.tool, document, omissions)
        if self.is_folder:
            return {file_stem(document) + extension: own for extension, own in files.items()}
        if self.tool != "brat":
            return {self.path.name: files[".tsv"]}
        text = brat.text_beside(self.path)
        if not text.exists():
            return {text.name: files[".txt"], self.path.name: files[".ann"]}
        if text.read_bytes() != files[".txt"].encode():
            raise InputError(
                f"{text}: is not this text in UTF-8, and would be lost. Write elsewhere."
            )
        return {self.path.name: files[".ann"]}

    def write(self, documents: Iterable[Files]) -> None:
        self.check()
        if self.is_folder:
            with whole_folder(self.path) as draft:
                self._write_in(draft, documents)
        else:
            self._write_in(self.path.parent, documents)
            leave_receipt(self.path, FOR_CORRECTION)

    def _write_in(self, folder: Path, documents: Iterable[Files]) -> None:
        labels: set[str] = set()
        for files in documents:
            for name, content in files.items():
                if self.is_folder and (folder / name).exists():  # where case does not count
                    raise InputError(
                        f"{self.path / name}: two documents need this file. Rename one."
                    )
                _write(folder / name, content)
                labels |= brat.labels_in(content) if brat.is_annotation(Path(name)) else set()
        if self.tool == "brat":
            _configure(folder / brat.CONFIGURATION, labels)


def _configure(path: Path, labels: set[str]) -> None:
    if not path.exists():
        _write(path, brat.configuration(labels))
    elif lacking := {*labels, "Coreference"} - set(path.read_text("utf-8", "replace").split()):
        logger.warning("%s: is left as it is, and lacks %s.", path, ", ".join(sorted(lacking)))


def _write(path: Path, content: str) -> None:
    with whole_file(path) as draft:
        draft.write_bytes(content.encode())
