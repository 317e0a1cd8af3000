"""Gravity fields as a level's author describes them. Points and directions are in the world, as first placed."""

import math
from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from quarterstep.errors import QuarterstepError, choice, direction, integer, number, positive, several, sides, triple
from quarterstep.gravity.shapes import FieldRow, Region, Shape
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Triple, write_affine, write_vector

TYPES = {"normal": 1, "shadow": 2, "magnet": 4, "launcher": 8}
POWERS = ("light", "normal", "heavy")
_FACES = ("+x", "-x", "+y", "-y", "+z", "-z")


def type_mask(types: str | Collection[str]) -> int:
    """The bits of one type's name, or of several."""
    names = [types] if isinstance(types, str) or not isinstance(types, Collection) else types
    return sum({TYPES[choice("a gravity type", name, TYPES)] for name in names})


@dataclass(frozen=True, kw_only=True)
class Field:
    """What all shapes of field have. A field gives a direction; how hard it pulls belongs to the move in progress."""

    range: float | None = None
    """How far it reaches beyond `distant`; None is without limit."""
    distant: float = 0
    """How far the notional ground is from the shape, such as a planet's radius."""
    priority: int = 0
    """Where it applies, a field hides all of lower priority. Those of equal priority blend, the nearest most."""
    inverse: bool = False
    """Push away instead, for the inside of a hollow world."""
    types: str | Collection[str] = "normal"
    """Any of `normal`, `shadow`, `magnet` and `launcher`. The character feels `normal` fields."""
    power: str = "normal"
    """`light`, `normal` or `heavy`: a label for a game to read."""
    host: str | None = None
    """The name of a moving object that the field follows."""
    active: bool = True
    """Whether it starts switched on."""
    name: str = ""
    """By which a world switches it on and off."""

    def __post_init__(self) -> None:
        self._write(FieldRow.view(FieldRow.zeros(1)))  # Report a mistake at the line that makes it.

    def _write(self, row: FieldRow) -> None:
        """Check the description and set a kernel's record from it."""
        row.range = -1 if self.range is None else number("range", self.range)
        row.distant = number("distant", self.distant)
        row.priority = integer("priority", self.priority, -(2**30), 2**30)
        row.inverse, row.active, row.types = bool(self.inverse), bool(self.active), type_mask(self.types)
        row.sector, row.distance_axis = math.tau, -1
        choice("power", self.power, POWERS)
        self._write_shape(row)

    def _write_shape(self, row: FieldRow) -> None:
        raise QuarterstepError(
            "a field needs a shape", hint="use Point, Parallel, Cube, Disk, Ring, Segment, Wire or Cone"
        )


def field_row(field: Field) -> Array:
    """A field as a new array of one `FieldRow`."""
    field._write(FieldRow.view(row := FieldRow.zeros(1)))
    return row


def _write_axis(row: FieldRow, centre: Triple, axis: Triple, side: Triple | None = None, degrees: float = 360) -> None:
    y = np.array(direction("the axis", axis))
    row.sector = math.radians(number("degrees", degrees, 0, 360))
    if side is None and degrees < 360:
        raise QuarterstepError("a sector needs `side`, the direction at which it starts")
    start = np.eye(3)[np.argmin(np.abs(y))] if side is None else np.array(direction("side", side))
    if np.linalg.norm(np.cross(y, start)) < 1e-6:
        raise QuarterstepError("`side` must not lie along the axis")
    x = matrices.normalized(np.cross(y, start))
    write_affine(row.frame, matrices.affine(np.transpose([x, y, np.cross(x, y)]), triple("the centre", centre)))


def box_axes(axes: Sequence[Triple] | None) -> Array:
    """A box's own x, y and z as the rows of a matrix; the world's by default."""
    basis = np.eye(3) if axes is None else np.array([direction("a box's axis", axis) for axis in several("axes", axes)])
    if basis.shape != (3, 3) or not np.allclose(basis @ basis.T, np.eye(3), atol=1e-4):
        raise QuarterstepError("`axes` must be three perpendicular directions")
    return basis


def _write_box(row: FieldRow, centre: Triple, size: float | Triple, axes: Sequence[Triple] | None) -> None:
    write_vector(row.half, np.array(sides("size", size)) / 2)
    write_affine(row.frame, matrices.affine(box_axes(axes).T, triple("the centre", centre)))


@dataclass(frozen=True)
class Point(Field):
    """Pulls toward its `centre`: a ball-shaped planet."""

    centre: Triple = (0, 0, 0)

    def _write_shape(self, row: FieldRow) -> None:
        row.form = Shape.POINT
        _write_axis(row, self.centre, (0, 1, 0))


@dataclass(frozen=True)
class Parallel(Field):
    """Pulls against `up` throughout a region around `centre`.

    The region is a box if `size` is given; a cylinder that stands on `centre` along `up` if `radius` and `height`
    are; and otherwise the ball of radius `range`, or everywhere. `base` is the distance by which it blends. A box
    adds the distance from its centre along `distance_axis` (0, 1 or 2), and a cylinder that from its axis.
    """

    up: Triple = (0, 1, 0)
    _: KW_ONLY
    centre: Triple = (0, 0, 0)
    size: float | Triple | None = None
    axes: Sequence[Triple] | None = None
    """A box's own x, y and z directions."""
    radius: float | None = None
    height: float | None = None
    base: float = 2000
    distance_axis: int | None = None

    def _write_shape(self, row: FieldRow) -> None:
        write_vector(row.up, direction("up", self.up))
        row.base_distance, row.form = number("base", self.base), Shape.PARALLEL_SPHERE
        _write_axis(row, self.centre, self.up)
        cylinder = self.radius is not None or self.height is not None
        if self.size is not None and cylinder:
            raise QuarterstepError("give a parallel field `size` for a box, or `radius` and `height`, but not both")
        if self.size is not None:
            row.form = Shape.PARALLEL_BOX
            _write_box(row, self.centre, self.size, self.axes)
            if self.distance_axis is not None:
                row.distance_axis = integer("distance_axis", self.distance_axis, 0, 2)
        elif cylinder:
            row.form = Shape.PARALLEL_CYLINDER
            row.radius, row.height = positive("radius", self.radius), positive("height", self.height)


