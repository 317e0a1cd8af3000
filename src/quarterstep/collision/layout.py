"""One world's collision as kernels see it: an area's fixed indexes, and its moving solids where they now are."""

import bisect
import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from quarterstep.collision.classic.cell_summary import CellSummary, mark_dynamics
from quarterstep.collision.classic.dynamic import Platform, load_platform
from quarterstep.collision.classic.grid import Grid, Link
from quarterstep.collision.classic.queries import Box
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.free.bvh import Part
from quarterstep.collision.free.local_triangles import Local
from quarterstep.collision.free.volumes import Volume
from quarterstep.collision.geometry import FINE_SIDE, Geometry, Solid
from quarterstep.collision.poses import Pose, pose_part
from quarterstep.collision.space import Space, Whirlpool
from quarterstep.numeric.portable_arrays import inverse
from quarterstep.numeric.records import Array, address_of
from quarterstep.numeric.vectors import write_affine

_AT_ORIGIN = Pose()
_NO_OUTLOOKS = CellSummary.zeros(FINE_SIDE**2)


class Mover(NamedTuple):
    """Something that moves and is solid, or that gravity follows."""

    uid: int
    name: str
    solid: Solid
    placed: Pose = _AT_ORIGIN  # The pose in which its gravity fields are given.
    planetoid: Any = None
    fields: tuple[Any, ...] = ()


