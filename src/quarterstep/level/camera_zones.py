"""An area's camera zones, as its author gave them and as kernels read them."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from quarterstep.collision.free.queries import share_along
from quarterstep.errors import QuarterstepError, instance, integer, positive, sides, triple
from quarterstep.gravity.fields import box_axes
from quarterstep.level.cameras import Fixed, Rail, SideOn, TopDown, View
from quarterstep.numeric import matrices
from quarterstep.numeric.kernels import Entry, f64, wide_kernel
from quarterstep.numeric.records import F64, I32, Address, Array, Record, address_of
from quarterstep.numeric.vectors import (
    Affine,
    Triple,
    Vec,
    Vector,
    along,
    cross,
    get,
    length,
    sub,
    unit,
    unmap_point,
    write_affine,
    write_vector,
)

NO_ZONE = 0  # Zones are numbered from 1.

_MARGIN = f64(40)  # A zone is left only this far outside it, so that its edge does not flicker.
_EVERYWHERE = 1e30
_LONGEST_BLEND = 3000
# The sines of the angles from up within which a line of sight has no heading.
_STEADY_CONE, _WATCHING_CONE = f64(0.02), f64(0.2)


class Aim(IntEnum):
    """What decides a zone's heading."""

    TRAILS = 0  # The player, and the character's running.
    STAYS = 1  # The player alone.
    ALONG = 2  # The direction `vector`.
    FROM_POINT = 3  # The way to the character from the point `vector`,
    FROM_RAIL = 4  # or from a rail.


class ZoneRow(Record):
    frame: Affine
    half: Vector
    vector: Vector
    up: Vector  # Of the picture; zero for the character's.
    behind: F64
    points: Address
    point_count: I32
    ball: I32
    aim: I32


class CameraZone(NamedTuple):
    view: View
    centre: Vec
    half: Vec
    axes: Array
    ball: bool
    priority: int
    blend: int

    @property
    def volume(self) -> float:
        return math.prod(self.half) * (math.pi / 6 if self.ball else 1)


def camera_zone(
    view: View,
    centre: Triple | None,
    size: float | Triple | None,
    radius: float | None,
    axes: Sequence[Triple] | None,
    priority: int,
    blend: int,
) -> CameraZone:
    """A zone from the arguments of `Area.add_camera_zone`."""
    if isinstance(view, type) and issubclass(view, View):
        raise QuarterstepError(f"write cameras.{view.__name__}() with its brackets")
    instance("a zone's camera", view, View)
    if centre is None and not (size is None and radius is None and axes is None):
        raise QuarterstepError("a zone that has a shape needs a `centre`", hint="give neither for the whole area")
    if centre is not None and (size is None) == (radius is None):
        raise QuarterstepError("give either `size`, for a box, or `radius`, for a ball")
    if radius is not None:
        size = 2 * positive("radius", radius)
    x, y, z = (_EVERYWHERE,) * 3 if size is None else sides("size", size)
    return CameraZone(
        view,
        (0, 0, 0) if centre is None else triple("centre", centre),
        (x / 2, y / 2, z / 2),
        box_axes(axes),
        radius is not None,
        integer("priority", priority, -(2**30), 2**30),
        integer("blend", blend, 0, _LONGEST_BLEND),
    )


class CameraZones:
    """Those of one area, with the one that wins first: by priority, then the smaller, then the later."""

    def __init__(self, zones: Sequence[CameraZone] = ()) -> None:
        latest_first = zones[::-1]
        self._zones = sorted(latest_first, key=lambda zone: (-zone.priority, zone.volume))
        self._rows = ZoneRow.zeros(len(self._zones))
        self._rails: list[Array] = []
        self.address = address_of(self._rows)
        self.count = len(self._zones)
        for index, zone in enumerate(self._zones):
            self._write(ZoneRow.view(self._rows, index), zone)

    def __getitem__(self, number: int) -> CameraZone:
        return self._zones[number - 1]

    def row(self, number: int) -> ZoneRow:
        return ZoneRow.view(self._rows, number - 1)

    def deciding_numbers(self) -> list[Array]:
        """All that can change the stick's meaning. There are none if every zone leaves that as it is."""
        if (self._rows["aim"] == Aim.TRAILS).all():
            return []
        half = [np.minimum(zone.half, 1e12) for zone in self._zones]
        columns = ("frame", "vector", "up", "behind", "ball", "aim")
        return [*half, *(np.array(self._rows[name].tolist()) for name in columns), *self._rails]

    def _write(self, row: ZoneRow, zone: CameraZone) -> None:
        write_affine(row.frame, matrices.affine(zone.axes.T, zone.centre))
        write_vector(row.half, zone.half)
        row.ball = zone.ball
        match zone.view:
            case SideOn(toward) | TopDown(toward):
                row.aim = Aim.STAYS if toward is None else Aim.ALONG
                write_vector(row.vector, np.zeros(3) if toward is None else np.array(toward))
            case Fixed(eye, None, up):
                row.aim = Aim.FROM_POINT
                write_vector(row.vector, np.array(eye))
                write_vector(row.up, np.zeros(3) if up is None else np.array(up))
            case Fixed(eye, focus, up) if focus is not None:
                row.aim = Aim.ALONG
                way = matrices.normalized(np.subtract(focus, eye))
                write_vector(row.vector, way)
                write_vector(row.up, _picture_up(way, up))
            case Rail(points, behind):
                self._rails.append(np.array(points, np.float64))
                row.aim = Aim.FROM_RAIL
                row.points, row.point_count = address_of(self._rails[-1]), len(points)
                row.behind = behind


