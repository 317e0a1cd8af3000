"""The declarations that one level can name: its own, and then its tree's."""

import functools
import re
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import inside, note, project_root
from quarterstep.formats.cmacro import Call, Declaration, Group, Name, Node, Operation, Unit, evaluate
from quarterstep.formats.cmacro.preprocessor import SourceTree
from quarterstep.formats.decomp.dialects import NAMES, new_unit
from quarterstep.formats.decomp.project import SCRIPT_FILES, Project
from quarterstep.numeric.once import lock_of

MOST_NAMED = 10

_UNITS = ("geo.c", "leveldata.c")
_NUMBERED = re.compile(r"DIALOG_(\d+)|STAR_INDEX_ACT_(\d)")
_UNUSED_VALUES = re.compile(r"(CAMERA_MODE|ENVFX|SEQ|SOUND)_\w+|\w*MOVTEX_\w+")  # Nothing that we do depends on these.


class SourceFiles:
    """With a `project` it is forgiving: what it does not know gets a warning and a placeholder. Without, an error."""

    def __init__(self, units: list[Unit], project: Project | None = None, folder: Path | None = None) -> None:
        self.units, self.project, self.folder = units, project, folder
        self.warnings: list[str] = []
        self.constants: Mapping[str, int] = {}  # For the names that a tree would have defined.
        self.surface_types: Mapping[str | int, int] = {}  # The ids that a user has given to names and numbers,
        self.surface_types_met: set[str | int] = set()  # and those of them that collision has used.
        self.own_names: set[str] = set()  # By which warps mean this level.
        self.missing: dict[str, Source] = {}
        self._warned: set[str] = set()

    def reading(self) -> AbstractContextManager[object]:
        """Hold this to look anything up. Files are parsed on demand, and a project's levels share what is parsed."""
        return lock_of(self.project or self.units)

    @classmethod
    def of_files(cls, paths: list[Path]) -> "SourceFiles":
        """Each file is a translation unit."""
        units = [new_unit(SourceTree(project_root(path))).read(path) for path in paths]
        for absent in (absent for unit in units for absent in unit.absent):
            raise QuarterstepError(f"cannot find the included file {absent.name!r}", where=absent.source)
        return cls(units)

    @classmethod
    def of_folder(cls, folder: Path, project: Project) -> "SourceFiles":
        """A decompilation has three units. A mod has none, and all its files count."""
        note(folder)
        script = project.script_of(folder)
        units = [
            project.unit_for(folder).read(path) for name in (script, *_UNITS) if project.holds(path := folder / name)
        ]
        if len(units) <= len(_UNITS) or project.is_mod or script != SCRIPT_FILES[0]:
            read, rest = {path for unit in units for path in unit.files}, project.unit_for(folder)
            read.add((folder / SCRIPT_FILES[0]).resolve())
            for path in sorted(filter(project.holds, folder.rglob("*.c")), key=_includers_first):
                note(path.parent)
                if path.resolve() not in read | rest.files:
                    rest.read(path)
            units.append(rest)
        for declaration in (declaration for unit in units for declaration in unit.cut):
            where = declaration.texts[-1].source if declaration.texts else declaration.source
            end = Source(
                where.path, where.line + sum(text.text.rstrip().count("\n") for text in declaration.texts[-1:])
            )
            raise QuarterstepError(f"the file ends inside {declaration.name}", where=end, hint="was it cut short?")
        return cls(units, project, folder)

    def own(self, name: str) -> Declaration | None:
        """A static name counts only if no file has one of that name for all."""
        found = [unit.declarations[name] for unit in self.units if name in unit.declarations]
        return min(found, key=lambda declaration: declaration.static, default=None)

    def find(self, name: str, kind: str, near: Declaration | None = None) -> Declaration | None:
        """What a name means in the declaration `near`."""
        found = (near and near.unit.declarations.get(name)) or self.own(name)
        return found or (self.project.find(name, kind, self.warn) if self.project else None)

    def mapped_surface(self, name: str | int) -> int | None:
        if name in self.surface_types:
            self.surface_types_met.add(name)
        return self.surface_types.get(name)

    def is_own(self, declaration: Declaration) -> bool:
        return declaration.unit in self.units

    def may_read(self, path: Path, near: Declaration) -> bool:
        return self.project.may_read(path) if self.project else inside(project_root(Path(near.source.path)), path)

    def warn(self, text: str, about: str = "") -> None:
        """Each thing that it is `about` is told of once."""
        if (about or text) not in self._warned:
            self._warned.add(about or text)
            self.warnings.append(text)

    def warn_of_mode(self, name: str, where: Source) -> None:
        self.warn(f"{where}: the graphics setting {name} is not supported, so it is drawn without that", name)

    def excuse(self, error: QuarterstepError, outcome: str, about: str = "") -> None:
        """Go on with a warning if that is allowed, and otherwise raise the error."""
        if not self.project:
            raise error
        self.warn(f"{error.where}: {error.message}, so {outcome}", about)

    def lack(self, name: str, where: Source) -> None:
        """Note a name that nothing defines. Only the first few get a warning, since a lost file takes many with it."""
        if len(self.missing) < MOST_NAMED or not self.project:
            self.excuse(QuarterstepError(f"unknown name {name}", where=where), "it is left out", name)
        self.missing.setdefault(name, where)

    def number(self, node: Node, near: Declaration, where: Source) -> float:
        """A constant expression's value. When forgiving, an unknown name is 0."""
        if type(node) is int and abs(node) < 1 << 64:
            return node
        try:
            value = evaluate(node, _Names(self, near.unit, where), where)
        except QuarterstepError as error:
            if "constant number" not in error.message:
                raise
            self.excuse(error, "it counts as 0", error.message)
            return 0
        if not abs(value) < 1e30:
            raise QuarterstepError(f"{value} is too large", where=where)
        return value

    def address(self, node: Node, near: Declaration, where: Source) -> tuple[str, int]:
        """The name and the offset in `name + n` or `&name[n]`. A null pointer has no name."""
        offset = 0
        while isinstance(node, Operation) and (len(node.operands) == 1 or node.symbol in ("+", "[")):
            offset += int(self.number(node.operands[1], near, where)) if len(node.operands) == 2 else 0
            node = node.operands[0]
        if node in (0, Name("NULL")):
            return "", 0
        if isinstance(node, str) and node.isidentifier():  # What a mod's Lua defines.
            return node, offset
        if not isinstance(node, Name):
            error = QuarterstepError("expected the name of a script, a function or an array", where=where)
            self.excuse(error, "it is left out")
            return "", 0
        return node.text, offset


