"""Reads `collision.inc.c`."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from quarterstep.collision.rules import Rules, Switch
from quarterstep.collision.surface_types import (
    C_NAMES,
    STREAM_MARKERS,
    SUPER_SLIPPERY,
    TYPES,
    WATER_BOTTOM,
    WATER_TOP,
    Trait,
    traits_of,
)
from quarterstep.errors import QuarterstepError, Source, suggest
from quarterstep.files import project_root, read_header
from quarterstep.formats.cmacro import Call, Group, Name, Node, evaluate
from quarterstep.formats.decomp.sources import SourceFiles, items_of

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
_SPECIALS = tuple(name for name in _ARITY if name.startswith("SPECIAL_"))
_HEADERS = {"COL_VERTEX": "COL_VERTEX_INIT", "COL_TRI": "COL_TRI_INIT", "COL_TRI_SPECIAL": "COL_TRI_INIT"}
_HEADERS |= {"COL_WATER_BOX": "COL_WATER_BOX_INIT"} | dict.fromkeys(_SPECIALS, "COL_SPECIAL_INIT")
_WATER_TOP, _WATER_BOTTOM = "SURFACE_NEW_WATER", "SURFACE_NEW_WATER_BOTTOM"  # HackerSM64's.
_SUPER_SLIPPERY = "SURFACE_SUPER_SLIPPERY"

Excuse = Callable[[QuarterstepError, str, str], None]
SurfaceMapping = Callable[[str | int], int | None]


class HackerTriangle(NamedTuple):
    """One of a type that only HackerSM64 has. A level's hash covers its `repr`."""

    index: int  # type: ignore[assignment]
    corners: tuple[tuple[int, ...], ...]
    type: int


@dataclass
class CollisionData:
    """One collision array. Values are wrapped to 16 bits, as a C compiler would.

    Only HackerSM64's rules use `hacker_triangles` and `spare_forces`. For any others, a water triangle has no
    area, and `boxes` has one of the `stand_in_boxes` round each top.
    """

    name: str
    vertex_count: int = 0
    corners: list[tuple[tuple[int, ...], ...]] = field(default_factory=list)
    types: list[int] = field(default_factory=list)
    forces: list[int] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list, compare=False)  # Of each triangle.
    # The number and the place of each corner's vertex.
    corner_sources: list[tuple[tuple[int, Source], ...]] = field(default_factory=list, compare=False)
    special_objects: list[Call] = field(default_factory=list)
    placements: tuple[Any, ...] = ()  # The special objects, once their presets are known.
    boxes: list[tuple[int, ...]] = field(default_factory=list)
    hacker_triangles: list[HackerTriangle] = field(default_factory=list)
    stand_in_boxes: set[tuple[int, ...]] = field(default_factory=set)
    spare_forces: dict[int, int] = field(default_factory=dict)  # By triangle: those that the reference drops.
    warnings: list[str] = field(default_factory=list)

    def warnings_under(self, rules: Rules) -> list[str]:
        """What only some rules leave out."""
        if rules.has(Switch.HACKER) or not self.hacker_triangles:
            return []
        outcome = "so water becomes boxes with no bottom, and the rest ordinary ground"
        return [f"{self.sources[self.hacker_triangles[0].index]}: only hacker rules have this surface type, {outcome}"]


def read_collision(path: Path) -> CollisionData:
    """The first collision array of a file."""
    for declaration in SourceFiles.of_files([path]).units[0].declarations.values():
        if declaration.type == "Collision" or any("COL_INIT" in text.text for text in declaration.texts):
            return collision_of(declaration.name, Group(items_of(declaration), declaration.source))
    raise QuarterstepError(
        "there is no collision data in this file",
        where=Source(str(path)),
        hint="it should hold `const Collision name[] = { COL_INIT(), ... COL_END() };`",
    )


def collision_of(
    name: str, array: Group, excuse: Excuse | None = None, *, mapped: SurfaceMapping = lambda name: None
) -> CollisionData:
    """With `excuse`, unknown macros and surface types are passed to it and do not stop the reading.

    `mapped` gives the type that a user has chosen for a name or a number, if any.
    """
    return _Reader(name, array, excuse, mapped).data


def _tree_surface_names(path: Path) -> dict[str, int]:
    """The surface types that a project's own header defines, as macros or in an enum."""
    header = read_header(project_root(path), "include/surface_terrains.h") or ""
    text = re.sub(r"//[^\n]*|/\*.*?\*/", "", header, flags=re.DOTALL)
    number = r"(0[xX][0-9a-fA-F]+|[1-9]\d{0,5}|0)\b"
    names = {name: int(value, 0) for name, value in re.findall(rf"#\s*define\s+(SURFACE_\w+)\s+{number}", text)}
    for members in re.findall(r"enum\s+SurfaceTypes\s*\{(.*?)\}", text, re.DOTALL):
        following = 0
        for name, value in re.findall(rf"(SURFACE_\w+)\s*(?:=\s*{number})?", members):
            names[name] = following = int(value, 0) if value else following
            following += 1
    return names


