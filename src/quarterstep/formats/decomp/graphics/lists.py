"""The display lists of one level, and the vertices, textures and lights that they name."""

from typing import Any

import numpy as np

from quarterstep.assets.display_list import Light
from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.cmacro import Call, Declaration
from quarterstep.formats.decomp.data import numbers
from quarterstep.formats.decomp.graphics.commands import DisplayList, ListReader, color_of
from quarterstep.formats.decomp.graphics.scrolling import Scrolls
from quarterstep.formats.decomp.graphics.texels import Texture
from quarterstep.formats.decomp.sources import SourceFiles
from quarterstep.numeric.records import Array

MAX_CALL_DEPTH = 64


class GraphicsReader:
    """Each is read once."""

    def __init__(self, sources: SourceFiles) -> None:
        self.sources = sources
        self.scrolls = Scrolls(sources)
        self._made: dict[Any, Any] = {}
        self._lights: dict[Declaration, list[Light]] = {}
        self._open: list[Declaration] = []

    def read(self, declaration: Declaration, where: Source) -> DisplayList:
        if declaration in self._open:
            chain = " calls ".join(each.name for each in (*self._open[self._open.index(declaration) :], declaration))
            raise QuarterstepError(f"the display list {declaration.name} calls itself: {chain}", where=where)
        if declaration not in self._made and len(self._open) < MAX_CALL_DEPTH:
            self._open.append(declaration)
            try:
                self._made[declaration] = ListReader(self, declaration).read()
            finally:
                self._open.pop()
        if declaration not in self._made or self._made[declaration].depth > MAX_CALL_DEPTH:
            message = f"with {declaration.name}, display lists call each other over {MAX_CALL_DEPTH} deep"
            raise QuarterstepError(message, where=where)
        return self._made[declaration]

    def named(self, name: str, near: Declaration | None, where: Source) -> DisplayList | None:
        found = self.find(name, near, where)
        if found and found.type != "Gfx":
            self.sources.excuse(QuarterstepError(f"{name} is not a display list", where=where), "it is not drawn", name)
            return None
        return self.read(found, where) if found else None

    def find(self, name: str, near: Declaration | None, where: Source) -> Declaration | None:
        if not (found := self.sources.find(name, "list", near)):
            self.sources.lack(name, where)
        return found

    def vertices(self, declaration: Declaration) -> Array:
        """Rows of x, y, z, a flag, s, t, and four bytes."""
        if declaration not in self._made:
            values = numbers(self.sources, declaration)
            if len(values) % 10 or declaration.absent:
                hint = "each is {{{x, y, z}, flag, {s, t}, {r, g, b, a}}}"
                raise QuarterstepError(
                    f"{declaration.name} is not a list of whole vertices", where=declaration.source, hint=hint
                )
            self._made[declaration] = values.astype(np.int16).reshape(-1, 10)
        return self._made[declaration]

    def texture(self, name: str, near: Declaration | None) -> Texture:
        declaration = self.sources.find(name, "texture", near) if name else None
        return self._made.setdefault((declaration or name, Texture), Texture(self.sources, name, declaration))

    def lights(self, declaration: Declaration) -> list[Light]:
        """The directional ones, and then the ambient one."""
        if declaration not in self._lights:
            self._lights[declaration] = self._read_lights(declaration)
        return self._lights[declaration]

    def _read_lights(self, declaration: Declaration) -> list[Light]:
        values = (numbers(self.sources, declaration) & 0xFF).tolist()
        if isinstance(declaration.parse(), Call):
            rows = [values[at : at + 6] for at in range(3, len(values) - 5, 6)] + [values[:3]]
        else:  # Written out, with each colour twice and each part padded.
            first = 8 if declaration.type.startswith("Lights") else 0
            rows = [values[at : at + 3] + values[at + 8 : at + 11] for at in range(first, len(values), 12)]
            rows += [values[:3]] * bool(first)
        padded = [[*row, 0, 0, 0, 0, 0, 0] for row in rows or [[]]]
        return [Light(color_of(row[:3]), tuple((part ^ 0x80) - 0x80 for part in row[3:6])) for row in padded]
