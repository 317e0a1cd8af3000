"""One sitting of a search: its limits, its progress on standard error, its checkpoints, and being interrupted."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.live import Live
from rich.text import Text

from quarterstep.numeric.vectors import Vec
from quarterstep.search.cluster import AbandonedError, Cluster, ClusterError
from quarterstep.search.explore import Threads
from quarterstep.search.saving import save_search
from quarterstep.search.search import Runner, Search
from quarterstep.search.verify import Mishap

_CHECKPOINT_SECONDS = 2  # The least time between checkpoints.
_SAVING_SHARE = 0.04  # The most of a search's time that checkpoints take.
_TERMINAL_SECONDS = 0.2  # Between reports of progress, on a terminal.
_LOG_SECONDS = 5  # And elsewhere.


class Limits(NamedTuple):
    ticks: int  # Of all the search's sittings. A route that has been found is shortened and tried even beyond it.
    seconds: float | None


class Run:
    """Runs a search until it has a route or must stop. Then, unless it has a route, it is kept in `checkpoint`."""

    def __init__(self, search: Search, checkpoint: Path, *, resumed: bool) -> None:
        self._search = search
        self._checkpoint = checkpoint
        self._owns_checkpoint = resumed
        self._console = Console(stderr=True)
        self._status = Live(console=self._console, auto_refresh=False, transient=True, redirect_stdout=False)
        self._began = time.monotonic()
        self._save_due = self._began + _CHECKPOINT_SECONDS
        self._shown = -math.inf
        self._ends = math.inf
        self._workerless = False
        self.interrupted = False

    def run(self, limits: Limits, threads: int, scheduler: str | None) -> None:
        self._ends = self._began + (limits.seconds or math.inf)
        with contextlib.ExitStack() as stack:
            runner: Runner = Threads(threads)
            if scheduler is not None:
                runner = stack.enter_context(contextlib.closing(Cluster(scheduler, self._while_waiting)))
            stack.enter_context(self._catching_signals())
            if self._console.is_interactive:
                stack.enter_context(self._status)
            try:
                self._explore(runner, limits.ticks)
            except AbandonedError:
                pass
            except ClusterError:
                self._save()
                self._say(f"The search so far is kept in {self._checkpoint}")
                raise
            if self._search.route is None:
                self._save()

    def forget(self) -> None:
        """Delete the checkpoint, if it is this search's."""
        if self._owns_checkpoint:
            self._checkpoint.unlink(missing_ok=True)

    def _explore(self, runner: Runner, budget: int) -> None:
        search, standing = self._search, self._search.standing
        while search.route is None and (standing.ticks < budget or search.shortening) and not self._must_stop():
            was_shortening, mishaps = search.shortening, len(standing.mishaps)
            search.advance(runner)
            if search.shortening and not was_shortening:
                self._say(f"Found a way of {len(standing.candidate):,} ticks; shortening it")
            for mishap in standing.mishaps[mishaps:]:
                self._say(f"In play the route {describe_mishap(mishap)}; looking for a way round")
            self._show_progress(budget)
            if search.route is None and time.monotonic() > self._save_due:
                self._save()

    def _must_stop(self) -> bool:
        return self.interrupted or time.monotonic() >= self._ends

    def _while_waiting(self, workers: int) -> None:
        if self._must_stop():
            raise AbandonedError
        if not workers and not self._workerless:
            self._say("The scheduler has no workers; waiting for one")
        self._workerless = not workers

    def _save(self) -> None:
        began = time.monotonic()
        save_search(self._search, self._checkpoint)
        self._save_due = began + max(_CHECKPOINT_SECONDS, (time.monotonic() - began) / _SAVING_SHARE)
        self._owns_checkpoint = True

    @contextlib.contextmanager
    def _catching_signals(self) -> Iterator[None]:
        """The first Ctrl-C lets the round end. A second stops at once, and leaves the last checkpoint."""
        caught = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()

        def interrupt(*_: object) -> None:
            if self.interrupted:
                raise KeyboardInterrupt
            self.interrupted = True

        before = {number: signal.signal(number, interrupt) for number in caught}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def _show_progress(self, budget: int) -> None:
        search, now = self._search, time.monotonic()
        if now - self._shown < (_TERMINAL_SECONDS if self._console.is_interactive else _LOG_SECONDS):
            return
        self._shown = now
        spent = f"{search.standing.ticks / 1e6:,.1f} of {budget / 1e6:,g} million ticks, {now - self._began:.0f} s"
        state = f"best {len(search.standing.candidate):,} ticks" if search.shortening else f"{search.miss:,.0f} away"
        line = f"Searching: {spent}, {len(search.archive):,} places, {state}"
        if self._console.is_interactive:
            self._status.update(Text(line), refresh=True)
        else:
            self._say(line)

    def _say(self, line: str) -> None:
        self._console.print(Text(line), soft_wrap=True)


def describe(point: Vec) -> str:
    """As the options take it."""
    return ",".join(str(round(value)) for value in point)


def describe_mishap(mishap: Mishap) -> str:
    culprit = f", near {mishap.culprit}" if mishap.culprit else ""
    return f"went astray on tick {mishap.tick + 1:,} at {describe(mishap.position)}{culprit}"