class Layout:
    """Owns the arrays behind a `Space` record, which may be the first field of a larger record.

    Parts are the fixed solids and then the movers. Surface ids run on from the fixed ones through the movers.
    """

    def __init__(self, geometry: Geometry, memory: Array | None = None) -> None:
        self.geometry = geometry
        self.memory = Space.zeros(1) if memory is None else memory
        self.address = address_of(self.memory)
        self.space = space = Space.view(self.memory)
        self.free, self.first_mover = geometry.rules.free, len(geometry.solids)
        space.free, space.terrain_type = self.free, geometry.terrain_type
        self._whirlpools, self._boxes = Whirlpool.zeros(len(geometry.whirlpools)), Box.zeros(len(geometry.boxes))
        self._whirlpools[:], self._boxes[:] = list(geometry.whirlpools), list(geometry.boxes)
        space.whirlpools, space.whirlpool_count = address_of(self._whirlpools), len(self._whirlpools)
        self._volumes = Volume.zeros(len(geometry.fluids))
        for number, fluid in enumerate(geometry.fluids):
            volume = Volume.view(self._volumes, number)
            write_affine(volume.to_unit, inverse(fluid.matrix))
            volume.ball, volume.gas = fluid.ball, fluid.gas
        space.volumes, space.volume_count = address_of(self._volumes), len(self._volumes)
        if not self.free:
            space.grid = Grid.view(geometry.static_index.grid)
            self.heads = np.full(3 * space.grid.cells.side**2, -1, np.int32)
            space.grid.boxes, space.grid.box_count = address_of(self._boxes), len(self._boxes)
            space.grid.heads = address_of(self.heads)
        self.parts: list[Part] = []
        self.arrange((), (), ())

    def scratch(self) -> Array:
        """Room for `Nearby` rows. Pages that are never written cost nothing."""
        return Local.zeros(self.first_ids[-1] + 1 if self.free else 1)

    def locate(self, index: int) -> tuple[int, Solid, int]:
        """A surface's part, its solid and its row there."""
        if index < self.first_ids[0]:
            part, row = self.geometry.places[index].tolist()
            return part, self.geometry.solids[part], row
        number = bisect.bisect_right(self.first_ids, index) - 1
        return self.first_mover + number, self.movers[number].solid, index - self.first_ids[number]

    def arrange(self, movers: Sequence[Mover], poses: Sequence[Pose], before: Sequence[Pose]) -> None:
        """Change which movers there are."""
        self.movers, self.poses, self.poses_before = list(movers), list(poses), list(before)
        self.first_ids = list(
            itertools.accumulate((len(m.solid.ids) for m in movers), initial=len(self.geometry.places))
        )
        if not self.free:
            self._lay_out_platforms()
            self._move_platforms(range(len(movers)))
        if self.free or self.parts:
            self.parts = []
            self.need_parts()

    def move(self, poses: list[Pose], before: list[Pose]) -> None:
        """Put the movers at `poses`, having come from `before` in one tick."""
        old, older, self.poses, self.poses_before = self.poses, self.poses_before, poses, before
        changed = [
            number for number, pose in enumerate(poses) if pose != old[number] or before[number] != older[number]
        ]
        if changed and not self.free:
            self._move_platforms(changed)
        if self.parts:
            self._move_parts(changed)

    def freeze(self) -> None:
        """Make the most of a promise that the movers will never move or change again."""
        if self.movers and not self.free:
            self._use_outlooks(self.geometry.static_index.outlooks.copy())
            mark_dynamics.call(self.address, len(self.dynamics))

    def need_parts(self) -> None:
        """Build the hierarchies, which a classic world needs only for rays and closest points."""
        if self.parts:
            return
        solids = [*self.geometry.solids, *(mover.solid for mover in self.movers)]
        self._part_rows = Part.zeros(len(solids))
        self.parts = [Part.view(self._part_rows, number) for number in range(len(solids))]
        self.space.parts.rows, self.space.parts.count = address_of(self._part_rows), len(solids)
        for number, (part, solid) in enumerate(zip(self.parts, solids, strict=True)):
            part.nodes, part.triangles, part.bundles = map(address_of, solid.tree)
            if solid.moves:
                part.moves, part.first_id = True, self.first_ids[number - self.first_mover]
            else:
                pose_part.call(self.space.parts.rows, number, _AT_ORIGIN, _AT_ORIGIN, _AT_ORIGIN)
        self._move_parts(range(len(self.movers)))

    def _move_parts(self, numbers: Sequence[int]) -> None:
        for number in numbers:
            now, before = self.poses[number], self.poses_before[number]
            pose_part.call(self.space.parts.rows, self.first_mover + number, now, before, self.movers[number].placed)
            self.parts[self.first_mover + number].moved = now != before

    def _lay_out_platforms(self) -> None:
        grid, fixed = self.space.grid, self.first_ids[0]
        self._platform_rows, self.dynamics = Platform.zeros(len(self.movers)), Surface.zeros(self.first_ids[-1] - fixed)
        self._platforms = [Platform.view(self._platform_rows, number) for number in range(len(self.movers))]
        for number, (platform, mover) in enumerate(zip(self._platforms, self.movers, strict=True)):
            model, first = mover.solid.classic_model, self.first_ids[number] - fixed
            platform.model, platform.first, platform.count = address_of(model), first, len(model)
            self.dynamics[first : first + len(model)] = model
            self.dynamics["owner"][first : first + len(model)] = number
        # Among movers no cell is plain. Running their objects costs far more than the shortcuts could save.
        self._use_outlooks(_NO_OUTLOOKS if self.movers else self.geometry.static_index.outlooks)
        self.links = Link.zeros(4 * len(self.dynamics) + 1)
        self.space.platforms = address_of(self._platform_rows)
        grid.dynamics, grid.links = address_of(self.dynamics), address_of(self.links)

    def _use_outlooks(self, outlooks: Array) -> None:
        self._outlooks, self.space.grid.outlooks = outlooks, address_of(outlooks)

    def _move_platforms(self, numbers: Sequence[int]) -> None:
        for number in numbers:
            platform, now, before = self._platforms[number], self.poses[number], self.poses_before[number]
            platform.x, platform.y, platform.z = now.position
            platform.scale_x, platform.scale_y, platform.scale_z = now.scale
            platform.pitch, platform.yaw, platform.roll = pitch, yaw, roll = _whole_angles(now)
            platform.vx, platform.vz = now.position[0] - before.position[0], now.position[2] - before.position[2]
            was = _whole_angles(before)
            platform.pitch_rate, platform.yaw_rate, platform.roll_rate = pitch - was[0], yaw - was[1], roll - was[2]
        grid, platforms = self.space.grid, self.space.platforms
        while True:
            self.heads.fill(-1)
            grid.link_count = 0
            if all(load_platform.call(self.address, platforms, n, len(self.links)) for n in range(len(self.movers))):
                return
            self.links = Link.zeros(4 * len(self.links))
            grid.links = address_of(self.links)


def _whole_angles(pose: Pose) -> tuple[int, int, int]:
    pitch, yaw, roll = pose.angles
    return int(pitch) & 0xFFFF, int(yaw) & 0xFFFF, int(roll) & 0xFFFF
