"""What the readers of corpora share: where a fault is, and what to do about broken entities."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from fairseq_coref.core.document import Document, Mention, Source, Word, in_order
from fairseq_coref.core.errors import InputError
from fairseq_coref.core.repeats import Warnings
from fairseq_coref.core.tags import Unmatched, without_repeats

MAX_NESTING = 200
NO_SPEAKER = frozenset({"", "-", "_"})

# Each document is read by a call of its own, so that a broken one need not stop the rest.
DocumentReaders = Iterator[Callable[[], Document]]


@dataclass
class CorpusFile:
    """Methods take indices into `lines`; messages count lines from 1."""

    path: Path
    lines: list[str]
    format: str
    lenient: bool = False
    lines_before: int = 0  # where `lines` is only a part of the file
    unnamed_documents: int = 0
    warnings: Warnings = field(default_factory=Warnings)

    def place(self, index: int) -> str:
        return f"{self.path}:{self.lines_before + index + 1}"

    def error(self, index: int, cause: str) -> InputError:
        return InputError(f"{self.place(index)}: {cause}")

    def warn(self, index: int, cause: str) -> None:
        self.warnings.add(self.place(index), cause)

    def reject_mention(self, index: int, cause: str) -> None:
        if not self.lenient:
            raise self.error(index, f"{cause}. Correct it, or drop the mention with --lenient.")
        self.warn(index, f"{cause}; the mention is dropped.")

    def document(
        self, name: str, lines: range, sentences: Iterable[Sequence[Word]], part: int = 0
    ) -> Document:
        """A document with no entities yet. One without a name is called after the file."""
        source = Source(
            self.format,
            str(self.path),
            self.lines_before + lines.start + 1,
            tuple(self.lines[lines.start : lines.stop]),
            names_document=bool(name),
        )
        kept = tuple(tuple(sentence) for sentence in sentences if sentence)
        return Document(name or self.default_name(), kept, part=part, source=source)

    def default_name(self) -> str:
        self.unnamed_documents += 1
        name = Path(self.path.name.removesuffix(".gz")).stem
        return name + (f"-{self.unnamed_documents}" if self.unnamed_documents > 1 else "")

    def index_of(self, position: int, document: Document) -> int:
        """The index of the line that holds a word."""
        assert document.source
        first = document.source.first_line - 1 - self.lines_before
        return first + (document.words[position].line or 0)

    def reject_unmatched(self, document: Document, unmatched: Iterable[Unmatched]) -> None:
        for position, bracket in unmatched:
            fault = "opened but never closed" if bracket.opens else "closed but was never opened"
            self.reject_mention(
                self.index_of(position, document), f"entity {bracket.label} is {fault}"
            )

    def annotate(
        self, document: Document, entities: Iterable[Iterable[Mention]], dropped: bool = False
    ) -> Document:
        """Give a document its entities, each span once. `dropped`: the file listed more."""
        kept, repeats = without_repeats(entities)
        if repeats:
            self.warn(
                self.index_of(repeats[0].start, document),
                f"a span is listed twice ({len(repeats)} in this document). "
                "The entity that appears first keeps it.",
            )
        if repeats or dropped:
            document = document.with_entities(kept)
        else:
            document = replace(document, entities=in_order(kept))
        self._check_nesting(document)
        return document

    def _check_nesting(self, document: Document) -> None:
        open_ends: list[int] = []
        for mention in document.mentions:
            open_ends = [end for end in open_ends if end >= mention.start] + [mention.end]
            if len(open_ends) > MAX_NESTING:
                raise self.error(
                    self.index_of(mention.start, document),
                    f"more than {MAX_NESTING} mentions hold this word, which is the limit.",
                )


def split_key(key: str, part: int) -> tuple[str, int]:
    """Undo `Document.key`, for formats that record the part beside it."""
    return (key.removesuffix(f"_{part}"), part) if part and key.endswith(f"_{part}") else (key, 0)
