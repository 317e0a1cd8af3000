"""The progress display of the first start."""

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Self

Listener = Callable[[float], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextlib.contextmanager
def reported_to(listener: Listener) -> Iterator[None]:
    """Tell a function too what share is done, many times a second, whenever this thread waits for the compiler."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class Progress:
    """Shows work done on standard error: as a bar on a terminal, and as a line for each quarter elsewhere."""

    def __init__(self, title: str) -> None:
        from rich import console, progress  # Not at the top, since most starts compile nothing.

        self._bar = progress.Progress(
            progress.TextColumn(title),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            console=console.Console(stderr=True),
            redirect_stdout=False,
        )
        self._bar.add_task(title, total=1)
        self._task = self._bar.tasks[0]

    def __enter__(self) -> Self:
        if self._bar.console.is_interactive:
            self._bar.start()
        else:
            self._log()
        return self

    def show(self, share: float) -> None:
        """Say how much is done, from 0 to 1."""
        quarters = self._task.percentage // 25
        self._bar.update(self._task.id, completed=share)
        if not self._bar.console.is_interactive and self._task.percentage // 25 != quarters:
            self._log()
        if listener := _listener.get():
            listener(share)

    def __exit__(self, *_: object) -> None:
        if self._bar.console.is_interactive:
            self._bar.stop()

    def _log(self) -> None:
        task = self._task
        self._bar.console.out(f"{task.description}: {task.percentage:3.0f}%, {task.elapsed:.0f} s", highlight=False)