@dataclass(frozen=True)
class Cube(Field):
    """Pulls toward a box of `size` at `centre`: flat over its faces, and round its edges. It does not apply inside."""

    centre: Triple
    size: float | Triple
    _: KW_ONLY
    axes: Sequence[Triple] | None = None
    """The box's own x, y and z directions."""
    faces: Collection[str] = _FACES
    """The faces beyond which it applies."""

    def _write_shape(self, row: FieldRow) -> None:
        row.form = Shape.CUBE
        _write_box(row, self.centre, self.size, self.axes)
        faces = self.faces.split() if isinstance(self.faces, str) else several("faces", self.faces)
        row.regions = sum({1 << _FACES.index(choice("a face", face, _FACES)) for face in faces})


@dataclass(frozen=True)
class Disk(Field):
    """Pulls toward a disk of `radius` at `centre`, or toward a sector of one."""

    centre: Triple
    radius: float
    _: KW_ONLY
    normal: Triple = (0, 1, 0)
    """Square to the disk."""
    both_sides: bool = True
    """Whether it also applies underneath."""
    edge: bool = True
    """Whether it applies beyond the rim."""
    side: Triple | None = None
    """The direction at which a sector starts."""
    degrees: float = 360
    """How far a sector sweeps, right-handedly about `normal`."""

    def _write_shape(self, row: FieldRow) -> None:
        row.form = Shape.RING
        _write_axis(row, self.centre, self.normal, self.side, self.degrees)
        row.radius = row.width = positive("radius", self.radius)
        row.regions = Region.BELOW * bool(self.both_sides) | Region.OUTER * bool(self.edge)


@dataclass(frozen=True)
class Ring(Field):
    """The disk-torus: pulls toward a flat ring of outer `radius` round `centre`."""

    centre: Triple
    radius: float
    _: KW_ONLY
    normal: Triple = (0, 1, 0)
    """Through the hole."""
    width: float = 0
    """How far in from `radius` the ring goes. 0 suits a doughnut."""
    both_sides: bool = True
    """Whether it also applies underneath."""
    inner_edge: bool = True
    """Whether it applies in the hole."""
    outer_edge: bool = True
    """Whether it applies beyond the rim."""

    def _write_shape(self, row: FieldRow) -> None:
        row.form = Shape.RING
        _write_axis(row, self.centre, self.normal)
        row.radius, row.width = positive("radius", self.radius), number("width", self.width, 0)
        edges = Region.INNER * bool(self.inner_edge) | Region.OUTER * bool(self.outer_edge)
        row.regions = Region.BELOW * bool(self.both_sides) | edges


@dataclass(frozen=True)
class Segment(Field):
    """Pulls toward the line from `start` to `end`: a capsule or a tube."""

    start: Triple
    end: Triple
    _: KW_ONLY
    start_cap: bool = True
    """Whether it applies beyond that end."""
    end_cap: bool = True
    """Whether it applies beyond the other."""
    side: Triple | None = None
    """The direction at which a sector starts, as for `Disk`."""
    degrees: float = 360
    """How far a sector sweeps."""

    def _write_shape(self, row: FieldRow) -> None:
        row.form = Shape.SEGMENT
        span = np.subtract(triple("end", self.end), triple("start", self.start))
        _write_axis(row, self.start, span.tolist(), self.side, self.degrees)
        row.height = math.hypot(*span)
        row.regions = Region.START * bool(self.start_cap) | Region.END * bool(self.end_cap)


@dataclass(frozen=True)
class Wire(Field):
    """Pulls toward the nearest place on a line through `points`."""

    points: Sequence[Triple]

    def _vertices(self) -> Array:
        """The points as an (n, 3) array."""
        return np.array([triple("a wire's point", point) for point in several("points", self.points)])

    def _write_shape(self, row: FieldRow) -> None:
        row.form, row.point_count = Shape.WIRE, len(self._vertices())
        if row.point_count < 2:
            raise QuarterstepError("a wire needs at least two points")


@dataclass(frozen=True)
class Cone(Field):
    """Pulls toward a cone of `radius` and `height` whose base is at `centre`."""

    centre: Triple
    radius: float
    height: float
    _: KW_ONLY
    axis: Triple = (0, 1, 0)
    """From the base toward the tip."""
    top_cut: float = 0
    """The fraction cut from the tip. Under 0.01 is none."""
    bottom: bool = True
    """Whether it applies under the base."""

    def _write_shape(self, row: FieldRow) -> None:
        row.form = Shape.CONE
        _write_axis(row, self.centre, self.axis)
        row.radius, row.height = positive("radius", self.radius), positive("height", self.height)
        row.top_cut = self.top_cut if number("top_cut", self.top_cut, 0, 1) >= 0.01 else 0
        row.regions = Region.BELOW * bool(self.bottom)
