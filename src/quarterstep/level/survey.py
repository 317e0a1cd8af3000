"""What a level holds in one act, found by running its script without a world."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from quarterstep.assets.mesh import Mesh
from quarterstep.collision.classic.surfaces import LEAST_FLOOR_NORMAL
from quarterstep.collision.free.queries import WALL_LIMIT
from quarterstep.errors import Source
from quarterstep.formats.decomp.graphics.commands import DisplayList
from quarterstep.level import placeholders
from quarterstep.level.content import Drawing
from quarterstep.level.definitions import AreaDefinition, Definitions
from quarterstep.level.interpreter import LevelInterpreter
from quarterstep.level.linked import Linked
from quarterstep.numeric.matrices import normalized
from quarterstep.scene.graph import Node
from quarterstep.script.linker import Step
from quarterstep.script.opcodes import LevelOp

_PATIENCE = 1000  # Frames that a script may take to start its level.


class AreaCounts(NamedTuple):
    area: int
    script_objects: int
    macro_objects: int
    special_objects: int
    warp_nodes: int
    graph_nodes: int
    triangles: int  # That are drawn, apart from objects.
    floors: int
    walls: int
    ceilings: int
    inert_objects: int


class Inert(NamedTuple):
    """A behaviour that does not work. If it `lacks` only its own name, it has no script either."""

    name: str
    objects: int
    lacks: list[str]
    first: Source

    def __str__(self) -> str:
        lack = "it has no script" if self.lacks == [self.name] else f"it lacks {', '.join(self.lacks)}"
        return f"{self.first}: {self.name} ({self.objects} placed) has no working behaviour: {lack}"


class _Bystander:
    started = False

    def play(self, argument: int) -> int:
        self.started = True
        return int(argument == 0)

    def obey(self, step: Step) -> None:
        if step.opcode == LevelOp.LOAD_AREA:
            self.started = True


def survey(linked: Linked, act: int = 1) -> Definitions:
    """All that the level's script has defined by the time that play starts."""
    interpreter = LevelInterpreter(linked.program, linked.entry, host := _Bystander(), act)
    for _ in range(_PATIENCE):
        interpreter.frame()
        if host.started or interpreter.place is None:
            break
    return linked.definitions(interpreter.log)


def count(linked: Linked, index: int, area: AreaDefinition) -> AreaCounts:
    kinds, baked = Counter(spawn.kind for spawn in area.spawns), linked.baked(area)
    built = area.written_graph.walk() if area.written_graph else []
    nodes = [node for node in built if node.source.path != placeholders.MARKER]
    corners = np.concatenate([solid.corners for solid in baked.geometry.solids])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    rises = normalized(normals[normals.any(axis=1)])[:, 1]
    limit = float(LEAST_FLOOR_NORMAL if baked.rules.classic else WALL_LIMIT)
    floors, ceilings = int((rises > limit).sum()), int((rises < -limit).sum())
    inert = sum(bool(placeholders.lacks(spawn.behavior.routine)) for spawn in area.spawns)
    placed = kinds["script"], kinds["macro"], kinds["special"]
    surfaces = floors, len(rises) - floors - ceilings, ceilings
    return AreaCounts(index, *placed, area.node_commands, len(nodes), sum(map(_triangles, nodes)), *surfaces, inert)


def inert_behaviors(areas: Iterable[AreaDefinition]) -> list[Inert]:
    """The commonest first."""
    found: dict[str, Inert] = {}
    for spawn in (spawn for area in areas for spawn in area.spawns):
        if lacks := placeholders.lacks(routine := spawn.behavior.routine):
            known = found.get(routine.name) or Inert(routine.script.name, 0, lacks, spawn.source)
            found[routine.name] = known._replace(objects=known.objects + 1)
    return sorted(found.values(), key=lambda inert: -inert.objects)


def _triangles(node: Node) -> int:
    drawn = node.operands.get("read") or node.operands.get("list")
    if isinstance(drawn, Drawing):
        return 0 if drawn.blends else sum(len(piece.mesh) for piece in drawn.pieces if piece.visible)
    return drawn.triangles if isinstance(drawn, DisplayList) else len(drawn) if isinstance(drawn, Mesh) else 0
