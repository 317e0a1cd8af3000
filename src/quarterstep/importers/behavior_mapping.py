"""Gives a level folder the library's behaviours under the well-known names, with the shapes and paths that it has."""

from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.formats.cmacro import Declaration
from quarterstep.formats.decomp import data
from quarterstep.formats.decomp.reader import Reader
from quarterstep.level import builtins
from quarterstep.library.classic import registry
from quarterstep.library.classic.platforms import ShapedPlatform
from quarterstep.numeric.once import once_function
from quarterstep.numeric.vectors import Vec
from quarterstep.script.instructions import Symbol, make


class BehaviorMapping:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._sources = reader, reader.sources
        self._made: dict[str, Any] = {}

    def behavior(self, name: str) -> Any:
        """None if the name is not well known, or if it is a platform whose collision is not here."""
        if (key := name.lower()) not in self._made:  # The dialects differ in letter case.
            usual, behavior = _by_lower_case().get(key, (name, None))
            self._made[key] = self._fitted(usual, name, behavior) if isinstance(behavior, type) else behavior
        return self._made[key]

    def _fitted(self, usual: str, name: str, behavior: Any) -> Any:
        machine = issubclass(behavior, ShapedPlatform)
        names = self._shape_names(name, behavior) if machine else behavior._shape_names
        shapes = tuple(each and self._value(each) for each in names)
        if not (names or machine):
            return _renamed(usual, behavior)
        if machine and not any(shapes):
            return None
        paths = tuple(map(self._path, self._names_in(behavior._path_tables))) if machine else ()
        # These are never run. They make the shapes part of the level, so that a snapshot can name them.
        loads = [
            make("LOAD_COLLISION_DATA", Symbol(str(n), 0, shape))
            for n, shape in zip(names, shapes, strict=True)
            if shape
        ]
        return type(usual, (behavior,), {"_shapes": shapes, "_paths": paths, "script": (behavior.script, loads)})

    def _shape_names(self, name: str, behavior: type[ShapedPlatform]) -> list[str | None]:
        if behavior._shape_tables:
            return self._names_in(behavior._shape_tables)
        declaration = self._sources.find(name, "behavior")
        steps = getattr(declaration and self._reader.value(declaration), "instructions", ())
        return [step.args[0].name for step in steps if step.op == "LOAD_COLLISION_DATA" and step.args[0]]

    def _names_in(self, tables: tuple[str, ...]) -> list[str | None]:
        """The name in each row of the first of these arrays that the tree's C code has."""
        found = next(filter(None, (self._sources.find(name, "native data") for name in tables)), None)
        rows = (row if isinstance(row, tuple) else (row,) for row in self._table(found))
        return [next((cell for cell in row if isinstance(cell, str)), None) for row in rows]

    def _table(self, declaration: Declaration | None) -> Any:
        try:
            return data.table(self._sources, declaration) if declaration else ()
        except QuarterstepError as error:
            self._sources.excuse(error, "it is left out")
            return ()

    def _value(self, name: str) -> Any:
        """Another level's data is never in memory with this one, so it is not looked for."""
        declaration = self._sources.own(name) or (None if "_seg7_" in name else self._sources.find(name, "actor data"))
        return declaration and self._reader.value(declaration)

    def _path(self, name: str | None) -> tuple[Vec, ...]:
        rows = self._table(self._sources.own(name) if name else None)
        return tuple(row[2:] for row in rows if isinstance(row, tuple) and row[0] == "TRAJECTORY_POS" and len(row) == 5)


@once_function
def _by_lower_case() -> dict[str, tuple[str, Any]]:
    scripts = {name: value for name, value in builtins.symbols().items() if name.startswith("bhv")}
    return {name.lower(): (name, value) for name, value in (scripts | registry.BEHAVIORS).items()}


@once_function
def _renamed(name: str, behavior: type) -> type:
    return type(name, (behavior,), {})
