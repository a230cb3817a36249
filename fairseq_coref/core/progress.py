"""Progress with time left, on standard error: a bar on a terminal, and else a line now and then."""

import time
from datetime import timedelta
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

_SECONDS_BEFORE_FIRST = 10
_SECONDS_BETWEEN_LINES = 60


class ProgressDisplay:
    def __init__(self, label: str) -> None:
        self._label = label
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)
        columns = (
            label,
            BarColumn(),
            TaskProgressColumn(),
            TextColumn("{task.description}", markup=False),
        )
        self._bar = Progress(*columns, console=self._console, transient=True, redirect_stdout=False)
        self._task = self._bar.add_task("", total=None)
        self._first: tuple[float, int] | None = None
        # Nothing is shown of a job that ends at once.
        self._next_report = time.monotonic() + _SECONDS_BEFORE_FIRST

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def clear(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()

    def update(self, done: int, total: int | None, detail: str) -> None:
        now = time.monotonic()
        # Speed counts from the first report, so that loading and earlier runs do not enter it.
        since, done_then = self._first = self._first or (now, done)
        if total and done > done_then:
            left = (now - since) / (done - done_then) * max(0, total - done)
            detail += f", {timedelta(seconds=round(left))} left"
        self._bar.update(self._task, completed=done, total=total, description=detail)
        if now < self._next_report:
            return
        if self._console.is_terminal:
            self._bar.start()
        else:
            share = f"{min(1, done / total):.0%}, " if total else ""
            self.print(f"{self._label}: {share}{detail}")
            self._next_report = now + _SECONDS_BETWEEN_LINES

    def print(self, line: str) -> None:
        self._console.print(line, soft_wrap=True)
