"""What a classic level draws from C code and not from its layouts: water, flowing lava and sand, and paintings."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from quarterstep.assets.display_list import Painted, PaintedTriangles
from quarterstep.errors import QuarterstepError
from quarterstep.formats.cmacro import Declaration
from quarterstep.formats.decomp import data
from quarterstep.formats.decomp.graphics.commands import DisplayList
from quarterstep.formats.decomp.graphics.interpreter import DisplayListInterpreter
from quarterstep.formats.decomp.graphics.texels import Axis, Tile
from quarterstep.formats.decomp.reader import Reader
from quarterstep.level.content import Drawing
from quarterstep.numeric import matrices
from quarterstep.numeric.once import once_function
from quarterstep.numeric.records import Array
from quarterstep.script.names import Layer

_WATER = Layer.TRANSPARENT_INTER, Drawing((), True, True)
_FLOWS = {"nocolor": "gMovtexNonColored", "colored": "gMovtexColored", "colored_no_update": "gMovtexColored"}
_FLOWS["colored_2_no_update"] = "gMovtexColored2"
_FLOW_TILE = Tile(line=8, s=Axis(mask=5, high=124), t=Axis(mask=5, high=124))
_REPEAT = 1024  # Of a flow's texture, in the units of s and t.
_PAINTING_SIDE = 614  # Of the display list that is scaled to a painting's size.

Made = tuple[int, Painted] | None  # With its layer.


class WaterAndPaintings:
    """Flows and paintings come from the tables in the tree's own code, and stand still."""

    def __init__(self, reader: Reader, interpreter: Callable[[], DisplayListInterpreter]) -> None:
        self._reader, self._sources, self._interpreter = reader, reader.sources, interpreter

    def native(self, name: str) -> Callable[[object, str, int], object] | None:
        if name == "geo_movtex_draw_water_regions":
            return lambda world, reason, parameter: _WATER
        if name == "geo_painting_draw":
            return self._made_once(self._painting)
        if flows := _FLOWS.get(name.removeprefix("geo_movtex_draw_")):
            return self._made_once(functools.partial(self._flow, flows))
        return None

    def _made_once(self, make: Callable[[int], Made]) -> Callable[[object, str, int], Made]:
        @once_function
        def made(parameter: int) -> Made:
            try:
                with self._sources.reading():
                    return make(parameter)
            except (QuarterstepError, LookupError, TypeError, ValueError):  # The project has changed these tables.
                return None

        return lambda world, reason, parameter: made(parameter)

    def _declaration(self, name: str) -> Declaration:
        if not (
            found := self._sources.own(name)
            or self._sources.find(name, "effects")
            or self._sources.find(name, "texture")
        ):
            raise KeyError(name)
        return found

    def _table(self, name: str) -> Any:
        return data.table(self._sources, self._declaration(name))

    def _painting(self, parameter: int) -> Made:
        fields = self._table(self._table(self._table("sPaintingGroups")[parameter >> 8])[parameter & 0xFF])
        pitch, yaw, *position = fields[7:12]
        commands = self._reader.value(self._declaration(next(field for field in fields[12:] if isinstance(field, str))))
        turn = matrices.rotation((1, 0, 0), pitch) @ matrices.rotation((0, 1, 0), yaw)
        layer = Layer.OPAQUE if fields[-5] == 0xFF else Layer.TRANSPARENT
        painted = self._interpreter().paint(commands, layer, np.eye(4))
        return layer, _placed(painted, matrices.affine(turn * fields[-1] / _PAINTING_SIDE, position))

    def _flow(self, table: str, parameter: int) -> Made:
        _, texture, count, points, begin, end, triangles, *color, layer = next(
            row for row in self._table(table) if row[0] == parameter
        )
        values = data.numbers(self._sources, self._declaration(points))[1:]
        width = 5 if table == _FLOWS["nocolor"] else 8
        rows, vertices = values[: count * width].reshape(count, width), np.zeros((count, 10), np.int16)
        vertices[:, :3], vertices[:, 6:] = rows[:, :3], color
        vertices[1:, 4:6] = rows[1:, -2:] * _REPEAT
        vertices[:, 6 : width + 1] = rows[:, 3:-2]
        image = self._reader.lists.texture(self._table("gMovtexIdToTexture")[texture], None), 0, 16, 1
        first, middle, last = (("run", self._reader.value(self._declaration(name))) for name in (begin, triangles, end))
        loads = ("set", {"image": image}), ("tile", 0, _FLOW_TILE), ("load_block", 0, 0, 0, _REPEAT - 1)
        commands = [first, *loads, ("vertices", vertices, 0, count, 0), middle, last]
        return layer, self._interpreter().paint(
            DisplayList(points, self._declaration(points).source, commands), layer, np.eye(4)
        )


def _placed(painted: Painted, matrix: Array) -> Painted:
    batches = []
    for paint, vertices in painted.batches:
        moved = vertices.copy()
        moved[:, :3] = matrices.apply(matrix, vertices[:, :3])
        if paint.lights:
            moved[:, 5:8] = vertices[:, 5:8] @ matrices.normalized(matrix[:3, :3].T)
        batches.append(PaintedTriangles(paint, moved))
    return Painted(tuple(batches))
