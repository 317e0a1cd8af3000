"""Reads `collision.inc.c`."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

from quarterstep.collision.surface_types import C_NAMES, STREAM_MARKERS, TYPES, Trait
from quarterstep.errors import QuarterstepError, Source, suggest
from quarterstep.files import project_root, read_text
from quarterstep.formats.cmacro import Call, Group, Name, Node, evaluate, read_declarations

MAX_TRIANGLES = 1_000_000

_ARITY = {
    "COL_INIT": 0,
    "COL_VERTEX_INIT": 1,
    "COL_VERTEX": 3,
    "COL_TRI_INIT": 2,
    "COL_TRI": 3,
    "COL_TRI_SPECIAL": 4,
    "COL_TRI_STOP": 0,
    "COL_SPECIAL_INIT": 1,
    "SPECIAL_OBJECT": 4,
    "SPECIAL_OBJECT_WITH_YAW": 5,
    "SPECIAL_OBJECT_WITH_YAW_AND_PARAM": 6,
    "COL_WATER_BOX_INIT": 1,
    "COL_WATER_BOX": 6,
    "COL_END": 0,
}
COLLISION_MACROS = frozenset(_ARITY)
_SPECIALS = tuple(name for name in _ARITY if name.startswith("SPECIAL_"))
_HEADERS = {"COL_VERTEX": "COL_VERTEX_INIT", "COL_TRI": "COL_TRI_INIT", "COL_TRI_SPECIAL": "COL_TRI_INIT"}
_HEADERS |= {"COL_WATER_BOX": "COL_WATER_BOX_INIT"} | dict.fromkeys(_SPECIALS, "COL_SPECIAL_INIT")


@dataclass
class CollisionData:
    """One collision array. Values are wrapped to 16 bits, as a C compiler would."""

    name: str
    vertex_count: int = 0
    corners: list[tuple[tuple[int, ...], ...]] = field(default_factory=list)
    types: list[int] = field(default_factory=list)
    forces: list[int] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)  # Of each triangle.
    corner_sources: list[tuple[tuple[int, Source], ...]] = field(default_factory=list)  # Vertex numbers and places.
    special_objects: list[Call] = field(default_factory=list)
    boxes: list[tuple[int, ...]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_collision(path: Path) -> CollisionData:
    """The first collision array of a file."""
    for declaration in read_declarations(path, keep=_ARITY.__contains__):
        if isinstance(value := declaration.value, Group):
            first = value.items[0] if value.items else None
            if declaration.type == "Collision" or (isinstance(first, Call) and first.name == "COL_INIT"):
                return collision_of(declaration.name, value, path)
    raise QuarterstepError(
        "there is no collision data in this file",
        where=Source(str(path)),
        hint="it should hold `const Collision name[] = { COL_INIT(), ... COL_END() };`",
    )


def collision_of(name: str, array: Group, path: Path) -> CollisionData:
    return _Reader(name, array, path).data


def tree_bounds(path: Path) -> int | None:
    """The bounds of the project tree that a file is in; None for a lone file."""
    root = project_root(path)
    if (config := root / "include/config/config_world.h").is_file():
        mode = re.search(r"^\s*#\s*define\s+EXTENDED_BOUNDS_MODE\s+(\d)", read_text(config), re.MULTILINE)
        return {"1": 16384, "3": 32768}.get(mode[1] if mode else "0", 8192)
    if (root / "src/pc/djui").is_dir() or (root / "main.lua").is_file():  # sm64coopdx, or one of its mods.
        return 32768
    if (header := root / "src/engine/surface_collision.h").is_file():
        limit = re.search(r"#\s*define\s+LEVEL_BOUNDARY_MAX\s+0x([248])000\b", read_text(header))
        return int(limit[1]) * 0x1000 if limit else None
    return None


def _tree_surface_names(path: Path) -> dict[str, int]:
    """The surface types that a project's own header defines, as macros or in an enum."""
    header = project_root(path) / "include/surface_terrains.h"
    text = re.sub(r"//[^\n]*|/\*.*?\*/", "", read_text(header), flags=re.DOTALL) if header.is_file() else ""
    number = r"(0[xX][0-9a-fA-F]+|[1-9]\d{0,5}|0)\b"
    names = {name: int(value, 0) for name, value in re.findall(rf"#\s*define\s+(SURFACE_\w+)\s+{number}", text)}
    for members in re.findall(r"enum\s+SurfaceTypes\s*\{(.*?)\}", text, re.DOTALL):
        following = 0
        for name, value in re.findall(rf"(SURFACE_\w+)\s*(?:=\s*{number})?", members):
            names[name] = following = int(value, 0) if value else following
            following += 1
    return names


