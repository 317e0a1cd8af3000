"""`AreaGeometry`: the triangles of one area as they now stand, and where each was written."""

import bisect
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quarterstep.check import topology
from quarterstep.check.wording import point
from quarterstep.collision.classic.surfaces import LEAST_FLOOR_NORMAL, Kind
from quarterstep.collision.layout import Layout
from quarterstep.collision.rules import ceiling_search_height
from quarterstep.collision.surface_types import DEADLY, Trait, cue_of
from quarterstep.collision.terrain import Height
from quarterstep.errors import Source
from quarterstep.formats.collision_source import CollisionData
from quarterstep.level import placeholders
from quarterstep.level.definitions import Spawn
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Triple, Vec, read_affine
from quarterstep.script.names import List
from quarterstep.script.opcodes import BehaviorOp
from quarterstep.world.frame import Frame

UNREAL = int(Trait.CAMERA_ONLY | Trait.INTANGIBLE)
LEAST_GROUND_NORMAL = 0.5  # Nobody stays on a floor that is steeper.

_EYE = (0.25, 60, 0.125)  # From the feet, and off the whole numbers on which edges lie.
_AROUND = [(x, 0, z) for x in (-1, 0, 1) for z in (-1, 0, 1) if x or z]


class Model(NamedTuple):
    """A run of surface ids that came from one mesh or collision array."""

    first: int
    data: CollisionData | None
    owner: str  # The object's name; empty for fixed scenery.
    planetoid: bool


