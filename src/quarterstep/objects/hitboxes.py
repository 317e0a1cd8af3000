"""Which hitboxes overlap."""

import math
from collections.abc import Iterable

from quarterstep.numeric.vectors import Vec
from quarterstep.objects import slots
from quarterstep.objects.object import Object
from quarterstep.objects.slots import HITBOX, POSITION, UP

_CELL = 400

# A hitbox as its centre, the radius of a ball round it, its radius, half its height, and its object.
_Box = tuple[float, float, float, float, float, float, Object]


def hitbox(thing: Object) -> tuple[Vec, Vec, float, float]:
    """An object's hitbox as its base, its axis, its radius and its height."""
    (x, y, z), up, floats = thing.position, thing.up, thing._floats
    down = floats[HITBOX + 2]
    return (x - up[0] * down, y - up[1] * down, z - up[2] * down), up, floats[HITBOX], floats[HITBOX + 1]


def overlaps(thing: Object, base: Vec, up: Vec, radius: float, height: float, *, box: int = HITBOX) -> bool:
    """Whether an object's hitbox, or its hurtbox, meets a cylinder. Both are taken to stand along that one's axis."""
    own, own_up, _, _ = hitbox(thing)
    own_radius, half = thing._floats[box], thing._floats[box + 1] / 2
    x, y, z = (own[axis] + own_up[axis] * half - base[axis] for axis in range(3))
    rise = x * up[0] + y * up[1] + z * up[2]
    return -half <= rise <= height + half and x * x + y * y + z * z - rise * rise < (radius + own_radius) ** 2


def _box(thing: Object) -> _Box:
    floats = thing._floats
    radius, half = floats[HITBOX], floats[HITBOX + 1] / 2
    rise = half - floats[HITBOX + 2]
    x, y = floats[POSITION] + floats[UP] * rise, floats[POSITION + 1] + floats[UP + 1] * rise
    return x, y, floats[POSITION + 2] + floats[UP + 2] * rise, math.hypot(radius, half), radius, half, thing


class Cells:
    """The tangible objects as they are now, binned by their centres, so that a query's cost is not their number."""

    def __init__(self, things: Iterable[Object]) -> None:
        self._boxes = {thing._uid: _box(thing) for thing in things if thing._ints[slots.INTANGIBLE] == 0}
        self._cells: dict[tuple[float, float, float], list[_Box]] = {}
        self._large: list[_Box] = []
        self._margin = 0.0
        for box in self._boxes.values():
            if box[3] < _CELL:
                self._cells.setdefault((box[0] // _CELL, box[1] // _CELL, box[2] // _CELL), []).append(box)
                self._margin = max(self._margin, box[3])
            else:
                self._large.append(box)

    def touching(self, thing: Object) -> list[Object]:
        x, y, z, bound, radius, half, _ = self._boxes.get(thing._uid) or _box(thing)
        found = []
        for ox, oy, oz, other_bound, other_radius, other_half, other in self._near(x, y, z, bound + self._margin):
            dx, dy, dz = ox - x, oy - y, oz - z
            if other is not thing and (apart := math.hypot(dx, dy, dz)) < bound + other_bound:
                ux, uy, uz = thing.up
                rise = abs(dx * ux + dy * uy + dz * uz)
                if rise <= half + other_half and apart**2 - rise**2 < (radius + other_radius) ** 2 and other.alive:
                    found.append(other)
        return sorted(found, key=lambda other: other._uid) if found else found

    def _near(self, x: float, y: float, z: float, reach: float) -> Iterable[_Box]:
        if not (reach < 2 * _CELL and math.isfinite(x + y + z)):
            return self._boxes.values()
        near, cells = self._large.copy(), self._cells
        ys = range(int((y - reach) // _CELL), int((y + reach) // _CELL) + 1)
        zs = range(int((z - reach) // _CELL), int((z + reach) // _CELL) + 1)
        for i in range(int((x - reach) // _CELL), int((x + reach) // _CELL) + 1):
            for j in ys:
                for k in zs:
                    near += cells.get((i, j, k), ())
        return near
