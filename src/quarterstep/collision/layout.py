"""One world's collision as kernels see it: the level's fixed indexes, and its moving solids where they now are."""

from collections.abc import Sequence

import numpy as np

from quarterstep.collision.classic.dynamic import Platform, load_platform
from quarterstep.collision.classic.grid import Grid, Link
from quarterstep.collision.classic.queries import Box
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.free.hierarchy import Part
from quarterstep.collision.free.nearby import Local
from quarterstep.collision.free.volumes import Volume
from quarterstep.collision.geometry import Geometry, Pose
from quarterstep.collision.space import Space, Whirlpool
from quarterstep.numeric import matrices
from quarterstep.numeric.angles import from_degrees
from quarterstep.numeric.records import Array, address_of
from quarterstep.numeric.vectors import write_affine


def pose_matrix(pose: Pose) -> Array:
    return matrices.affine(matrices.euler(*pose.rotation) * pose.scale, pose.position)


def _inverse_matrix(pose: Pose) -> Array:
    linear = (matrices.euler(*pose.rotation) / pose.scale).T
    return matrices.affine(linear, -(linear * pose.position).sum(axis=1))


def _compose(second: Array, first: Array) -> Array:
    """second @ first, summed in a fixed order."""
    return sum(second[:, k, None] * first[k] for k in range(4))  # type: ignore[return-value]


class Layout:
    """Owns the arrays behind a `Space` record, which may be the first field of a larger record."""

    def __init__(self, geometry: Geometry, memory: Array | None = None) -> None:
        self.geometry = geometry
        self.memory = Space.zeros(1) if memory is None else memory
        self.address = address_of(self.memory)
        self.space = space = Space.view(self.memory)
        self.free = geometry.bounds is None
        self.first_mover = sum(solid.pose is None for solid in geometry.solids)
        self.movers = geometry.solids[self.first_mover :]
        self.poses = self.poses_before = [solid.pose or Pose() for solid in self.movers]
        self._parts: Array | None = None
        space.free, space.terrain_type = self.free, geometry.terrain_type

        self._whirlpools = Whirlpool.zeros(len(geometry.whirlpools))
        self._whirlpools[:] = list(geometry.whirlpools)
        space.whirlpools, space.whirlpool_count = address_of(self._whirlpools), len(self._whirlpools)
        if self.free:
            self._lay_out_fluids()
            self.need_parts()
        else:
            self._lay_out_grid()
            self._move_platforms()

    def scratch(self) -> Array:
        """Room for `Nearby` rows. Pages that are never written cost nothing."""
        return Local.zeros(len(self.geometry.places) + 1 if self.free else 1)

    def move(self, poses: Sequence[Pose], before: Sequence[Pose]) -> None:
        """Put the moving solids at `poses`, having come from `before` in one tick."""
        old = list(zip(self.poses, self.poses_before, strict=True))
        self.poses, self.poses_before = list(poses), list(before)
        changed = [number for number, pair in enumerate(zip(poses, before, strict=True)) if pair != old[number]]
        if changed and not self.free:
            self._move_platforms()
        if self._parts is not None:
            for number in changed:
                self._move_part(self._parts, number)

    def need_parts(self) -> None:
        """Build the hierarchies, which a classic world needs only for rays and closest points."""
        if self._parts is not None:
            return
        self._parts = Part.zeros(len(self.geometry.solids))
        for number, solid in enumerate(self.geometry.solids):
            part = Part.view(self._parts, number)
            part.nodes, part.triangles = map(address_of, solid.tree)
            part.least_scale, part.moves = 1, solid.pose is not None
            for affine in (part.to_world, part.to_own, part.motion, part.to_placed, part.from_placed):
                write_affine(affine, np.eye(4))
        for number in range(len(self.movers)):
            self._move_part(self._parts, number)
        self.space.parts.rows, self.space.parts.count = address_of(self._parts), len(self._parts)

    def _move_part(self, parts: Array, number: int) -> None:
        part = Part.view(parts, self.first_mover + number)
        now, before, placed = self.poses[number], self.poses_before[number], self.movers[number].pose or Pose()
        to_world, to_own = pose_matrix(now), _inverse_matrix(now)
        write_affine(part.to_world, to_world)
        write_affine(part.to_own, to_own)
        write_affine(part.motion, _compose(to_world, _inverse_matrix(before)))
        write_affine(part.to_placed, _compose(pose_matrix(placed), to_own))
        write_affine(part.from_placed, _compose(to_world, _inverse_matrix(placed)))
        part.least_scale, part.moved = min(map(abs, now.scale)), now != before

    def _lay_out_fluids(self) -> None:
        self._volumes = Volume.zeros(len(self.geometry.fluids))
        for number, fluid in enumerate(self.geometry.fluids):
            volume = Volume.view(self._volumes, number)
            write_affine(volume.to_unit, np.linalg.inv(fluid.matrix))
            volume.ball, volume.gas = fluid.ball, fluid.gas
        self.space.volumes, self.space.volume_count = address_of(self._volumes), len(self._volumes)

    def _lay_out_grid(self) -> None:
        index = self.geometry.static_index
        self.space.grid = Grid.view(index.grid)
        grid = self.space.grid
        self._boxes = Box.zeros(len(self.geometry.boxes))
        self._boxes[:] = list(self.geometry.boxes)
        grid.boxes, grid.box_count = address_of(self._boxes), len(self._boxes)

        self._models = [solid.classic_surfaces(number) for number, solid in enumerate(self.movers)]
        self._platforms = Platform.zeros(len(self.movers))
        self.dynamics = Surface.zeros(sum(map(len, self._models)))
        first = 0
        for number, model in enumerate(self._models):
            platform = Platform.view(self._platforms, number)
            platform.model, platform.first, platform.count = address_of(model), first, len(model)
            self.dynamics[first : first + len(model)] = model
            first += len(model)
        self.heads = np.full(3 * grid.cells.side**2, -1, np.int32)
        self.links = Link.zeros(4 * first + 1)
        self.space.platforms, grid.dynamics = address_of(self._platforms), address_of(self.dynamics)
        grid.heads, grid.links = address_of(self.heads), address_of(self.links)

    def _move_platforms(self) -> None:
        for number, (now, before) in enumerate(zip(self.poses, self.poses_before, strict=True)):
            platform = Platform.view(self._platforms, number)
            platform.x, platform.y, platform.z = now.position
            platform.scale_x, platform.scale_y, platform.scale_z = now.scale
            platform.pitch, platform.yaw, platform.roll = map(from_degrees, now.rotation)
            platform.vx, platform.vz = now.position[0] - before.position[0], now.position[2] - before.position[2]
            platform.pitch_rate, platform.yaw_rate, platform.roll_rate = (
                from_degrees(new) - from_degrees(old) for new, old in zip(now.rotation, before.rotation, strict=True)
            )
        grid, platforms = self.space.grid, self.space.platforms
        while True:
            self.heads[:], grid.link_count = -1, 0
            if all(load_platform.call(self.address, platforms, n, len(self.links)) for n in range(len(self.movers))):
                return
            self.links = Link.zeros(4 * len(self.links))
            grid.links = address_of(self.links)
