"""The progress display of the first start."""

from types import TracebackType
from typing import Self


class Progress:
    """Shows work done on standard error: as a bar on a terminal, and as a line for each quarter elsewhere."""

    def __init__(self, title: str, total: int) -> None:
        from rich import console, progress  # Not at the top, since most starts compile nothing.

        self._bar = progress.Progress(
            progress.TextColumn(title),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=console.Console(stderr=True),
            redirect_stdout=False,
        )
        self._bar.add_task(title, total=total)
        self._task = self._bar.tasks[0]

    def __enter__(self) -> Self:
        if self._bar.console.is_interactive:
            self._bar.start()
        else:
            self._log()
        return self

    def advance(self, amount: int = 1) -> None:
        """Count work as done."""
        quarters = self._task.percentage // 25
        self._bar.advance(self._task.id, amount)
        if not self._bar.console.is_interactive and self._task.percentage // 25 != quarters:
            self._log()

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._bar.console.is_interactive:
            self._bar.stop()

    def _log(self) -> None:
        task = self._task
        self._bar.console.out(f"{task.description}: {task.percentage:3.0f}%, {task.elapsed:.0f} s", highlight=False)
