"""The tree round a level folder: its headers, its other levels, and the files that levels share."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from quarterstep.errors import QuarterstepError
from quarterstep.files import inside, is_file, project_root, read_text
from quarterstep.formats.cmacro import Declaration, Unit
from quarterstep.formats.cmacro.preprocessor import SourceTree
from quarterstep.formats.decomp.dialects import dialect_of, new_unit
from quarterstep.numeric.once import once_property

SCRIPT_FILES = ("script.c", "custom.script.c")

_HEADERS = (
    *("config", "sm64", "model_ids", "object_constants", "object_fields", "dialog_ids", "level_commands"),
    *("geo_commands", "macro_preset_names", "special_preset_names"),
)
_ACTORS = ("actors/*.c", "actors/*/*.c")
# Where a name of each kind is looked for, in order. A file that another has included is not read again.
_HOMES = {
    "level": ("levels/scripts.c",),
    "behavior": ("data/*.c", "behavior*.c"),
    "geo": ("actors/*_geo.c", *_ACTORS),
    "texture": ("bin/*.c", *_ACTORS),
    "presets": ("include/*_presets.inc.c", "include/*_presets.h"),
    "effects": ("src/game/paintings.c", "src/game/moving_texture.c"),
    "native data": ("src/game/behaviors/*.c",),
}
_USUAL_HOMES = (*_ACTORS, "bin/*.c")
_LEVEL_ROW = re.compile(r'^\s*(STUB|DEFINE)_LEVEL\(\s*"[^"]*"\s*,\s*(\w+)\s*,\s*\w+\s*,\s*(\w+)', re.MULTILINE)
_LUA_LEVEL = re.compile(r"(\w+)\s*=\s*level_register\s*\(\s*['\"]level_(\w+?)_entry['\"]")
_LUA_MODEL = re.compile(r"(\w+)\s*=\s*smlua_model_util_get_id\s*\(\s*['\"](\w+)['\"]")
_DIALOG = re.compile(r"\bDIALOG_(\d+)\s*,(?:\s*\w+\s*,){4}[\s_(]*\"((?:[^\"\\]|\\.)*)\"", re.DOTALL)
_BREAK = re.compile(r"(?:\\n|\\?\s)+")


def is_level_folder(folder: Path) -> bool:
    return any(is_file(folder / name) for name in SCRIPT_FILES)


class Project:
    """Files are read when a name first needs them. One that cannot be read is reported and passed over."""

    def __init__(self, folder: Path) -> None:
        self.root = _as_typed(project_root(folder / SCRIPT_FILES[0]), folder)
        self.dialect = dialect_of(self.root)
        self._units: dict[Path, Unit | None] = {}  # None for a file that another has included.
        self._listings: dict[str, list[Path]] = {}
        self._read: set[Path] = set()
        self._tree = SourceTree(self.root, excused=lambda path: True)

    @once_property
    def headers(self) -> Unit:
        unit = new_unit(self._tree)
        for name in _HEADERS:
            if self.holds(path := self.root / "include" / f"{name}.h") and path.resolve() not in unit.files:
                unit.read(path)
        return unit

    def holds(self, path: Path) -> bool:
        return is_file(path) and self._tree.holds(path.resolve())

    def unit_for(self, folder: Path) -> Unit:
        """An empty unit for one of a level's own files."""
        own = folder.resolve()
        return new_unit(SourceTree(self.root, folder, lambda path: not path.is_relative_to(own)), self.headers)

    def find(self, name: str, kind: str, warn: Callable[[str], None]) -> Declaration | None:
        for unit in self._candidates(name, kind, warn):
            if name in unit.declarations:
                return unit.declarations[name]
        return None

    def _candidates(self, name: str, kind: str, warn: Callable[[str], None]) -> Iterator[Unit]:
        for pattern in _HOMES.get(kind, _USUAL_HOMES):
            yield from self._matching(pattern, warn)
        if kind in ("geo", "list", "collision", "data", "texture"):
            for folder in self._level_headers.get(name, ()):
                yield from self._matching(f"levels/{folder}/{'geo' if kind == 'geo' else 'leveldata'}.c", warn)

    def _matching(self, pattern: str, warn: Callable[[str], None]) -> Iterator[Unit]:
        for path in self._listed(pattern):
            if path not in self._units:
                self._units[path] = None if path.resolve() in self._read else self._unit_of(path, warn)
            if unit := self._units[path]:
                yield unit

    def _unit_of(self, path: Path, warn: Callable[[str], None]) -> Unit:
        unit = new_unit(self._tree, self.headers)
        try:
            unit.read(path)
        except QuarterstepError as error:
            warn(f"{error.where}: {error.message}, so the rest of {path.name} is left out")
        self._read |= unit.files
        return unit

    def _listed(self, pattern: str) -> list[Path]:
        if pattern not in self._listings:
            self._listings[pattern] = sorted(filter(self.holds, self.root.glob(pattern)))
        return self._listings[pattern]

    @once_property
    def _level_headers(self) -> dict[str, list[str]]:
        """The levels whose headers declare each name."""
        found: dict[str, list[str]] = {}
        for path in self._listed("levels/*/header*.h"):
            for name in re.findall(r"(\w+)\s*\[", read_text(path)):
                found.setdefault(name, []).append(path.parent.name)
        return found

    @once_property
    def _lua(self) -> str:
        """A mod's Lua is never run, but it says which model and level each name stands for."""
        return "\n".join(map(read_text, self._listed("*.lua")))

    @once_property
    def lua_models(self) -> dict[str, str]:
        return dict(_LUA_MODEL.findall(self._lua))

    @once_property
    def dialogs(self) -> dict[int, str]:
        """The text of each, as one paragraph. One that has a macro in it is read up to that."""
        source = "".join(map(read_text, self._listed("text/us/dialogs.h"))) + self._lua
        return {int(n): _BREAK.sub(" ", text).replace("\\", "").strip() for n, text in _DIALOG.findall(source)}

    @once_property
    def level_folders(self) -> dict[str | int, str]:
        """Each level's folder, by the level's constant and by its number."""
        table = self.root / "levels/level_defines.h"
        rows = _LEVEL_ROW.findall(read_text(table)) if self.holds(table) else []
        folders: dict[str | int, str] = {"LEVEL_CASTLE": "castle_inside"}
        for number, (kind, constant, folder) in enumerate(rows, 1):
            folders |= {constant: folder, number: folder} if kind == "DEFINE" else {}
        return folders | dict(_LUA_LEVEL.findall(self._lua))

    def level_folder(self, name: str) -> Path | None:
        folder = self.root / "levels" / name
        return folder if name.isidentifier() and is_level_folder(folder) and inside(self.root, folder) else None


def _as_typed(root: Path, folder: Path) -> Path:
    """The root by a path like the one that the user gave, so that messages are short."""
    return next((path for path in (folder, *folder.parents) if path.resolve() == root), root)
