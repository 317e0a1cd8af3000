"""Finds the collision and the paths that a tree's C code gives to its platforms."""

from collections.abc import Iterator, Sequence
from typing import Any

from quarterstep.errors import QuarterstepError
from quarterstep.formats.cmacro import Declaration
from quarterstep.formats.decomp import data
from quarterstep.formats.decomp.reader import Reader
from quarterstep.library.classic.platforms import Waypoint


class Shapes:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._sources = reader.sources

    def names_for(self, behavior: str, tables: Sequence[str], columns: int = 1) -> list[str | None]:
        """The names of a platform's collision: from these tables, or with none from its script in the tree."""
        if tables:
            return self._names_in(tables, columns)
        declaration = self._sources.find(behavior, "behavior")
        steps = getattr(declaration and self._reader.value(declaration), "instructions", ())
        return [step.args[0].name for step in steps if step.op == "LOAD_COLLISION_DATA" and step.args[0]]

    def collision(self, name: str | None) -> Any:
        """Another level's data is never in memory with this one, so it is not looked for. In a mod, all is."""
        if not name:
            return None
        if self._sources.project and self._sources.project.is_mod:
            declaration = self._sources.find(name, "collision")
        else:
            declaration = self._sources.own(name) if "_seg7_" in name else self._sources.find(name, "actor data")
        return declaration and self._reader.value(declaration)

    def paths(self, tables: Sequence[str]) -> tuple[tuple[Waypoint, ...], ...]:
        return tuple(map(self._path, self._names_in(tables)))

    def _names_in(self, tables: Sequence[str], columns: int = 1) -> list[str | None]:
        """The first so many names in each row of the first of these arrays that the tree's C code has."""
        found = next(filter(None, (self._sources.find(name, "native data") for name in tables)), None)
        names = ([cell for cell in row if isinstance(cell, str)] for row in _rows_of(self._table(found)))
        return [row[column] if column < len(row) else None for row in names for column in range(columns)]

    def _table(self, declaration: Declaration | None) -> Any:
        try:
            return data.table(self._sources, declaration) if declaration else ()
        except QuarterstepError as error:
            self._sources.excuse(error, "it is left out")
            return ()

    def _path(self, name: str | None) -> tuple[Waypoint, ...]:
        if not name:
            return ()
        has_base = self._sources.project and self._sources.project.base
        rows = self._table(self._sources.find(name, "data") if has_base else self._sources.own(name))
        return tuple(row[1:] for row in rows if isinstance(row, tuple) and row[0] == "TRAJECTORY_POS" and len(row) == 5)


def _rows_of(table: Sequence[object]) -> Iterator[tuple[object, ...]]:
    """An array of arrays of rows gives all its rows, in order."""
    for row in table:
        if not isinstance(row, tuple):
            yield (row,)
        elif row and all(isinstance(cell, tuple) for cell in row):
            yield from _rows_of(row)
        else:
            yield row
