"""The log that an exported game leaves when it crashes."""

import contextlib
import faulthandler
import platform
import sys
import time
import traceback
from pathlib import Path
from types import TracebackType
from typing import TextIO

from quarterstep.app.storage import config_folder
from quarterstep.errors import QuarterstepError

CRASH_FILE = "crash.log"

_MOST_BYTES = 1 << 20


class CrashLog:
    """Adds a line for each start, and any crash, to a file among the player's settings.

    A fault in machine code can be written only to that file, which is already open. An exception is also written beside
    the program, where it is easier to find, and then ends the program with a message.
    """

    def __init__(self, title: str, program: Path, *, has_console: bool) -> None:
        self._title = title
        self._has_console = has_console
        self._lasting = config_folder() / "logs" / f"{program.name.removesuffix('.exe')}.log"
        self._beside = program.with_name(CRASH_FILE)
        system = f"{platform.system()} {platform.release()} {platform.machine()}, Python {platform.python_version()}"
        self._heading = f"{title} started at {time.strftime('%Y-%m-%d %H:%M:%S')} on {system}\n"
        self._file: TextIO | None = None

    def __enter__(self) -> None:
        with contextlib.suppress(OSError):  # The game can be played without a log.
            self._lasting.parent.mkdir(parents=True, exist_ok=True)
            file = self._lasting.open("a", encoding="utf-8", errors="replace", buffering=1)
            if file.tell() > _MOST_BYTES:
                file.truncate(0)
            file.write(self._heading)
            faulthandler.enable(file)
            self._file = file

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, Exception):
            self._tell(error, self._write("".join(traceback.format_exception(error))))
            sys.exit(1)

    def _write(self, text: str) -> Path | None:
        """Gives the best place that took it."""
        written = None
        if self._file:
            with contextlib.suppress(OSError):
                self._file.write(text)
                written = self._lasting
        with contextlib.suppress(OSError):
            self._beside.write_text(self._heading + text, encoding="utf-8", errors="replace")
            written = self._beside
        return written

    def _tell(self, error: Exception, log: Path | None) -> None:
        cause = str(error) if isinstance(error, QuarterstepError) else f"{type(error).__name__}: {error}"
        message = f"{self._title} has stopped.\n\n{cause}"
        if log:
            message += f"\n\nPlease send this file to the game's author:\n{log}"
        print(message, file=sys.stderr)
        if not self._has_console:
            import pygame

            with contextlib.suppress(pygame.error):
                pygame.display.message_box(self._title, message, "error")
