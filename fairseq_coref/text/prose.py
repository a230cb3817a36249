"""What a reader reads of a text, with the place of each character in the source."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from fairseq_coref.text.given import Turn


class Prose(NamedTuple):
    text: str
    starts: Sequence[int]
    ends: Sequence[int]
    code: Sequence[tuple[int, int]] = ()  # ranges of `text`, each of which is one word

    @classmethod
    def whole(cls, text: str) -> "Prose":
        return cls(text, range(len(text)), range(1, len(text) + 1))

    def turn_within(self, turn: Turn) -> Turn:
        """From characters of the source to those of the prose."""
        start, end = (bisect_left(self.starts, edge) for edge in turn[:2])
        return Turn(start, end, turn.speaker)


class ProseBuilder:
    """Pieces are added in the order of the source."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._pieces: list[str] = []
        self._starts, self._ends = array("i"), array("i")
        self._code: list[tuple[int, int]] = []
        self._label_end = 0

    def add(self, text: str, start: int, end: int) -> None:
        """Where `text` differs from its source in length, each character stands for all of it."""
        is_copy = len(text) == end - start
        self._pieces.append(text)
        self._starts.extend(range(start, end) if is_copy else [start] * len(text))
        self._ends.extend(range(start + 1, end + 1) if is_copy else [end] * len(text))

    def copy(self, start: int, end: int) -> None:
        self.add(self.source[start:end], start, end)

    def add_label(self, start: int, end: int) -> None:
        """Such as "Ana: ", which belongs to the paragraph that follows."""
        self.copy(start, end)
        self._label_end = len(self._ends)

    def add_code(self, code: str, start: int, end: int) -> None:
        """In backticks, whatever the markup, so that `it` is never taken for a pronoun."""
        before = len(self._starts)
        self.add(f"`{' '.join(code.split())}`" if code.strip() else " ", start, end)
        self._code += [(before, len(self._starts))] if code.strip() else []

    def end_paragraph(self) -> None:
        if self._ends and self._pieces[-1] != "\n\n" and len(self._ends) != self._label_end:
            self.add("\n\n", self._ends[-1], self._ends[-1])

    def finish(self) -> Prose:
        return Prose("".join(self._pieces), self._starts, self._ends, self._code)
