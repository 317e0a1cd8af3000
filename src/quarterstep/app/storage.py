"""Small versioned files that outlast a run. Trouble with one is reported, and never stops play."""

import contextlib
import itertools
import json
import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from quarterstep.envelope import Content, DamagedFileError, FileKind
from quarterstep.errors import QuarterstepError, T

Report = Callable[[str], None]


def config_folder() -> Path:
    """Where the settings and named saves are."""
    if chosen := os.environ.get("QUARTERSTEP_CONFIG"):
        return Path(chosen)
    if chosen := os.environ.get("XDG_CONFIG_HOME"):  # Saves follow this on every system, even Windows.
        return Path(chosen) / "quarterstep"
    try:
        return platformdirs.user_config_path("quarterstep", appauthor=False, roaming=True)
    except RuntimeError:  # The user has no home folder, which must not stop play.
        return Path(".quarterstep").absolute()


def indented(document: Content) -> str:
    """The layout of a file that a player may edit."""
    return json.dumps(document, indent=1)


class Store:
    """One file of a kind, such as a save."""

    def __init__(self, path: Path, kind: FileKind, report: Report) -> None:
        self.path = path
        self._kind = kind
        self._report = report
        self._left_alone = False
        self._failing = False

    def read(self, decode: Callable[[Content], T]) -> T | None:
        """None if there is no file, or none that can be used. A damaged one is kept aside under another name."""
        if not os.path.exists(self.path):  # noqa: PTH110 (never raises)
            return None
        try:
            return self._kind.load(self.path, lambda document: decode(document.content))
        except DamagedFileError as error:
            self._keep_aside(error)
        except QuarterstepError as error:  # The file may well be sound.
            self._leave_alone(error)
        return None

    def write(self, content: Content) -> bool:
        """Say whether it was written. Of failures in a row, only the first is reported."""
        if self._left_alone:
            return False
        with contextlib.suppress(OSError):  # The write then says what is wrong.
            self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            self._kind.save(self.path, content)
        except QuarterstepError as error:
            if not self._failing:
                self._report(f"{self.path}: {error.message}; play goes on without a {self._kind.name} file")
            self._failing = True
        else:
            self._failing = False
        return not self._failing

    def _leave_alone(self, error: QuarterstepError) -> None:
        self._left_alone = True
        self._report(f"{error.where}: {error.message}; it is left as it is, and nothing will be written to it")

    def _keep_aside(self, error: QuarterstepError) -> None:
        names = (self.path.with_name(f"{self.path.name}.damaged-{number}") for number in itertools.count(1))
        try:
            aside = self.path.rename(next(name for name in names if not name.exists()))
        except OSError:
            self._leave_alone(error)
        else:
            self._report(f"{error.where}: {error.message}; the file has been kept as {aside.name}")
