"""Finds the ground on which a shadow falls, and remembers it for objects that have hardly moved."""

import math
from typing import Any, NamedTuple

from quarterstep.collision.surface_types import TYPE_IDS
from quarterstep.collision.terrain import first_touch
from quarterstep.gravity.fields import TYPES
from quarterstep.numeric.vectors import Vec
from quarterstep.objects.object import Object
from quarterstep.scene.traversal import ShadowGround
from quarterstep.world.frame import Frame

_DOWN = (0.0, -1.0, 0.0)
_LONGEST_DROP = 6000.0
_STRAY = 50  # An object that has gone this far is looked under again,
_STALE_TICKS = 20  # as is each one this often, in case something has come beneath it.
_KINDS = {TYPE_IDS["ice"]: "ice", TYPE_IDS["burning"]: "liquid"}


class _Remembered(NamedTuple):
    point: Vec
    ground: ShadowGround | None
    period: int


class ShadowReceivers:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._earlier: dict[Object, _Remembered] = {}
        self._latest: dict[Object, _Remembered] = {}

    def next_frame(self) -> None:
        self._earlier = self._latest
        self._latest = {}

    def under(self, point: Vec, subject: Any) -> ShadowGround | None:
        if not isinstance(subject, Object):
            return self._cast(point)[0]
        period = (self._frame.tick + (id(subject) >> 6)) // _STALE_TICKS  # They take turns.
        found = self._earlier.get(subject)
        if found and found.period == period and math.dist(found.point, point) < _STRAY:
            self._latest[subject] = found
            return found.ground if found.point == point or not found.ground else _slid(found.ground, point)
        ground, lasts = self._cast(point)
        if lasts:
            self._latest[subject] = _Remembered(point, ground, period)
        return ground

    def _cast(self, point: Vec) -> tuple[ShadowGround | None, bool]:
        """The ground, and whether it stays where it is."""
        if not math.hypot(*point) < 1e11:
            return None, True
        terrain, down = self._frame.terrain, self._down_at(point)
        if not (touch := first_touch(terrain, point, down, _LONGEST_DROP)):
            return None, True
        x, y, z = point
        if down == _DOWN and touch.point[1] < (level := terrain.find_water_level(x, z)) < y:
            return ShadowGround((x, level, z), (0, 1, 0), down, "liquid"), True
        return ShadowGround(touch.point, touch.normal, down, _KINDS.get(touch.type, "solid")), not touch.moves

    def _down_at(self, point: Vec) -> Vec:
        """Shadows fall along a shadow field if one applies, and otherwise along gravity."""
        frame, baked = self._frame, self._frame.baked
        if baked.rules.classic or not (baked.content.fields or baked.has_planetoids or frame.body.pull.curved):
            return _DOWN
        x, y, z = up = frame.player.up
        pulls = (frame.down_at(point, up, TYPES[kind]) for kind in ("shadow", "normal"))
        return next(filter(any, pulls), (-x, -y, -z))


def _slid(ground: ShadowGround, point: Vec) -> ShadowGround:
    """The place on the ground's plane that is below another point."""
    (x, y, z), (px, py, pz), (nx, ny, nz), (dx, dy, dz) = point, ground.point, ground.normal, ground.down
    if abs(slope := nx * dx + ny * dy + nz * dz) < 0.1:
        return ground
    drop = (nx * (px - x) + ny * (py - y) + nz * (pz - z)) / slope
    return ShadowGround((x + dx * drop, y + dy * drop, z + dz * drop), ground.normal, ground.down, ground.kind)