class AreaGeometry:
    """Rows are surface ids. `corners` are in the world, and `own` as the model has them."""

    def __init__(self, frame: Frame) -> None:
        self.frame = frame
        self.index = frame.area
        self.terrain = frame.terrain
        self.layout = layout = frame.layout
        self.rules_in_force = layout.geometry.rules
        self.bounds = self.rules_in_force.bounds
        self.models = _models(frame)
        self.mover_spawns = frame.mover_spawns()
        self._firsts = [model.first for model in self.models]
        fixed = np.argsort(np.concatenate([solid.ids for solid in layout.geometry.solids]))
        solids = [*layout.geometry.solids, *(mover.solid for mover in layout.movers)]
        order = np.concatenate([fixed, np.arange(len(fixed), len(self.terrain))])
        self.own: Array = np.concatenate([solid.corners for solid in solids])[order]
        self.traits: Array = np.concatenate([solid.traits for solid in solids])[order]
        self.types: Array = np.concatenate([solid.types for solid in solids])[order]
        self.forces: Array = np.concatenate([solid.forces for solid in solids])[order]
        self.owners: Array = np.searchsorted(layout.first_ids, np.arange(len(order)), side="right")  # 0 is scenery.
        self.corners, self.normals, self.kinds = (
            self._free_shapes() if layout.free else classic_shapes(classic_records(layout))
        )
        self.real: Array = (self.traits & UNREAL == 0) & (self.kinds != Kind.DEGENERATE)
        self.ground: Array = self.real & (self.traits & DEADLY == 0) & (self.normals[:, 1] >= LEAST_GROUND_NORMAL)

    @property
    def rules(self) -> str:
        return self.rules_in_force.family.value

    @cached_property
    def vertices(self) -> Array:
        """A number for each corner, which is the same for one object's corners at one place."""
        places = np.round(self.corners.reshape(-1, 3), 2)
        return topology.numbered(np.column_stack([places, self.owners.repeat(3)])).reshape(-1, 3)

    @cached_property
    def crosses(self) -> Array:
        """The true normals, each twice as long as its triangle's area."""
        a, b, c = self.corners.transpose(1, 0, 2)
        return np.cross(b - a, c - b)

    @cached_property
    def bodies(self) -> Array:
        """A label for each triangle, which is the same for all that are joined by vertices."""
        return topology.sharing(self.vertices)

    @cached_property
    def twins(self) -> Array:
        """For each edge, the one that a triangle of the same kind runs back along it; or -1."""
        found = np.full(3 * len(self.corners), -1)
        for kind in (Kind.FLOOR, Kind.CEILING, Kind.WALL):
            edges = topology.edges_of(self.of_kind(kind))
            found[edges] = topology.twins(self.vertices, edges)
        return found

    @cached_property
    def loose_edges(self) -> Array:
        """The edges of the ground that no triangle of any kind runs back along."""
        edges = topology.edges_of(np.flatnonzero(self.real))
        return edges[(topology.twins(self.vertices, edges) < 0) & self.ground[edges // 3]]

    @cached_property
    def unknown_solids(self) -> list[Spawn]:
        """The objects that have no collision here, and whose code, which is not run, may give them some."""
        solid = set(map(id, self.mover_spawns))
        return [spawn for spawn in self.frame.spawns if id(spawn) not in solid and _may_be_solid(spawn)]

    def of_kind(self, kind: Kind) -> Array:
        """The triangles of a kind that the character can meet."""
        return np.flatnonzero(self.real & (self.kinds == kind))

    def open_edges(self, triangles: Array) -> Array:
        edges = topology.edges_of(triangles)
        return edges[self.twins[edges] < 0]

    def joined(self, triangles: Array) -> list[Array]:
        """The triangles in groups that hang together by their vertices."""
        return [triangles[group] for group in topology.groups(topology.sharing(self.vertices[triangles]))]

    def box(self, triangles: Array) -> tuple[Vec, Vec]:
        return vec(self.corners[triangles].min(axis=(0, 1))), vec(self.corners[triangles].max(axis=(0, 1)))

    def model(self, surface: int) -> Model:
        return self.models[bisect.bisect_right(self._firsts, surface) - 1]

    def with_cue(self, kind: str, value: object = None) -> Array:
        """Which triangles are floors with a cue of this kind, and of this value if one is given."""
        cues = {type: cue_of(type) for type in np.unique(self.types).tolist()}
        types = [type for type, cue in cues.items() if cue.kind == kind and value in (None, cue.value)]
        return np.isin(self.types, types) & (self.kinds == Kind.FLOOR)

    def distance_to(self, triangles: Array, position: Triple) -> float:
        """To the nearest of their corners; infinite if there are none."""
        return float(np.linalg.norm(self.corners[triangles] - position, axis=2).min(initial=np.inf))

    def source(self, surface: int) -> Source | None:
        model = self.model(surface)
        return model.data.sources[surface - model.first] if model.data else None

    def triangle_name(self, surface: int) -> str:
        source = self.source(surface)
        return f"triangle {surface}" + (f" ({self._line(surface, source)})" if source else "")

    def owned_name(self, surface: int) -> str:
        owner = self.model(surface).owner
        return f"triangle {surface}" + (f" of {owner}" if owner else "")

    def vertex_name(self, corner: int) -> str:
        surface, model = corner // 3, self.model(corner // 3)
        if not model.data:
            return f"the vertex at {point(self.own[surface, corner % 3])}"
        number, source = model.data.corner_sources[surface - model.first][corner % 3]
        return f"vertex {number} ({self._line(surface, source)})"

    def ceiling_met(self, position: Triple) -> Height:
        """The ceiling that a step to a position meets."""
        x, y, z = position
        floor = self.terrain.find_floor(x, y, z).height
        return self.terrain.find_ceil(x, ceiling_search_height(self.rules_in_force.switches, floor, y), z)

    def buried(self, position: Triple) -> bool:
        """Whether a character here is inside a solid, and so sees the backs of triangles above and around."""
        if not any(back for _, back in self._sees(position, [(0, 1, 0)])):
            return False
        return sum(back for _, back in self._sees(position, _AROUND)) > len(_AROUND) / 2

    def inert_object_over(self, position: Triple) -> Spawn | None:
        """The object whose collision is next above a character here, if some of its code is not run."""
        for surface, _ in self._sees(position, [(0, 1, 0)]):
            spawn = self.mover_spawns[self.owners[surface] - 1] if self.owners[surface] else None
            if spawn and placeholders.lacks(spawn.behavior.routine):
                return spawn
        return None

    def outside_of(self, surface: int, position: Triple) -> bool:
        """Whether a character here is outside the room that has this surface, and so sees its walls from behind."""
        backs = [back for index, back in self._sees(position, _AROUND) if self.bodies[index] == self.bodies[surface]]
        return 2 * sum(backs) > len(backs)

    def _sees(self, position: Triple, ways: Sequence[Vec]) -> Iterator[tuple[int, bool]]:
        """The triangles that lie these ways, and whether each is seen from behind."""
        for way in ways:
            if hit := self.terrain.ray_cast(np.add(position, _EYE), way):
                yield hit.surface.index, bool(np.dot(hit.surface.normal, way) > 0)

    def _line(self, surface: int, source: Source) -> str:
        """An object's file is named by its folder, since nearly all are called collision.inc.c."""
        folder = f"{Path(source.path).parent.name}, " if self.model(surface).owner else ""
        return f"{folder}line {source.line}"

    def _free_shapes(self) -> tuple[Array, Array, Array]:
        """The kinds are only for the map, where +y is up."""
        corners = self.own.copy()
        for number, part in enumerate(self.layout.parts[self.layout.first_mover :], 1):
            corners[self.owners == number] = matrices.apply(read_affine(part.to_world), self.own[self.owners == number])
        normals = matrices.normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
        limit = float(LEAST_FLOOR_NORMAL)
        cases = [~normals.any(axis=1), normals[:, 1] > limit, normals[:, 1] < -limit]
        return corners, normals, np.select(cases, [Kind.DEGENERATE, Kind.FLOOR, Kind.CEILING], Kind.WALL)


def _may_be_solid(spawn: Spawn) -> bool:
    routine = spawn.behavior.routine
    is_listed = any(step.opcode == BehaviorOp.BEGIN and step.operands["list"] == List.SURFACE for step in routine.steps)
    lacking = placeholders.lacks(routine)
    return lacking == [routine.script.name] or (is_listed and bool(lacking))


def classic_records(layout: Layout) -> Array:
    """The classic surfaces, fixed and moving."""
    return np.concatenate([layout.geometry.static_index.surfaces, layout.dynamics])


def classic_shapes(records: Array) -> tuple[Array, Array, Array]:
    """Their corners, normals and kinds. One with no area is degenerate, even if the rules make a floor of it."""
    corners = np.transpose([[records[corner][axis] for axis in "xyz"] for corner in "abc"], (2, 0, 1))
    normals = np.column_stack([records[name] for name in ("nx", "ny", "nz")])
    corners = corners.astype(np.float64)
    has_area = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).any(axis=1)
    return corners, normals.astype(np.float64), np.where(has_area, records["kind"], Kind.DEGENERATE)


def vec(values: Triple) -> Vec:
    x, y, z = map(float, values)
    return x, y, z


def _models(frame: Frame) -> list[Model]:
    layout = frame.layout
    models, first = [], 0
    for piece in frame.baked.content.pieces:
        if piece.position is None and piece.solid:
            models.append(Model(first, piece.read_from, "", bool(piece.planetoid)))
            first += len(piece.mesh)
    for mover, piece, first in zip(layout.movers, frame.mover_pieces(), layout.first_ids, strict=False):
        models.append(Model(first, piece.read_from, mover.name or "an object", bool(mover.shape.row.planetoid)))
    return models
