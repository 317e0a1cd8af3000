"""Small versioned files that outlast a run. Trouble with one is reported, and never stops play."""

import contextlib
import itertools
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from quarterstep.errors import QuarterstepError, integer
from quarterstep.files import read_text, write_atomically

T = TypeVar("T")
Report = Callable[[str], None]

VERSION = 1


def config_folder() -> Path:
    """Where the settings and named saves are."""
    if chosen := os.environ.get("QUARTERSTEP_CONFIG"):
        return Path(chosen)
    usual = os.path.expanduser("~/Library/Application Support" if sys.platform == "darwin" else "~/.config")  # noqa: PTH111 (never raises)
    return Path(os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or usual) / "quarterstep"


class _NotOursError(Exception):
    """The file may well be sound, so it must be left as it is."""


class Store:
    """One file of a kind, such as `save`."""

    def __init__(self, path: Path, kind: str, report: Report) -> None:
        self.path, self._kind, self._report = path, kind, report
        self._format = f"quarterstep {kind}"
        self._left_alone = self._failing = False

    def read(self, decode: Callable[[dict[str, Any]], T]) -> T | None:
        """None if there is no file, or none that can be used. A damaged one is kept aside under another name."""
        try:
            return decode(self._document()) if self._exists() else None
        except _NotOursError as reason:
            self._leave_alone(str(reason))
        except (QuarterstepError, LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
            self._keep_aside(f"{error} is missing" if isinstance(error, KeyError) else str(error).partition("\n")[0])
        return None

    def write(self, content: dict[str, Any]) -> bool:
        """Say whether it was written. Of failures in a row, only the first is reported."""
        if self._left_alone:
            return False
        document = {"format": self._format, "version": VERSION} | content
        with contextlib.suppress(OSError):  # The write then says what is wrong.
            self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            write_atomically(os.path.realpath(self.path), json.dumps(document, indent=1).encode() + b"\n")
        except QuarterstepError as error:
            if not self._failing:
                self._report(f"{self.path}: {error.message}; play goes on without a {self._kind} file")
            self._failing = True
        else:
            self._failing = False
        return not self._failing

    def _exists(self) -> bool:
        return os.path.exists(self.path)  # noqa: PTH110 (never raises)

    def _document(self) -> dict[str, Any]:
        try:
            text = read_text(self.path)
        except QuarterstepError as error:
            raise _NotOursError(error.message) from None
        document = json.loads(text)
        if not isinstance(document, dict) or document.get("format") != self._format:
            raise _NotOursError(f"this is not a Quarterstep {self._kind} file")
        if integer("the version", document["version"], 1, sys.maxsize) > VERSION:
            raise _NotOursError("this is from a newer release of Quarterstep")
        return document

    def _leave_alone(self, reason: str) -> None:
        self._left_alone = True
        self._report(f"{self.path}: {reason}; it is left as it is, and nothing will be written to it")

    def _keep_aside(self, cause: str) -> None:
        names = (self.path.with_name(f"{self.path.name}.damaged-{number}") for number in itertools.count(1))
        problem = f"this {self._kind} file is damaged ({cause})"
        try:
            aside = self.path.rename(next(name for name in names if not name.exists()))
        except OSError:
            self._leave_alone(problem)
        else:
            self._report(f"{self.path}: {problem}; it has been kept as {aside.name}")
