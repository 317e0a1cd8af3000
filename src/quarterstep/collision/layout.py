"""One world's collision as kernels see it: an area's fixed indexes, and its moving solids where they now are."""

import bisect
import hashlib
import math
import weakref
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from quarterstep.collision.classic.cell_summary import mark_dynamics
from quarterstep.collision.classic.dynamic import BOX_GROUP_FLOATS, Platform, list_dynamics, place_platform
from quarterstep.collision.classic.grid import Grid, Link
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.classic.water import Box
from quarterstep.collision.free.bvh import Part
from quarterstep.collision.free.local_triangles import Local
from quarterstep.collision.free.volumes import Volume
from quarterstep.collision.geometry import Geometry, Solid
from quarterstep.collision.movers import MoverRow, ShapeRow, lay_out_movers
from quarterstep.collision.poses import Pose, PoseRow, pose_part
from quarterstep.collision.space import Space, Whirlpool
from quarterstep.numeric.once import lock_of
from quarterstep.numeric.portable_arrays import inverse
from quarterstep.numeric.primitives import LANES
from quarterstep.numeric.records import Array, Float, address_of, extended
from quarterstep.numeric.vectors import Vec, write_affine, write_vector

_AT_ORIGIN = np.array([Pose(), Pose()], PoseRow.dtype)

_shapes: weakref.WeakValueDictionary[int, "MoverShape"] = weakref.WeakValueDictionary()  # By their rows' addresses.


class MoverShape:
    """What a mover is, with the `ShapeRow` that kernels read. `placed` is where its gravity fields are given."""

    def __init__(self, solid: Solid, placed: Vec = (0.0, 0.0, 0.0)) -> None:
        self.solid = solid
        self.placed = placed
        memory = ShapeRow.zeros(1)
        self.address = address_of(memory)
        self.row = row = ShapeRow.view(memory)
        self._memory = memory
        row.count = len(solid.ids)
        row.nodes, row.triangles, row.bundles = map(address_of, solid.tree)
        write_vector(row.placed, placed)
        if row.count:
            row.model = address_of(solid.classic_model)
            row.low.x, row.low.y, row.low.z = solid.corners.min(axis=(0, 1))
            row.high.x, row.high.y, row.high.z = solid.corners.max(axis=(0, 1))
            row.extent = np.linalg.norm(solid.corners, axis=2).max()
        _shapes[self.address] = self


class Mover(NamedTuple):
    """Something that moves and is solid, or that gravity follows."""

    uid: int
    name: str
    shape: MoverShape

    @property
    def solid(self) -> Solid:
        return self.shape.solid


