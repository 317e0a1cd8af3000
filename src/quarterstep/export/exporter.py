"""Exports a game's folder as a program, in a folder and in a zip."""

import contextlib
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from quarterstep.app.ui import hud_pictures
from quarterstep.errors import QuarterstepError, Source, warn
from quarterstep.export import engine, game_files
from quarterstep.export.crash_log import CRASH_FILE
from quarterstep.export.game_files import LIBRARIES_FOLDER
from quarterstep.export.launcher import GAME_FOLDER, TRIAL
from quarterstep.export.licenses import LICENSES_FILE
from quarterstep.files import checked_path, move
from quarterstep.importers.loading import GAME_FILE, load
from quarterstep.level.area import draft_of

_ICON_FILE, _README_FILE = "icon.png", "README.txt"
_BESIDE_THE_PROGRAM = (LIBRARIES_FOLDER, LICENSES_FILE, CRASH_FILE, _ICON_FILE, _README_FILE)
_ICON_SIZE = 256, 256
_LOG_LINES = 12
_PATIENCE = 5.0  # Seconds for which a virus scanner may hold the new program.
_README = """{title}

To play, unpack this whole folder and start {program}. Esc opens the menu, which shows the controls.
It needs {system} on {machine}, with OpenGL 3.3.

If the game crashes, it writes {crash} in this folder. Please send that file to the game's author.
If there is none, send {logs} instead.

{licenses} has the licences of the software that the game is built with.
"""
_SETTINGS = {"win32": r"%APPDATA%\quarterstep", "darwin": "~/Library/Application Support/quarterstep"}


class Exported(NamedTuple):
    program: Path
    archive: Path


class _Game(NamedTuple):
    folder: Path
    name: str
    title: str
    icon: Image.Image
    files: list[Path]  # Relative to the folder.

    @property
    def program(self) -> str:
        return f"{self.name}.exe" if os.name == "nt" else self.name


def export_game(folder: Path, destination: Path, tell: Callable[[str], None]) -> Exported:
    """An earlier export of the game is replaced, but only by one that works. `tell` is told of each step."""
    game = _read_game(checked_path(folder), checked_path(destination))
    target = destination / game.name
    _check_room(game, target)
    if not importlib.util.find_spec("PyInstaller"):
        raise QuarterstepError("exporting needs PyInstaller", hint="the extra `export` has it: pip install pyinstaller")
    archive = destination / f"{game.name}-{_system().lower()}-{platform.machine().lower()}.zip"
    destination.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=destination, ignore_cleanup_errors=True) as temporary:
        work = Path(temporary).absolute()
        engine.compile_engine(work)  # Here its progress is seen. The hook then finds it in the cache.
        tell("Gathering Python and the libraries")
        built = _freeze(game, work)
        _add_files(game, built, work)
        tell("Trying the program")
        _try(built / game.program, work)
        tell("Writing the zip")
        _zip(built, work / "game.zip")
        _put_in_place({target: built, archive: work / "game.zip"}, work)
    return Exported(target / game.program, archive)


def _put_in_place(made: dict[Path, Path], work: Path) -> None:
    """Give each place what was made for it, or else leave them all as they were. What they held goes to `work`."""
    with contextlib.ExitStack() as undo:
        for number, (place, new) in enumerate(made.items()):
            aside = [(place, work / f"earlier-{number}")] if place.exists() else []
            for source, target in (*aside, (new, place)):
                if not move(source, target, _PATIENCE):
                    message = "nothing was written, since this is in use or may not be changed"
                    hint = "close the exported game, and any other program that has it open"
                    raise QuarterstepError(message, where=Source(str(place)), hint=hint)
                undo.callback(move, target, source, _PATIENCE)
        undo.pop_all()


