"""What a frozen program needs of the engine, besides the modules that PyInstaller finds by itself."""

import importlib
import pkgutil
import py_compile
import re
import zipfile
from collections.abc import Iterator
from importlib.util import cache_from_source
from pathlib import Path

from quarterstep.importers.loading import DEMO_FOLDER
from quarterstep.numeric import build, elf
from quarterstep.numeric.cache import name_of
from quarterstep.numeric.declarations import BASELINE, Kernel, Processor
from quarterstep.numeric.kernels import callees_first, entries_of
from quarterstep.numeric.loader import FROZEN_ENGINE, symbols

_PACKAGE = Path(__file__).parents[1]
_FOR_COMMANDS_ONLY = ("cli", "template")
_DEFINES_AN_ENTRY = re.compile(rb"^@(Entry|threaded_entry)\b", re.MULTILINE)


def object_files(processor: Processor) -> dict[Kernel, bytes]:
    """The code of all the entries that a game can reach."""
    sources = (file for file in _own_files("*.py") if _DEFINES_AN_ENTRY.search(file.read_bytes()))
    modules = (importlib.import_module(".".join(_place_of(file).with_suffix("").parts)) for file in sources)
    roots = [entry.kernel for entry in callees_first(entries_of(*modules), ready_too=True)]
    built = build.object_files(roots, processor)
    if all(map(elf.can_load, built.values())):
        elf.load(built.values(), symbols)  # So that code which cannot be loaded fails now, and not for a player.
    return built


def compile_engine(folder: Path) -> Path:
    """Write an archive of the engine's code, for any processor of this machine's architecture."""
    built = object_files(BASELINE)
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path := folder / FROZEN_ENGINE.name, "w") as archive:
        for root, code in built.items():
            archive.writestr(name_of(root), code)
    return path


def files(compiled: Path, work: Path) -> Iterator[tuple[Path, Path]]:
    """Each file to add, and its folder in the program. Bytecode is made now, as a player's copy may be read-only."""
    yield compiled, _place_of(FROZEN_ENGINE).parent
    for file in _own_files("*.*"):
        place = _place_of(file)
        yield file, place.parent
        if file.suffix == ".py":
            cached = place.parent / "__pycache__" / Path(cache_from_source(file.name, optimization="")).name
            unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH  # Since copying changes a file's time.
            py_compile.compile(str(file), str(work / cached), str(place), True, 0, unchecked)
            yield work / cached, cached.parent


def demo_modules() -> list[str]:
    """`load("demo")` runs files that import these."""
    return [f"quarterstep.demo.{module.name}" for module in pkgutil.iter_modules([str(DEMO_FOLDER)])]


def left_out(compiled: Path) -> list[str]:
    """Libraries that the engine imports, but does not use once it is compiled. A game that imports one gets it."""
    with zipfile.ZipFile(compiled) as archive:
        needs_llvm = not elf.can_load(archive.read(archive.namelist()[0]))
    return ["numba", "filelock", "distributed", "dask", *(() if needs_llvm else ("llvmlite",))]


def _own_files(pattern: str) -> list[Path]:
    found = (file for file in sorted(_PACKAGE.rglob(pattern)) if "__pycache__" not in file.parts)
    return [file for file in found if file.relative_to(_PACKAGE).parts[0] not in _FOR_COMMANDS_ONLY]


def _place_of(file: Path) -> Path:
    return file.relative_to(_PACKAGE.parent)
