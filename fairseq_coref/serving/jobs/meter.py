"""How far `resolve` has come."""

from fairseq_coref.core.progress import ProgressDisplay
from fairseq_coref.serving.jobs.output_file import Progress

_LONG_DOCUMENT = 10_000


class WordMeter:
    """A stream has no known end, so time left is shown only within a long document."""

    def __init__(self, display: ProgressDisplay, progress: Progress, shares_terminal: bool) -> None:
        self._shares_terminal = shares_terminal
        self._display, self._progress = display, progress
        self._words = 0
        self._goal: int | None = None

    def expect(self, words_in_batch: int) -> None:
        self._goal = self._words + words_in_batch if words_in_batch > _LONG_DOCUMENT else None

    def advance(self, words: int) -> None:
        self._words += words
        detail = f"document {self._progress.inputs + 1:,}, {self._words:,} words read"
        self._display.update(self._words, self._goal, detail)

    def end(self) -> None:
        """Clear the bar, if results are about to be printed where it is."""
        if self._shares_terminal:
            self._display.clear()