@lru_cache(4096)
def name_key(name: str) -> int:
    """A name as the number by which kernels compare names."""
    digest = hashlib.blake2b(name.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


class Layout:
    """Owns the arrays behind a `Space` record, which may be the first field of a larger record.

    Parts are the fixed solids and then the movers. Surface ids run on from the fixed ones through the movers. In a
    world, kernels write the movers' rows, and `name_of` gives the name of an object by its number.
    """

    def __init__(self, geometry: Geometry, memory: Array | None = None) -> None:
        self.geometry = geometry
        self.memory = Space.zeros(1) if memory is None else memory
        self.address = address_of(self.memory)
        self.space = space = Space.view(self.memory)
        self.free = space.free = geometry.rules.free
        self.first_mover = space.movers.first_part = len(geometry.solids)
        self.name_of: Callable[[int], str] = str
        self.player_height: Callable[[], float] = float  # On which HackerSM64's water depends.
        geometry.rules.write(space.grid.rules)
        space.terrain_type = geometry.terrain_type
        space.movers.first_id = len(geometry.places)
        self._mover_rows = MoverRow.zeros(0)
        self._part_rows = Part.zeros(0)
        self._lay_out_fluids()
        if not self.free:
            self._lay_out_grid()
        self.reserve(0, 0)
        if self.free:
            self.need_parts()

    @property
    def movers(self) -> list[Mover]:
        return [Mover(uid, self.name_of(uid), _shapes[shape]) for uid, shape in self._rows[["uid", "shape"]].tolist()]

    @property
    def shapes(self) -> list[MoverShape]:
        return [_shapes[address] for address in self._rows["shape"].tolist()]

    @property
    def poses(self) -> list[Pose]:
        return [Pose(*pose) for pose in self._rows["now"].tolist()]

    @property
    def first_ids(self) -> list[int]:
        """Of each mover's surfaces, and then the number of all surfaces."""
        return [*self._rows["first_id"].tolist(), self.surface_count]

    @property
    def surface_count(self) -> int:
        return self.space.movers.first_id + self.space.movers.surface_count

    @property
    def parts(self) -> list[Part]:
        return [self.part(number) for number in range(self.space.parts.count)]

    @property
    def dynamics(self) -> Array:
        """The classic surfaces of all the movers, where they now are."""
        self._place_platforms()
        return self._dynamics[: self.space.grid.dynamic_count]

    def part(self, number: int) -> Part:
        part = Part.view(self._part_rows, number)
        if part.stale:
            pose_part.call(self.space.parts.rows, number)
        return part

    def dynamic_surface(self, part: int, index: int) -> Array:
        """One of a mover's classic surfaces, by its id."""
        place_platform.call(self.address, part - self.first_mover)
        return self._dynamics[index - self.space.movers.first_id]

    def scratch(self) -> Array:
        """Room for `Nearby` rows. Pages that are never written cost nothing."""
        movers = self.space.movers
        return Local.zeros(movers.first_id + movers.surface_capacity + 1 if self.free else 1)

    def locate(self, index: int) -> tuple[int, Solid, int]:
        """A surface's part, its solid and its row there."""
        if index < self.space.movers.first_id:
            part, row = self.geometry.places[index].tolist()
            return part, self.geometry.solids[part], row
        number = bisect.bisect_right(self._rows["first_id"].tolist(), index) - 1
        mover = MoverRow.view(self._mover_rows, number)
        return self.first_mover + number, _shapes[mover.shape].solid, index - mover.first_id

    def reserve(self, movers: int, surfaces: int) -> None:
        """Make room for so many movers with so many surfaces. Those that are there stay."""
        space, grid = self.space, self.space.grid
        space.movers.capacity = movers = max(movers, space.movers.capacity)
        space.movers.surface_capacity = surfaces = max(surfaces, space.movers.surface_capacity)
        self._mover_rows = extended(MoverRow, self._mover_rows, movers)
        space.movers.rows = address_of(self._mover_rows)
        if space.parts.count:
            self._part_rows = extended(Part, self._part_rows, self.first_mover + movers)
            space.parts.rows = address_of(self._part_rows)
        if not self.free:
            self._platforms = Platform.zeros(movers)
            self._dynamics = Surface.zeros(surfaces)
            grid.platforms = address_of(self._platforms)
            grid.dynamics = address_of(self._dynamics)
            self._platform_boxes = Float.zeros(math.ceil(movers / LANES) * BOX_GROUP_FLOATS)
            grid.platform_boxes = address_of(self._platform_boxes)
        lay_out_movers.call(self.address, not self.free)

    def arrange(self, movers: Sequence[Mover], poses: Sequence[Pose]) -> None:
        """Have these movers at rest, where there is no world to move them."""
        self.reserve(len(movers), sum(len(mover.solid.ids) for mover in movers))
        self._given = {mover.uid: mover for mover in movers}
        self.name_of = lambda uid: self._given[uid].name
        for number, (mover, pose) in enumerate(zip(movers, poses, strict=True)):
            self._mover_rows[number] = mover.uid, name_key(mover.name), 0, mover.shape.address, pose, pose, 0
        self.space.movers.count = len(movers)
        lay_out_movers.call(self.address, not self.free)

    def freeze(self) -> None:
        """Make the most of a promise that the movers will never change again. Queries then write nothing."""
        self._pose_parts()
        grid = self.space.grid
        if not grid.platform_count:
            return
        self.list_dynamics()
        self._summaries = self.geometry.static_index.outlooks.copy()
        grid.outlooks = address_of(self._summaries)
        mark_dynamics.call(self.address, len(self.dynamics))
        grid.unmarked = False

    def list_dynamics(self) -> None:
        """Make `heads` and `links`, the cells' lists of the movers' surfaces. They hold until one moves."""
        grid = self.space.grid
        with lock_of(self):
            if grid.listed:
                return
            self._place_platforms()
            self.heads = np.full(3 * grid.cells.side**2, -1, np.int32)
            grid.heads = address_of(self.heads)
            grid.links = 0
            self.links = Link.zeros(list_dynamics.call(self.address))
            grid.links = address_of(self.links)
            list_dynamics.call(self.address)
            grid.listed = True

    def need_parts(self) -> None:
        """Build the hierarchies, which a classic world needs only for rays and closest points."""
        space = self.space
        if space.parts.count:
            return
        self._part_rows = Part.zeros(self.first_mover + space.movers.capacity)
        space.parts.rows = address_of(self._part_rows)
        for number, solid in enumerate(self.geometry.solids):
            part = self.part(number)
            part.nodes, part.triangles, part.bundles = map(address_of, solid.tree)
            part.poses = address_of(_AT_ORIGIN)
            part.radius = math.inf
            part.stale = True
        space.parts.count = self.first_mover
        lay_out_movers.call(self.address, False)
        self._pose_parts()

    @property
    def _rows(self) -> Array:
        return self._mover_rows[: self.space.movers.count]

    def _place_platforms(self) -> None:
        for number in range(self.space.grid.platform_count):
            place_platform.call(self.address, number)

    def _pose_parts(self) -> None:
        for number in range(self.space.parts.count):
            pose_part.call(self.space.parts.rows, number)

    def _lay_out_fluids(self) -> None:
        space, geometry = self.space, self.geometry
        self._whirlpools = Whirlpool.zeros(len(geometry.whirlpools))
        self._whirlpools[:] = list(geometry.whirlpools)
        space.whirlpools, space.whirlpool_count = address_of(self._whirlpools), len(self._whirlpools)
        self._volumes = Volume.zeros(len(geometry.fluids))
        for number, fluid in enumerate(geometry.fluids):
            volume = Volume.view(self._volumes, number)
            write_affine(volume.to_unit, inverse(fluid.matrix))
            volume.ball, volume.gas = fluid.ball, fluid.gas
        space.volumes, space.volume_count = address_of(self._volumes), len(self._volumes)

    def _lay_out_grid(self) -> None:
        space, index = self.space, self.geometry.static_index
        space.grid = Grid.view(index.grid)
        self._boxes = Box.zeros(len(self.geometry.boxes))
        self._boxes[:] = list(self.geometry.boxes)
        space.grid.boxes, space.grid.box_count = address_of(self._boxes), len(self._boxes)