class _Reader:
    def __init__(self, name: str, array: Group, path: Path) -> None:
        self.data = CollisionData(name)
        self._path, self._type_names = path, C_NAMES
        self._vertices: list[tuple[int, ...]] = []
        self._places: list[tuple[int, Source]] = []
        self._calls: list[Call] = []
        for item in array.items:
            self._calls.append(self._checked(item, self._calls[-1].source if self._calls else array.source))
        self._at = 0
        while self._at < len(self._calls):
            call = self._calls[self._at]
            self._at += 1
            if call.name == "COL_END":
                return
            self._section(call)
        where = self._calls[-1].source if self._calls else array.source
        raise QuarterstepError(f"{name} ends without COL_END()", where=where, hint="was the file cut short?")

    def _checked(self, item: Node, near: Source) -> Call:
        if not isinstance(item, Call):
            raise QuarterstepError("expected a collision macro, such as COL_VERTEX(x, y, z), after this", where=near)
        if item.name not in _ARITY:
            raise QuarterstepError(
                f"{item.name} is not a collision macro", where=item.source, hint=suggest(item.name, _ARITY)
            )
        if len(item.arguments) != _ARITY[item.name]:
            message = f"{item.name} takes {_ARITY[item.name]} arguments, not {len(item.arguments)}"
            raise QuarterstepError(message, where=item.source)
        return item

    def _section(self, call: Call) -> None:
        if call.name == "COL_VERTEX_INIT":
            rows = self._rows(call, "COL_VERTEX")
            self._vertices = [self._shorts(row) for row in rows]
            self._places = [(index, row.source) for index, row in enumerate(rows)]
            self.data.vertex_count += len(self._vertices)
        elif call.name == "COL_TRI_INIT":
            self._triangles(call)
        elif call.name == "COL_SPECIAL_INIT":
            self.data.special_objects += self._rows(call, *_SPECIALS)
        elif call.name == "COL_WATER_BOX_INIT":
            self.data.boxes += [self._shorts(row) for row in self._rows(call, "COL_WATER_BOX")]
        elif call.name in _HEADERS:
            raise QuarterstepError(f"this {call.name} has no {_HEADERS[call.name]} before it", where=call.source)

    def _rows(self, header: Call, *names: str) -> list[Call]:
        start, count = self._at, _whole(header.arguments[-1], header)
        while self._at < len(self._calls) and self._calls[self._at].name in names:
            self._at += 1
        if (found := self._at - start) != count:
            message = f"{header.name} gives a count of {count}, but {found} {names[0]} entries follow"
            raise QuarterstepError(
                message, where=header.source, hint=f"change the count to {found}, if none is missing"
            )
        return self._calls[start : self._at]

    def _shorts(self, call: Call) -> tuple[int, ...]:
        values = tuple(_whole(argument, call) for argument in call.arguments)
        if -0x8000 <= min(values) and max(values) < 0x8000:
            return values
        if max(map(abs, values)) >= 1 << 31:
            raise QuarterstepError(f"{call.name}{values} is far too large for 16 bits", where=call.source)
        wrapped = tuple((value + 0x8000) % 0x10000 - 0x8000 for value in values)
        if min(values) < -0x8000 or call.name == "COL_VERTEX":
            self.data.warnings.append(f"{call.source}: {call.name}{values} does not fit 16 bits and wraps to {wrapped}")
        return wrapped

    def _surface_type(self, header: Call) -> int:
        node = header.arguments[0]
        if isinstance(node, Name) and node.text not in self._type_names:
            self._type_names = _tree_surface_names(self._path) | C_NAMES
            if self._type_names.get(node.text) in TYPES:  # The project's own name for an id that we know otherwise.
                self._type_names[node.text] = 0
        value = evaluate(node, self._type_names, header.source, "surface type")
        if not 0 <= value <= 0xFFFF or value in STREAM_MARKERS:
            raise QuarterstepError(f"{value} is not a surface type", where=header.source)
        if isinstance(node, Name) and node.text not in C_NAMES:
            self.data.warnings.append(
                f"{header.source}: {node.text} is this project's own, and acts as ordinary ground"
            )
        return int(value)

    def _triangles(self, header: Call) -> None:
        data, vertices, type = self.data, self._vertices, self._surface_type(header)
        has_force = type in TYPES and TYPES[type].traits & Trait.HAS_FORCE
        for row in self._rows(header, "COL_TRI", "COL_TRI_SPECIAL"):
            indices = [_whole(argument, row) for argument in row.arguments[:3]]
            for index in indices:
                if not 0 <= index < len(vertices):
                    message = (
                        f"this triangle uses vertex {index}, but there are {len(vertices)} vertices, numbered from 0"
                    )
                    raise QuarterstepError(message, where=row.source)
            force = _whole(row.arguments[3], row) if has_force and row.name == "COL_TRI_SPECIAL" else 0
            data.corners.append(tuple(vertices[index] for index in indices))
            data.corner_sources.append(tuple(self._places[index] for index in indices))
            data.sources.append(row.source)
            data.types.append(type)
            data.forces.append((force + 0x8000) % 0x10000 - 0x8000)
        if len(data.types) > MAX_TRIANGLES:
            raise QuarterstepError(f"there are more than {MAX_TRIANGLES:,} triangles", where=header.source)


def _whole(node: Node, call: Call) -> int:
    if type(node) is int:
        return node
    if not math.isfinite(value := evaluate(node, {}, call.source)):
        raise QuarterstepError(f"{call.name} is given {value}, which is not a finite number", where=call.source)
    return int(value)
