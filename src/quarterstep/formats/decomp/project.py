"""The tree round a level folder: its headers, its other levels, and the files that levels share."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import in_order, inside, is_file, project_root, read_text
from quarterstep.formats.cmacro import Declaration, Unit, evaluate
from quarterstep.formats.cmacro.preprocessor import SourceTree, Text
from quarterstep.formats.decomp.dialects import COOP, HACKER, LONE, dialect_of, new_unit
from quarterstep.formats.decomp.lua import Lua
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
_NESTED_ACTORS = ("actors/*/*/*.c", "actors/*/*/*/*.c")
_GRAPHICS = ("geo", "list", "collision", "data", "texture")  # Kinds of name.
# Where a tree may keep what is not in the usual place. These files are searched as text, and only a match is read.
_STRAY_SCRIPTS = (
    *("data/**/*.c", "src/**/*.c", "levels/*.c", "actors/**/geo.c"),
    *(f"{folder}/**/*{word}*.c" for folder in ("levels", "actors") for word in ("behavior", "bhv")),
)
_STRAYS = {"behavior": _STRAY_SCRIPTS, "level": _STRAY_SCRIPTS, "collision": ("levels/*/*/*collision*.c",)}
_DEFINITION = re.compile(r"(?:Script|Collision)\s++(\w++)\s*+\[\w*+\]\s*+=")
# The folders of the game's own levels, from the one that is numbered 4. A mod has no table of them.
_NUMBERED_LEVELS = """bbh ccm castle_inside hmc ssl bob sl wdw jrb thi ttc rr castle_grounds bitdw vcutm bitfs sa bits
    lll ddd wf ending castle_courtyard pss cotmc totwc bowser_1 wmotr - bowser_2 bowser_3 - ttm""".split()
_LEVEL_ROW = re.compile(r'^\s*(STUB|DEFINE)_LEVEL\(\s*"[^"]*"\s*,\s*(\w+)\s*,\s*\w+\s*,\s*(\w+)', re.MULTILINE)
_ARRIVAL_TABLE = re.compile(r"\bsWarpBhvSpawnTable\s*\[\w*\]\s*=([^;]*)")
_MODEL_LOAD = re.compile(r"\bLOAD_MODEL_FROM_GEO\s*\(\s*(MODEL_\w+)\s*,\s*(\w+)")
_DIALOG = re.compile(r"\bDIALOG_(\d+)\s*,(?:\s*\w+\s*,){4}[\s_(]*\"((?:[^\"\\]|\\.)*)\"", re.DOTALL)
_BREAK = re.compile(r"(?:\\n|\\?\s)+")


def is_level_folder(folder: Path) -> bool:
    return any(is_file(folder / name) for name in SCRIPT_FILES)


class Project:
    """Files are read when a name first needs them. One that cannot be read is reported and passed over.

    What it lacks comes from its `base` game, if it is given one. A `legacy` project is read as the first release read
    it, so that what was saved with that still opens.
    """

    def __init__(self, root: Path, *, base: "Project | None" = None, legacy: bool = False) -> None:
        self.root = root
        self.base = base
        self.legacy = legacy
        self.dialect = dialect_of(self.root)
        self._units: dict[Path, Unit | None] = {}  # None for a file that another has included.
        self._listings: dict[str, list[Path]] = {}
        self._read: set[Path] = set()
        self._tree = SourceTree(self.root, excused=lambda path: True, loose=self.is_mod)
        self._strays: dict[tuple[str, ...], dict[str, Path]] = {}

    @property
    def is_mod(self) -> bool:
        """Whether sm64coopdx would load it, which reads all the files of a folder and ignores their includes."""
        return self.dialect == COOP and not self.legacy

    @once_property
    def needs_destination_nodes(self) -> bool:
        """From 2.2, HackerSM64 looks for the object at the end of a warp, and not for a node that names it."""
        if self.dialect != HACKER or self.legacy:
            return True
        return bool(self._area_source) and "get_destination_warp_object" not in self._area_source

    @once_property
    def arrivals(self) -> tuple[str, ...]:
        """The behaviours at which the tree's game lets a warp come out."""
        table = None if self.legacy else _ARRIVAL_TABLE.search(self._area_source)
        return tuple(re.findall(r"\bbhv\w+", table[1])) if table else ()

    @once_property
    def _area_source(self) -> str:
        return "".join(map(_text_of, self._listed("src/game/area.c")))

    def script_of(self, folder: Path) -> str:
        """The name of a level's script. RM2C leaves the replaced one beside its own, and a tree lists which counts."""
        usual, custom = SCRIPT_FILES
        if self.legacy or not self.holds(folder / custom):
            return usual
        listed = " ".join(map(read_text, self._listed("levels/custom_level_defines.h")))
        is_listed = re.search(rf"^\s*DEFINE_LEVEL\(\s*{re.escape(folder.resolve().name)}\s*,", listed, re.MULTILINE)
        return custom if is_listed or self.dialect in (COOP, LONE) else usual

    def may_read(self, path: Path) -> bool:
        return inside(self.root, path) or bool(self.base and self.base.may_read(path))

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
        tree = SourceTree(self.root, folder, lambda path: not path.is_relative_to(own), self.is_mod)
        return new_unit(tree, self.headers)

    def base_constant(self, name: str) -> int | None:
        """What a name is in the headers of the base game."""
        if not self.base:
            return None
        headers, nowhere = self.base.headers, Source("")
        try:
            value = headers.parser([Text(name, nowhere, headers.macros.clock)], nowhere).expression()
            return int(evaluate(value, headers.enums, nowhere, hints=False))
        except QuarterstepError:
            return None

    def find(self, name: str, kind: str, warn: Callable[[str], None]) -> Declaration | None:
        for unit in self._candidates(name, kind, warn):
            if name in unit.declarations:
                return unit.declarations[name]
        return self.base.find(name, kind, warn) if self.base else None

    def _candidates(self, name: str, kind: str, warn: Callable[[str], None]) -> Iterator[Unit]:
        for pattern in _HOMES.get(kind, _USUAL_HOMES):
            yield from self._matching(pattern, warn)
        if kind in _GRAPHICS:
            for folder in self._level_headers.get(name, ()):
                yield from self._matching(f"levels/{folder}/{'geo' if kind == 'geo' else 'leveldata'}.c", warn)
            for pattern in () if self.legacy else _NESTED_ACTORS:
                yield from self._matching(pattern, warn)
        has_strays = kind in _STRAYS and not self.legacy and (self.root / "levels").is_dir()
        if has_strays and (path := self._strays_in(_STRAYS[kind]).get(name)):
            yield self._units.get(path) or self._read_stray(path, warn)

    def _read_stray(self, path: Path, warn: Callable[[str], None]) -> Unit:
        unit = self._units[path] = self._unit_of(path, warn)
        return unit

    def _strays_in(self, patterns: tuple[str, ...]) -> dict[str, Path]:
        """The file that defines each script or collision array."""
        if patterns not in self._strays:
            paths = dict.fromkeys(path for pattern in patterns for path in self._listed(pattern))
            found = [(name, path) for path in paths for name in _DEFINITION.findall(_text_of(path))]
            self._strays[patterns] = dict(reversed(found))
        return self._strays[patterns]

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
            self._listings[pattern] = in_order(filter(self.holds, self.root.glob(pattern)))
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
    def lua(self) -> Lua:
        return Lua(list(map(read_text, self._listed("*.lua"))))

    @once_property
    def layouts(self) -> dict[str, str]:
        """The layout that the tree's scripts load for each model's name."""
        paths = [*self._listed("levels/scripts.c"), *self._listed("levels/*/script.c")]
        return dict(reversed([pair for path in paths for pair in _MODEL_LOAD.findall(_text_of(path))]))

    @once_property
    def dialogs(self) -> dict[int, str]:
        """The text of each, as one paragraph. One that has a macro in it is read up to that."""
        source = "".join(map(read_text, self._listed("text/us/dialogs.h"))) + self.lua.text
        own = {int(n): _BREAK.sub(" ", text).replace("\\", "").strip() for n, text in _DIALOG.findall(source)}
        return (self.base.dialogs if self.base else {}) | own

    @once_property
    def level_folders(self) -> dict[str | int, str]:
        """Each level's folder, by the level's constant and by its number."""
        table = self.root / "levels/level_defines.h"
        rows = _LEVEL_ROW.findall(read_text(table)) if self.holds(table) else []
        folders: dict[str | int, str] = {"LEVEL_CASTLE": "castle_inside"}
        if not rows and not self.legacy:
            folders |= {number: folder for number, folder in enumerate(_NUMBERED_LEVELS, 4) if folder != "-"}
        for number, (kind, constant, folder) in enumerate(rows, 1):
            folders |= {constant: folder, number: folder} if kind == "DEFINE" else {}
        return folders | self.lua.levels

    def lacks_level(self, name: str) -> bool:
        """Whether it is certain that a warp to this level has nowhere to go. A mod also has the game's own levels."""
        if self.is_mod:
            return not (name.isdecimal() or name in _NUMBERED_LEVELS or self.level_folder(name))
        return self.holds(self.root / "levels/level_defines.h") and not self.level_folder(name)

    def levels_that_may_name(self, folders: set[str]) -> list[str]:
        """The levels in whose scripts' text a constant or a number of one of these occurs."""
        keys = [str(key) for key, folder in self.level_folders.items() if folder in folders]
        names = "|".join(map(re.escape, [*keys, *(f"LEVEL_{folder}" for folder in folders)]))
        mention = re.compile(rf"WARP_NODE\s*\([^\n]*?\b(?:{names})\b", re.IGNORECASE)
        paths = self._listed("levels/*/*script*.c")
        return list(dict.fromkeys(path.parent.name for path in paths if mention.search(_text_of(path))))

    def level_folder(self, name: str) -> Path | None:
        folder = self.root / "levels" / name
        return folder if name.isidentifier() and is_level_folder(folder) and inside(self.root, folder) else None


def _text_of(path: Path) -> str:
    """For a search of files that the level may have nothing to do with, so one that cannot be read has none."""
    try:
        return read_text(path)
    except QuarterstepError:
        return ""


def root_of(folder: Path) -> Path:
    """A level's tree, by a path like the one that the user gave, so that messages are short."""
    root = project_root(folder / SCRIPT_FILES[0])
    return next((path for path in (folder, *folder.parents) if path.resolve() == root), root)
