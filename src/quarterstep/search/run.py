"""One sitting of `reach`: its limits, its progress on standard error, its checkpoints, and being interrupted."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.text import Text

from quarterstep.errors import warn
from quarterstep.search.cluster import AbandonedError, Cluster, ClusterError
from quarterstep.search.courses import Runner, Threads
from quarterstep.search.goals import describe
from quarterstep.search.saving import differences, legacy_search, resume_search, save_search
from quarterstep.search.search import Search
from quarterstep.search.verify import Mishap

_CHECKPOINT_SECONDS = 2  # The least time between checkpoints.
_SAVING_SHARE = 0.02  # The most of a search's time that checkpoints take.
_TERMINAL_SECONDS = 0.2  # Between reports of progress, on a terminal.
_LOG_SECONDS = 5  # And elsewhere.


class Run:
    """Runs searches, one after another. `budget` is each one's, in millions of ticks, and `seconds` is for them all."""

    def __init__(self, budget: float | None, seconds: float | None, threads: int, scheduler: str | None) -> None:
        self.budget = budget
        self.interrupted = False
        self._threads, self._scheduler = threads, scheduler
        self._console = Console(stderr=True)
        self._status = Live(console=self._console, auto_refresh=False, transient=True, redirect_stdout=False)
        self._began = time.monotonic()
        self._ends = self._began + (seconds or math.inf)
        self._save_due = self._began + _CHECKPOINT_SECONDS
        self._shown = -math.inf
        self._has_workers = True
        self._owned: set[Path] = set()  # The checkpoints that have been resumed or written.

    @property
    def must_stop(self) -> bool:
        return self.interrupted or time.monotonic() >= self._ends

    @contextlib.contextmanager
    def started(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            self._runner: Runner = Threads(self._threads)
            if self._scheduler is not None:
                self._runner = stack.enter_context(contextlib.closing(Cluster(self._scheduler, self._while_waiting)))
            stack.enter_context(self._catching_signals())
            yield

    def pursue(self, search: Search, checkpoint: Path, *, named: bool) -> Search:
        """Go on from the checkpoint until there is a route. If the search must stop first, it is kept there.

        A checkpoint of another search is an error only if the user `named` it.
        """
        search = self._resumed(search, checkpoint, named=named)
        try:
            with self._status if self._console.is_interactive else contextlib.nullcontext():
                self._explore(search, checkpoint)
        except AbandonedError:
            pass
        except ClusterError:
            self._save(search, checkpoint)
            self.say(f"The search so far is kept in {checkpoint}")
            raise
        if search.route is None:
            self._save(search, checkpoint)
        return search

    def forget(self, checkpoint: Path) -> None:
        """Delete a checkpoint, unless it is another search's."""
        if checkpoint in self._owned:
            try:
                checkpoint.unlink(missing_ok=True)
            except OSError as error:  # As on Windows, while another program has it open.
                self.say(f"{checkpoint} is no longer needed, but cannot be deleted: {error.strerror}")

    def say(self, line: str) -> None:
        self._console.print(Text(line), soft_wrap=True)

    def _resumed(self, search: Search, path: Path, *, named: bool) -> Search:
        if not path.exists():
            return search
        search = legacy_search(search, path) or search
        if not named and (different := differences(search, path)):
            warn(f"{path} is a search with another {different}, so a new one takes its place")
            return search
        resume_search(search, path)
        self._owned.add(path)
        self.say(f"Resuming {path} after {search.standing.ticks:,} ticks")
        return search

    def _explore(self, search: Search, checkpoint: Path) -> None:
        while search.route is None and not self.must_stop:
            was_shortening, mishaps = search.shortening, len(search.standing.mishaps)
            if not was_shortening and search.standing.ticks >= search.budget(self.budget):
                return
            search.advance(self._runner)
            if search.shortening and not was_shortening:
                self.say(f"Found a way of {len(search.standing.candidate):,} ticks; shortening it")
            for mishap in search.standing.mishaps[mishaps:]:
                self.say(f"In play the route {describe_mishap(mishap)}; looking for a way round")
            self._show_progress(search)
            if search.route is None and time.monotonic() > self._save_due:
                self._save(search, checkpoint)

    def _while_waiting(self, has_workers: bool) -> None:
        if self.must_stop:
            raise AbandonedError
        if self._has_workers and not has_workers:
            self.say("The scheduler has no workers; waiting for one")
        self._has_workers = has_workers

    def _save(self, search: Search, checkpoint: Path) -> None:
        began = time.monotonic()
        save_search(search, checkpoint)
        self._save_due = began + max(_CHECKPOINT_SECONDS, (time.monotonic() - began) / _SAVING_SHARE)
        self._owned.add(checkpoint)

    @contextlib.contextmanager
    def _catching_signals(self) -> Iterator[None]:
        """The first Ctrl-C lets the foray end. A second stops at once, and leaves the last checkpoint."""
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

    def _show_progress(self, search: Search) -> None:
        standing, now = search.standing, time.monotonic()
        if now - self._shown < (_TERMINAL_SECONDS if self._console.is_interactive else _LOG_SECONDS):
            return
        self._shown = now
        parts = [f"{standing.ticks / 1e6:,.1f} of {search.budget(self.budget) / 1e6:,g} million ticks"]
        parts += [f"{now - self._began:.0f} s", f"{len(search.archive or ()):,} places"]
        if search.shortening:
            parts.append(f"best {len(standing.candidate):,} ticks")
        elif search.tokens_left:
            parts.append(search.tokens_left)
        elif search.goal.point:
            parts.append(f"{search.miss:,.0f} away")
        line = f"Searching for {search.goal}: {', '.join(parts)}"
        if self._console.is_interactive:
            self._status.update(Text(line), refresh=True)
        else:
            self.say(line)


def describe_mishap(mishap: Mishap) -> str:
    culprit = f", near {mishap.culprit}" if mishap.culprit else ""
    return f"went astray on tick {mishap.tick + 1:,} at {describe(mishap.position)}{culprit}"