def _read_game(given: Path, destination: Path) -> _Game:
    if not (given / GAME_FILE).is_file():
        message = f"this folder has no {GAME_FILE}" if given.is_dir() else "there is no such folder"
        hint = f"give the folder that holds the game's {GAME_FILE}, as `quarterstep new` makes it"
        raise QuarterstepError(
            "this is not a folder" if given.is_file() else message, where=Source(str(given)), hint=hint
        )
    folder, name = given.resolve(), Path(os.path.abspath(given)).name  # noqa: PTH100 (keeps a link's name)
    if name in ("", *_BESIDE_THE_PROGRAM):
        raise QuarterstepError("a program cannot have this name", where=Source(str(given)), hint="rename the folder")
    with contextlib.chdir(folder):  # As in the program.
        level = load(folder)
    for warning in level.warnings:
        warn(warning)
    files = game_files.files_read(level, folder).union(game_files.files_to_ship(folder, destination))
    identity = draft_of(level).common.looks.identity
    icon = identity.icon if identity and identity.icon else hud_pictures.icon()
    return _Game(folder, name, identity.title if identity else level.name, icon, sorted(files))


def _check_room(game: _Game, target: Path) -> None:
    if os.path.lexists(target.parent) and not target.parent.is_dir():
        raise QuarterstepError("this is not a folder", where=Source(str(target.parent)), hint="choose another with -o")
    if not os.path.lexists(target):
        return
    if not game_files.is_export(target):
        message = "nothing was written, since this is already there and is not an earlier export"
        raise QuarterstepError(message, where=Source(str(target)), hint="choose another folder with -o")
    if added := sorted({path.name for path in target.iterdir()} - {game.program, *_BESIDE_THE_PROGRAM}):
        message = f"nothing was written, since replacing this export would lose {', '.join(added)}"
        raise QuarterstepError(message, where=Source(str(target)), hint="move that, or choose another folder with -o")


def _freeze(game: _Game, work: Path) -> Path:
    imports = sorted(game_files.imports_of(game.folder, game.files))
    arguments = game.name, game.title, imports, str(work)
    scripts = {
        "main.py": f"from quarterstep.export.launcher import main\nmain({game.title!a})\n",
        "game.spec": f"from quarterstep.export.freezing import freeze\nfreeze{arguments!a}\n",
    }
    for name, text in scripts.items():
        (work / name).write_text(text, encoding="ascii")
    ImageOps.pad(game.icon, _ICON_SIZE).save(work / "icon.ico")
    command = [sys.executable, "-m", "PyInstaller", "--log-level", "WARN", "game.spec"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, filter(None, sys.path)))}
    if fault := _fault_of(command, work, environment):
        raise QuarterstepError(f"PyInstaller failed:\n{fault}")
    return work / "dist" / game.name


def _add_files(game: _Game, built: Path, work: Path) -> None:
    for file in game.files:
        copy = built / LIBRARIES_FOLDER / GAME_FOLDER / file
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(game.folder / file, copy)
    shutil.copyfile(work / LICENSES_FILE, built / LICENSES_FILE)
    game.icon.save(built / _ICON_FILE)
    readme = _README.format(
        title=game.title,
        program=game.program,
        system=_system(),
        machine=platform.machine(),
        crash=CRASH_FILE,
        logs=Path(_SETTINGS.get(sys.platform, "~/.config/quarterstep"), "logs", f"{game.name}.log"),
        licenses=LICENSES_FILE,
    )
    (built / _README_FILE).write_text(readme, encoding="utf-8", errors="replace")


def _system() -> str:
    return "macOS" if sys.platform == "darwin" else platform.system()


def _try(program: Path, work: Path) -> None:
    """Play a second with no window, to find what the game needs and the export lacks."""
    report = work / "trial.txt"
    environment = os.environ | {TRIAL: str(report), "QUARTERSTEP_CONFIG": str(work), "QUARTERSTEP_CACHE": str(work)}
    if fault := _fault_of([str(program)], work, environment):
        cause = report.read_text(encoding="utf-8") if report.exists() else fault
        raise QuarterstepError(f"nothing was written, since the exported game does not run: {cause}")


def _fault_of(command: list[str], folder: Path, environment: dict[str, str]) -> str:
    """The end of what a command printed, if it failed."""
    done = subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    lines = done.stderr.decode(errors="replace").splitlines()[-_LOG_LINES:]
    return "\n".join([*lines, f"exit status {done.returncode}"]) if done.returncode else ""


def _zip(folder: Path, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for file in sorted(folder.rglob("*")):
            archive.write(file, file.relative_to(folder.parent))
