"""The documents of files, folders and standard input, read only as they are needed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from fairseq_coref.core.errors import InputError
from fairseq_coref.core.files import STANDARD_INPUT
from fairseq_coref.core.walking import NOT_DOCUMENTS
from fairseq_coref.formats.readers import documents_under, read_file
from fairseq_coref.formats.text_file import Input, Inputs, ReadOptions
from fairseq_coref.text.language import AUTO

__all__ = ["Input", "InputReader", "Inputs", "input_files"]


class InputReader(ReadOptions):
    def read(self, files: Iterable[Path]) -> Inputs:
        """Each document or, in its place, why it cannot be read."""
        with self.warnings.gathered():
            for path in files:
                yield from self._read(path)

    def _read(self, path: Path) -> Inputs:
        try:
            for item in read_file(path, self):
                yield item if isinstance(item, InputError) else self.in_language(item)
        except InputError as error:
            yield error
        except OSError as error:
            yield InputError(f"{path}: {error.strerror or error}.")
        except Exception as error:  # whatever a parser trips over, the other files are still read
            yield InputError(f"{path}: cannot be read ({type(error).__name__}: {error}).")

    def in_language(self, item: Input) -> Input:
        return item if self.language == AUTO else replace(item, language=self.language)


def input_files(paths: Sequence[Path], out: Path | None) -> list[Path]:
    """Every file to read. The output is never one, even when it lies in an input folder."""
    for path in paths:
        if path != STANDARD_INPUT and not path.exists():
            raise InputError(f"{path}: no such file or folder. For a text itself, use --text.")
    return documents_under(paths, NOT_DOCUMENTS, out)