def items_of(declaration: Declaration) -> tuple[Node, ...]:
    for absent in declaration.absent:
        raise QuarterstepError(f"cannot find the included file {absent.name!r}", where=absent.source)
    if not isinstance(value := declaration.parse(), Group):
        raise QuarterstepError(f"{declaration.name} must be a list in braces", where=declaration.source)
    return value.items


def calls_of(declaration: Declaration) -> tuple[Node, ...]:
    """The items of a list of macros. A bare name is one that takes no arguments, from a header that is not there."""
    place_of = functools.cache(declaration.place_of)
    return tuple(
        Call(item.text, (), place_of(item.text)) if isinstance(item, Name) else item for item in items_of(declaration)
    )


def _includers_first(path: Path) -> tuple[bool, int, tuple[str, ...]]:
    return not path.name.startswith(("leveldata.", "geo.")), len(path.parts), path.parts


class _Names(Mapping[str, int]):
    def __init__(self, sources: SourceFiles, unit: Unit, where: Source) -> None:
        self._sources, self._where, self._tables = sources, where, (NAMES, unit.enums, sources.constants)

    def __getitem__(self, name: str) -> int:
        for table in self._tables:
            if name in table:
                return table[name]
        if numbered := _NUMBERED.fullmatch(name):
            return int(numbered[1]) if numbered[1] else int(numbered[2]) - 1
        if (
            self._sources.project
            and not name.startswith("G_")
            and (value := self._sources.project.base_constant(name)) is not None
        ):
            return value
        if name.startswith("G_"):
            self._sources.warn_of_mode(name, self._where)
        elif not _UNUSED_VALUES.fullmatch(name):
            if not self._sources.project:
                raise KeyError(name)
            self._sources.warn(f"{self._where}: {name} is not defined, so it counts as 0", name)
        return 0

    def __iter__(self) -> Iterator[str]:
        return (name for table in self._tables for name in table)

    def __len__(self) -> int:
        return sum(map(len, self._tables))
