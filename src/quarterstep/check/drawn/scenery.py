"""`Scenery`: the triangles that an area's display lists draw, where they are in the world."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from quarterstep.assets.display_list import Paint, Painted
from quarterstep.check import topology
from quarterstep.check.area_geometry import vec
from quarterstep.check.findings import Line
from quarterstep.check.wording import some
from quarterstep.numeric import matrices
from quarterstep.numeric.angles import DEGREES_A_UNIT
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.scene.graph import Node, NodeFlag, NodeKind
from quarterstep.scene.natives import by_room
from quarterstep.world.frame import Frame

_NOT_IN_THE_WORLD = NodeKind.ORTHOGRAPHIC, NodeKind.BILLBOARD


class Part(NamedTuple):
    """A display list at one place. `rooms` are those from which it is drawn, and have 0 if it always is."""

    name: str
    lines: tuple[Line, ...]
    rooms: set[int]


class Scenery:
    """Rows are triangles. Every room counts, and of the levels of detail, the nearest.

    Triangles have the same `materials` number if they have the same textures and colours.
    """

    def __init__(self, graph: Node | None, models: Iterable[tuple[Node, Array]] = ()) -> None:
        """Each of the models that stand in the graph comes with the matrix that places it."""
        self.parts: list[Part] = []
        materials: dict[object, int] = {}
        corners, rows = [np.zeros((0, 3, 3))], [np.zeros((0, 4), int)]
        known: dict[object, Part] = {}
        own = list(_drawing_nodes(graph, np.eye(4), 0)) if graph else []
        self.has_own_lists = bool(own)
        for node, pose, room in itertools.chain(own, *(_drawing_nodes(model, matrix, 0) for model, matrix in models)):
            if (key := (node.operands["read"], pose.tobytes())) in known:
                known[key].rooms.add(room)
                continue
            known[key] = _part(node, room)
            for batch in node.operands["list"].batches:
                if not _is_scenery(batch.paint):
                    continue
                placed = matrices.apply(pose, batch.vertices[:, :3].astype(np.float64)).reshape(-1, 3, 3)
                corners.append(placed[:, ::-1] if batch.paint.culls == "front" else placed)
                material = materials.setdefault(_material(batch.paint), len(materials))
                opaque = not (batch.paint.blending.translucent or batch.paint.blending.cutout)
                rows.append(np.tile((len(self.parts), material, opaque, _scrolls(batch.paint)), (len(placed), 1)))
            self.parts.append(known[key])
        self.corners: Array = np.concatenate(corners)
        self.part_numbers, self.materials, opaque_flags, scroll_flags = np.concatenate(rows).T
        self.opaque: Array = opaque_flags.astype(bool)
        self.scrolling: Array = scroll_flags.astype(bool)
        a, b, c = self.corners.transpose(1, 0, 2)
        self.crosses: Array = np.cross(b - a, c - b)
        self.normals: Array = matrices.normalized(self.crosses)

    @cached_property
    def vertices(self) -> Array:
        """A number for each corner, which is the same for those of one material at one place."""
        places = np.round(self.corners.reshape(-1, 3))
        return topology.numbered(np.column_stack([places, self.materials.repeat(3)])).reshape(-1, 3)

    def outlines(self, triangles: Array) -> tuple[tuple[Vec, ...], ...]:
        return tuple(tuple(map(vec, corners)) for corners in self.corners[triangles].tolist())

    def parts_of(self, triangles: Array) -> list[Part]:
        """Those that have most of the triangles come first."""
        numbers, counts = np.unique(self.part_numbers[triangles], return_counts=True)
        return [self.parts[number] for number in numbers[np.argsort(-counts, kind="stable")]]


def scenery_of(frame: Frame) -> Scenery:
    """An area's own layout, and the models of the objects that only stand there."""
    models = []
    for spawn in frame.spawns:
        if spawn.name == "bhvStaticObject" and (model := frame.model(spawn.model)):
            turn = matrices.euler(*(angle * DEGREES_A_UNIT for angle in spawn.angles))
            models.append((model, matrices.affine(turn, spawn.position)))
    return Scenery(frame.graph, models)


def names_of(parts: list[Part]) -> str:
    return some(list(dict.fromkeys(part.name for part in parts)), 2, ", ")


def _drawing_nodes(node: Node, outer: Array, room: int) -> Iterator[tuple[Node, Array, int]]:
    is_distant = node.kind == NodeKind.LEVEL_OF_DETAIL and node.operands["near"] > 0
    if node.kind in _NOT_IN_THE_WORLD or is_distant or not node.flags & NodeFlag.ACTIVE:
        return
    pose = outer if node.matrix is None else outer @ node.matrix
    if isinstance(node.operands.get("list"), Painted):
        yield node, pose, room
    chooses_a_room = node.operands.get("function") is by_room
    for number, child in enumerate(node.children, 1):
        yield from _drawing_nodes(child, pose, number if chooses_a_room else room)


def _is_scenery(paint: Paint) -> bool:
    blending = paint.blending
    return blending.tests_depth and not (blending.backdrop or blending.decal)


def _scrolls(paint: Paint) -> bool:
    return bool(paint.scrolls) or any(sampler.scrolls for sampler in paint.samplers if sampler)


def _material(paint: Paint) -> object:
    pictures = tuple(sampler.picture for sampler in paint.samplers if sampler)
    return paint.blending, pictures or (paint.primitive, paint.environment, paint.lights)


def _part(node: Node, room: int) -> Part:
    written = node.operands["read"]
    lines = Line(written.source, f"the display list {written.name}"), Line(node.source, f"{written.name} is drawn")
    return Part(written.name, lines, {room})