class _Reader:
    def __init__(self, name: str, array: Group, excuse: Excuse | None, mapped: SurfaceMapping) -> None:
        self.data = CollisionData(name)
        self._mapped = mapped
        self._path, self._type_names, self._excuse = Path(array.source.path), C_NAMES, excuse
        self._vertices: list[tuple[int, ...]] = []
        self._places: list[tuple[int, Source]] = []
        self._calls: list[Call] = []
        for item in array.items:
            if excuse and isinstance(item, Call) and item.name not in _ARITY:
                excuse(
                    QuarterstepError(f"{item.name} is not a collision macro", where=item.source),
                    "it is left out",
                    item.name,
                )
                continue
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
        if isinstance(node, Name) and (ours := self._mapped(node.text)) is not None:
            return ours
        if isinstance(node, Name) and node.text not in self._type_names:
            self._type_names = _tree_surface_names(self._path) | C_NAMES
            if self._type_names.get(node.text) in TYPES:  # The project's own name for an id that we know otherwise.
                self._type_names[node.text] = 0
        if node == Name(_SUPER_SLIPPERY) and self._type_names.get(_SUPER_SLIPPERY) in (None, SUPER_SLIPPERY):
            return self._type_names.get(_SUPER_SLIPPERY, 0)
        try:
            value = evaluate(node, self._type_names, header.source, "surface type")
            if not 0 <= value <= 0xFFFF or value in STREAM_MARKERS:
                raise QuarterstepError(f"{value} is not a surface type", where=header.source)
        except QuarterstepError as error:
            if not self._excuse:
                raise
            self._excuse(error, "the triangles act as ordinary ground", error.message)
            return 0
        if (ours := self._mapped(int(value))) is not None:
            return ours
        if isinstance(node, Name) and node.text not in C_NAMES:
            self.data.warnings.append(
                f"{header.source}: {node.text} is this project's own, and acts as ordinary ground"
            )
        return int(value)

    def _triangles(self, header: Call) -> None:
        water = header.arguments[0] in (Name(_WATER_TOP), Name(_WATER_BOTTOM))
        data, vertices, type = self.data, self._vertices, 0 if water else self._surface_type(header)
        has_force = int(traits_of(np.array(type))) & Trait.HAS_FORCE
        unnumbered = header.arguments[0] == Name(_SUPER_SLIPPERY) and _SUPER_SLIPPERY not in self._type_names
        for row in self._rows(header, "COL_TRI", "COL_TRI_SPECIAL"):
            indices = [_whole(argument, row) for argument in row.arguments[:3]]
            for index in indices:
                if not 0 <= index < len(vertices):
                    message = (
                        f"this triangle uses vertex {index}, but there are {len(vertices)} vertices, numbered from 0"
                    )
                    raise QuarterstepError(message, where=row.source)
            force = _force(row, strict=bool(has_force))
            if force and not has_force:
                data.spare_forces[len(data.types)] = force
            corners = tuple(vertices[index] for index in indices)
            if unnumbered and self._mapped(_SUPER_SLIPPERY) is None:  # The tree has no header that gives its number.
                data.hacker_triangles.append(HackerTriangle(len(data.types), corners, SUPER_SLIPPERY))
            data.corners.append(self._as_water(corners, header) if water else corners)
            data.corner_sources.append(tuple(self._places[index] for index in indices))
            data.sources.append(row.source)
            data.types.append(type)
            data.forces.append(force if has_force else 0)
        if len(data.types) > MAX_TRIANGLES:
            raise QuarterstepError(f"there are more than {MAX_TRIANGLES:,} triangles", where=header.source)

    def _as_water(self, corners: tuple[tuple[int, ...], ...], header: Call) -> tuple[tuple[int, ...], ...]:
        """A water surface becomes the box round it. Its triangle keeps its number, and has no area."""
        name, data = header.arguments[0], self.data
        data.hacker_triangles.append(
            HackerTriangle(len(data.types), corners, WATER_TOP if name == Name(_WATER_TOP) else WATER_BOTTOM)
        )
        if name == Name(_WATER_TOP):
            x, y, z = zip(*corners, strict=True)
            if (box := (0, min(x), min(z), max(x), max(z), max(y))) not in data.stand_in_boxes:
                data.boxes.append(box)
            data.stand_in_boxes.add(box)
        return corners[:1] * 3


def _force(row: Call, *, strict: bool) -> int:
    """Unless `strict`, one that is not a number counts as 0: a project may name its own there."""
    try:
        force = _whole(row.arguments[3], row) if row.name == "COL_TRI_SPECIAL" else 0
    except QuarterstepError:
        if strict:
            raise
        return 0
    return (force + 0x8000) % 0x10000 - 0x8000


def _whole(node: Node, call: Call) -> int:
    if type(node) is int:
        return node
    if not math.isfinite(value := evaluate(node, {}, call.source)):
        raise QuarterstepError(f"{call.name} is given {value}, which is not a finite number", where=call.source)
    return int(value)