def _picture_up(way: Array, up: Triple | None) -> Array:
    """Square to the line of sight. One that looks straight up or down has +z at the top."""
    right = np.cross(way, (0, 1, 0) if up is None else up)
    if np.abs(right).max() < 1e-6 and up is not None:
        raise QuarterstepError("a camera's `up` must not lie along the line from its eye to its focus")
    if np.abs(right).max() < 1e-6:
        right = np.cross(way, (0, 0, 1))
    return matrices.normalized(np.cross(right, way))


@wide_kernel
def _contains(zone: ZoneRow, point: Vec, margin: float) -> bool:
    own = unmap_point(zone.frame, point)
    if zone.ball:
        return length(own) <= zone.half.x + margin
    return max(abs(own[0]) - zone.half.x, max(abs(own[1]) - zone.half.y, abs(own[2]) - zone.half.z)) <= margin


@Entry
@wide_kernel
def zone_at(zones: int, count: int, point: Vec, last: int) -> int:
    """The number of the zone that has the character, whose middle is at a point and which was last in another."""
    for index in range(count):
        if _contains(ZoneRow.at(zones, index), point, _MARGIN if index + 1 == last else 0.0):
            return index + 1
    return NO_ZONE


@Entry
@wide_kernel
def place_on_rail(zones: int, number: int, point: Vec) -> float:
    """How far along its rail a zone's camera belongs."""
    zone = ZoneRow.at(zones, number - 1)
    nearest, place, passed = 1e300, 0.0, 0.0
    for index in range(zone.point_count - 1):
        start, end = get(Vector.at(zone.points, index)), get(Vector.at(zone.points, index + 1))
        span, share = sub(end, start), share_along(start, end, point)
        gap = length(sub(along(start, span, share), point))
        if gap < nearest:
            nearest, place = gap, passed + share * length(span)
        passed += length(span)
    return min(max(place - zone.behind, 0.0), passed)


@Entry
@wide_kernel
def point_on_rail(zones: int, number: int, place: float) -> Vec:
    zone = ZoneRow.at(zones, number - 1)
    for index in range(zone.point_count - 1):
        start = get(Vector.at(zone.points, index))
        span = sub(get(Vector.at(zone.points, index + 1)), start)
        if place <= length(span):
            return along(start, unit(span), max(place, 0.0))
        place -= length(span)
    return get(Vector.at(zone.points, zone.point_count - 1))


@wide_kernel
def way_ahead(sight: Vec, picture_up: Vec, up: Vec, cone: float) -> Vec:
    """The way along the ground that the stick's up should ask for, so that its right is right in the picture.

    It is zero where the picture gives none.
    """
    way = cross(up, cross(unit(sight), picture_up))
    return way if length(way) > cone else (0.0, 0.0, 0.0)


@Entry
@wide_kernel
def zone_way_ahead(zones: int, number: int, point: Vec, up: Vec) -> Vec:
    """`way_ahead` for a zone whose aim is `ALONG` or later."""
    zone = ZoneRow.at(zones, number - 1)
    picture_up = get(zone.up) if length(get(zone.up)) > 0.0 else up
    if zone.aim == Aim.ALONG:
        return way_ahead(get(zone.vector), picture_up, up, _STEADY_CONE)
    eye = get(zone.vector)
    if zone.aim == Aim.FROM_RAIL:
        eye = point_on_rail(zones, number, place_on_rail(zones, number, point))
    return way_ahead(sub(point, eye), picture_up, up, _WATCHING_CONE)
