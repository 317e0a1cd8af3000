"""The progress display of the first start."""

import sys
import time
from types import TracebackType
from typing import Self

_BAR_WIDTH = 24


class Progress:
    """Shows work done on standard error: as a bar on a terminal, and as a line for each quarter elsewhere."""

    def __init__(self, title: str, total: int) -> None:
        self._title = title
        self._total = total
        self._done = 0
        self._started = time.monotonic()
        self._terminal = sys.stderr is not None and sys.stderr.isatty()

    def __enter__(self) -> Self:
        self._show(changed_quarter=True)
        return self

    def advance(self, amount: int = 1) -> None:
        """Count work as done."""
        before = 4 * self._done // self._total
        self._done += amount
        self._show(changed_quarter=4 * self._done // self._total != before)

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if self._terminal:
            print(file=sys.stderr)

    def _show(self, *, changed_quarter: bool) -> None:
        share = self._done / self._total
        figures = f"{share:4.0%}, {time.monotonic() - self._started:.0f} s"
        if self._terminal:
            bar = ("#" * round(share * _BAR_WIDTH)).ljust(_BAR_WIDTH, "-")
            print(f"\r{self._title} [{bar}] {figures}", end="", file=sys.stderr, flush=True)
        elif changed_quarter and sys.stderr is not None:
            print(f"{self._title}: {figures}", file=sys.stderr, flush=True)
