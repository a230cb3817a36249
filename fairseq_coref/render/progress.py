"""Progress with time left, on standard error: a bar on a terminal, and else a line now and then."""

import time
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

_SECONDS_BETWEEN_LINES = 60


class ProgressDisplay:
    def __init__(self, label: str, total: int) -> None:
        self._total = max(1, total)
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        self._bar = Progress(
            label,
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.description}", markup=False),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._label = label
        self._task = self._bar.add_task("", total=self._total)
        self._first: tuple[float, int] | None = None
        self._last_line = time.monotonic() - 0.8 * _SECONDS_BETWEEN_LINES

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._bar.stop()

    def update(self, done: int, detail: str) -> None:
        now = time.monotonic()
        # Speed counts from the first report, so that loading and earlier runs do not enter it.
        since, done_then = self._first = self._first or (now, done)
        if done > done_then:
            left = (now - since) / (done - done_then) * max(0, self._total - done)
            detail += f", {timedelta(seconds=round(left))} left"
            if not self._console.is_terminal and now - self._last_line >= _SECONDS_BETWEEN_LINES:
                self.print(f"{self._label}: {done / self._total:.0%}, {detail}")
                self._last_line = now
        self._bar.update(self._task, completed=done, description=detail)

    def print(self, line: str) -> None:
        self._console.print(line, soft_wrap=True)
