"""Standard output and standard error, made to behave alike on every system."""

import errno
import io
import os
import sys
from pathlib import Path
from typing import TextIO

from quarterstep.errors import QuarterstepError, Source


def set_up_streams() -> None:
    """Make them take any text. To a file or a pipe they write UTF-8 with `\\n`, where Windows would use a code page."""
    sys.stdout = sys.stdout or Path(os.devnull).open("w", encoding="utf-8")  # A program with no console has none.
    sys.stderr = sys.stderr or Path(os.devnull).open("w", encoding="utf-8")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", newline="\n")
            stream.reconfigure(errors="backslashreplace")


def unwritten(error: OSError) -> QuarterstepError:
    """An error that names no file is one of standard output, such as a full disk or a closed pipe."""
    if error.filename:
        return QuarterstepError(str(error.strerror), where=Source(str(error.filename)))
    discard(sys.stdout)
    is_closed_pipe = os.name == "nt" and error.errno == errno.EINVAL  # Windows says only "Invalid argument".
    cause = os.strerror(errno.EPIPE) if is_closed_pipe else error.strerror or error
    return QuarterstepError(f"cannot write the output: {cause}")


def discard(stream: TextIO) -> None:
    """Python would try to write what is left once more as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
