"""Loads a level again, away from the loop of play, when its files have changed."""

import os
import queue
import threading
from pathlib import Path

from quarterstep.level.area import draft_of
from quarterstep.level.level import Level, load_again
from quarterstep.world.world import World

_SECONDS_BETWEEN_LOOKS = 0.25  # Files must be still from one look to the next.
_SCRATCH_ENDINGS = ("~", ".swp", ".tmp", ".bak", "__pycache__")


def _stamp(path: Path) -> object:
    """Something that changes when a file does, or when a folder gains or loses an entry that is not scratch."""
    try:
        if path.is_dir():
            names = (entry.name for entry in os.scandir(path))
            return sorted(name for name in names if not name.startswith(".") and not name.endswith(_SCRATCH_ENDINGS))
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Watcher:
    def __init__(self, level: Level) -> None:
        self._level = level
        self._changed = False
        self._stamps = {path: _stamp(path) for path in draft_of(level).files()}
        self._results: queue.SimpleQueue[Level | BaseException] = queue.SimpleQueue()
        self._stopped = threading.Event()
        self.loading = False

    def start(self) -> None:
        threading.Thread(target=self._watch, name="level watcher", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def take(self) -> Level | BaseException | None:
        """The outcome of a load, if one has ended."""
        return None if self._results.empty() else self._results.get()

    def look(self) -> None:
        """Load, if the files changed before the last look and have been still since."""
        if self._restamp():
            self._changed = True
        elif self._changed:
            self.loading = True
            outcome = self._load()
            self._changed = self._restamp()
            if not self._changed:  # Otherwise it may have read half of a file.
                self._results.put(outcome)
            self.loading = False

    def _watch(self) -> None:
        while not self._stopped.wait(_SECONDS_BETWEEN_LOOKS):
            self.look()

    def _restamp(self) -> bool:
        """Say whether any file that was already known has changed."""
        before = self._stamps
        self._stamps = {path: _stamp(path) for path in draft_of(self._level).files()}
        return any(before.get(path, stamp) != stamp for path, stamp in self._stamps.items())

    def _load(self) -> Level | BaseException:
        try:
            level = load_again(self._level)
            World(level).snapshot()  # The slow part of starting it is done here too.
        except (Exception, SystemExit) as error:
            return error
        self._level = level
        return level
