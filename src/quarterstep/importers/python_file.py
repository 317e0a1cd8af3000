"""Runs a level that is written in Python."""

import importlib
import runpy
import sys
import traceback
from pathlib import Path

from quarterstep.errors import QuarterstepError, Source, suggest
from quarterstep.files import looking_in, note, read_bytes
from quarterstep.level.level import Level
from quarterstep.numeric.once import lock_of

_neighbours: set[str] = set()  # Modules that a level imported from its own folder. The next one gets them afresh.
_running: list[Path] = []


def run_level(file: Path) -> Level:
    read_bytes(file)
    try:
        with lock_of(sys.modules):  # The search path and the modules belong to the whole process.
            level = _run(file).get("level")
    except SyntaxError as error:
        note(Path(error.filename or file))
        raise QuarterstepError(error.msg, where=Source(error.filename or str(file), error.lineno or 0)) from error
    except Exception as error:
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename).resolve().is_relative_to(file.resolve().parent):
                note(Path(frame.filename))
        raise blame(error, file) from error
    if not isinstance(level, Level):
        hint = "it needs a line such as `level = qs.Level()`"
        raise QuarterstepError("this file leaves no Level in the variable `level`", where=Source(str(file)), hint=hint)
    return level


def _run(file: Path) -> dict[str, object]:
    """As for a script, the file's folder is searched first, so that it can import its neighbours."""
    folder, caches = file.resolve().parent, sys.dont_write_bytecode
    while _neighbours and not _running:
        sys.modules.pop(_neighbours.pop(), None)
    # A script that loads itself, so as to be reloaded, has already imported its neighbours.
    is_main = Path(getattr(sys.modules["__main__"], "__file__", None) or "").resolve() == file.resolve()
    before = set() if is_main else set(sys.modules)
    importlib.invalidate_caches()
    sys.path.insert(0, str(folder))
    _running.append(file)
    sys.dont_write_bytecode = True  # Cached bytecode would hide an edit made in the same second.
    try:
        with looking_in(file.parent):
            return runpy.run_path(str(file), run_name="quarterstep_level")
    finally:
        sys.dont_write_bytecode = caches
        sys.path.remove(str(_running.pop().resolve().parent))
        for name in set(sys.modules) - before:
            if _is_neighbour(name, path := getattr(sys.modules.get(name), "__file__", None), folder):
                _neighbours.add(name)
                note(Path(str(path)))


def _is_neighbour(module: str, path: str | None, folder: Path) -> bool:
    top = module.partition(".")[0]
    if not path or top == "quarterstep":
        return False
    return Path(path) == folder / f"{top}.py" or Path(path).is_relative_to(folder / top)


def blame(error: Exception, file: Path) -> QuarterstepError:
    """An error as one that points at the last line of a user's Python file, or of a neighbour, that led to it."""
    where, folder = Source(str(file)), file.resolve().parent
    for frame in traceback.extract_tb(error.__traceback__):
        if Path(frame.filename) == file or (where.line and Path(frame.filename).parent == folder):
            where = Source(frame.filename, frame.lineno or 0)
    if isinstance(error, QuarterstepError):
        return QuarterstepError(error.message, where=error.where or where, hint=error.hint)
    hint = ""
    if isinstance(error, AttributeError) and error.name:
        hint = suggest(error.name, (name for name in dir(error.obj) if not name.startswith("_")))
    return QuarterstepError(f"{type(error).__name__}: {error}", where=where, hint=hint)
