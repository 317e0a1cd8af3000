"""Which of a game's files go to its players, and what they import."""

import ast
import contextlib
import fnmatch
import os
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.gltf.extensions import DRACO
from quarterstep.level.area import draft_of
from quarterstep.level.level import Level
from quarterstep.numeric.loader import FROZEN_ENGINE

LIBRARIES_FOLDER = "_internal"

_PACKAGE = Path(__file__).parents[1]
_FOR_THE_AUTHOR = ".* __pycache__ test_*.py *_test.py conftest.py *.blend *.blend[0-9] *.kra *.psd *.xcf".split()
_COMPILING_KEYWORDS = ("compiled", "objects")  # Of `World` and `Batch`.


def is_export(folder: Path) -> bool:
    return (folder / LIBRARIES_FOLDER / FROZEN_ENGINE.relative_to(_PACKAGE.parent)).is_file()


def files_read(level: Level, folder: Path) -> set[Path]:
    """Those that loading the game has read, relative to its folder. One that is elsewhere is an error."""
    read = {Path(os.path.normpath(file)) for file in draft_of(level).files() if file.is_file()}
    own = {file for file in read if not file.is_relative_to(_PACKAGE)}
    if outside := sorted(file for file in own if not file.is_relative_to(folder)):
        raise QuarterstepError(
            "the game reads this file, which its players would not have",
            where=Source(str(outside[0])),
            hint="put it in the game's folder, and name it by a path that starts there",
        )
    return {file.relative_to(folder) for file in own}


def files_to_ship(folder: Path, destination: Path) -> Iterator[Path]:
    """All but tests, hidden files, the documents of art programs, environments and exports, relative to the folder."""

    def walk(place: Path, above: set[Path]) -> Iterator[Path]:
        paths = sorted(place.iterdir())
        exports = [f"{path.name}-*.zip" for path in paths if is_export(path)]
        for path in paths:
            if any(fnmatch.fnmatch(path.name, pattern) for pattern in (*_FOR_THE_AUTHOR, *exports)):
                continue
            if path.is_file():
                yield path.relative_to(folder)
            elif path.is_dir() and path.resolve() not in above and not _is_foreign(path):
                yield from walk(path, above | {path.resolve()})

    return walk(folder, {folder.resolve(), destination.resolve()})


def _is_foreign(folder: Path) -> bool:
    return is_export(folder) or (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()


def imports_of(folder: Path, files: list[Path]) -> set[str]:
    """The modules from elsewhere that the game's files name or need. `from a import b` gives both `a` and `a.b`."""
    sources = [file for file in files if file.suffix == ".py"]
    own = {part for file in sources for part in file.with_suffix("").parts} - sys.stdlib_module_names - {"quarterstep"}
    names = set()
    for node in (node for file in sources for node in _nodes_of(folder / file)):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names |= {node.module, *(f"{node.module}.{alias.name}" for alias in node.names if alias.name != "*")}
        elif isinstance(node, ast.keyword) and node.arg in _COMPILING_KEYWORDS and ast.unparse(node.value) == "True":
            names.add("llvmlite.binding")
    models = (folder / file for file in files if file.suffix.lower() in (".glb", ".gltf"))
    if any(DRACO.encode() in file.read_bytes() for file in models):
        names.add("DracoPy")
    return {name for name in names if name.partition(".")[0] not in own}


def _nodes_of(file: Path) -> Iterator[ast.AST]:
    """A file that Python cannot read is none that the game runs."""
    with contextlib.suppress(SyntaxError, ValueError):
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(file.read_bytes())
        yield from ast.walk(tree)
