"""One world's gravity: the records that kernels read, and the queries and switches that users call."""

import dataclasses
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quarterstep.collision.geometry import Solid
from quarterstep.collision.layout import Layout, MoverShape, name_key
from quarterstep.errors import QuarterstepError, direction, instance, suggest, triple
from quarterstep.gravity.fields import Field, Wire, type_mask
from quarterstep.gravity.gathering import MOST_SWITCHES, OwnField, gather_sources
from quarterstep.gravity.planetoid import PROBES, Planetoid, corner_normals
from quarterstep.gravity.pull import PlanetoidRow, Pull, Sources, pull_at
from quarterstep.gravity.shapes import FieldRow
from quarterstep.numeric.once import once_property
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.records import Array, address_of, extended
from quarterstep.numeric.vectors import Triple, Vec, read_vector, write_vector


@dataclass(frozen=True, eq=False)
class PlacedPlanetoid:
    """A planetoid with its triangles."""

    settings: Planetoid
    solid: Solid

    @once_property
    def normals(self) -> Array:
        """Corner normals, in the order of the solid's hierarchy."""
        triangles = self.solid.tree.triangles
        corners = np.transpose([[triangles[corner][axis] for axis in "xyz"] for corner in "abc"], (2, 0, 1))
        return np.ascontiguousarray(corner_normals(corners))

    def write(self, row: PlanetoidRow, part: int) -> None:
        settings, points = self.settings, self.solid.corners.reshape(-1, 3)
        centre = (points.min(axis=0) + points.max(axis=0)) / 2 if settings.centre is None else np.array(settings.centre)
        write_vector(row.centre, centre)
        row.radius = settings.radius or float(np.linalg.norm(points - centre, axis=1).mean())
        row.range, row.rate, row.jump_boost = settings.range or 1e15, settings.rate, settings.jump_boost
        row.normals = address_of(self.normals) if settings.smooth and settings.probe == "closest" else 0
        row.part, row.probe, row.priority = part, PROBES.index(settings.probe), settings.priority
        row.by_centre = settings.switch == "centre"


class Down(NamedTuple):
    """Gravity at a point."""

    direction: Vec
    """A unit vector; zero where nothing applies or fields cancel."""
    source: Field | Planetoid | None
    """The heaviest field or the planetoid; None where nothing applies."""
    distance: float
    """From that field's shape, or from that planetoid's surface."""
    strength: float
    """1, except under the inverse-square law."""


class AttractingShape(MoverShape):
    """A mover's shape with the gravity that it brings."""

    def __init__(self, solid: Solid, placed: Vec, planetoid: Planetoid | None, fields: Sequence[Field] = ()) -> None:
        super().__init__(solid, placed)
        self.planetoid = PlacedPlanetoid(planetoid, solid) if planetoid and len(solid.ids) else None
        self.fields = tuple(fields)
        self._field_rows, self._wires = _field_rows(fields)
        self.row.fields, self.row.field_count = address_of(self._field_rows), len(fields)
        if self.planetoid:
            self._planetoid_row = PlanetoidRow.zeros(1)
            self.planetoid.write(PlanetoidRow.view(self._planetoid_row), -1)
            self.row.planetoid = address_of(self._planetoid_row)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Without its addresses, and without the indexes that have been built from its solid."""
        settings = self.planetoid and self.planetoid.settings
        return AttractingShape, (dataclasses.replace(self.solid), self.placed, settings, self.fields)


def _field_rows(fields: Sequence[Field]) -> tuple[Array, list[Array]]:
    """The rows, and the points of wires, which must last as long."""
    rows, wires = FieldRow.zeros(len(fields)), []
    for number, field in enumerate(fields):
        field._write(row := FieldRow.view(rows, number))
        if isinstance(field, Wire):
            wires.append(field._vertices())
            row.points = address_of(wires[-1])
    return rows, wires


def _with_switches(fields: Sequence[Field]) -> list[int]:
    return [number for number, field in enumerate(fields) if field.name]


def switches_of(fields: Sequence[Field], flipped: Array) -> list[bool]:
    """Whether each of an area's own fields is switched on."""
    bits = dict(zip(_with_switches(fields), np.unpackbits(flipped, bitorder="little").tolist(), strict=False))
    return [bool(field.active) != bool(bits.get(number)) for number, field in enumerate(fields)]


def flipped_bits(fields: Sequence[Field], on: Sequence[bool]) -> Array:
    """The reverse of `switches_of`."""
    bits, named = np.zeros(MOST_SWITCHES, bool), _with_switches(fields)
    bits[: len(named)] = [on[number] != bool(fields[number].active) for number in named]
    return np.packbits(bits, bitorder="little")


class GravitySources:
    """Owns the arrays behind a `Sources` record: an area's own fields and planetoids, and then its movers'.

    `flipped` has a bit for each named field whose switch is not as its author left it. A world keeps it in its state.
    """

    def __init__(
        self,
        layout: Layout,
        fields: Sequence[Field],
        planetoids: dict[int, PlacedPlanetoid],
        record: Sources | None = None,
    ) -> None:
        self.layout = layout
        self.own_fields = fields
        self.flipped: Array = np.zeros(MOST_SWITCHES // 8, np.uint8)
        if record is None:
            self._memory = Sources.zeros(1)
            record = Sources.view(self._memory)
            address_of(self._memory)  # So that interpreted kernels know its bounds.
        self.record = record
        self.address = address_in(record)
        self._own_planetoids = list(planetoids.values())
        self._field_rows, self._wires = _field_rows(fields)
        self._planetoid_rows = PlanetoidRow.zeros(len(planetoids))
        for number, (part, planetoid) in enumerate(planetoids.items()):
            planetoid.write(PlanetoidRow.view(self._planetoid_rows, number), part)
        named = _with_switches(fields)
        if len(named) > MOST_SWITCHES:
            raise QuarterstepError(f"an area can have {MOST_SWITCHES:,} gravity fields with names")
        self._bits = {number: bit for bit, number in enumerate(named)}
        self._own = OwnField.zeros(len(fields))
        for number, field in enumerate(fields):
            host_key = 0 if field.host is None else name_key(field.host)
            self._own[number] = host_key, bool(field.active), self._bits.get(number, -1)
        record.own_fields = address_of(self._own)
        record.own_field_count, record.own_planetoid_count = len(fields), len(planetoids)
        self.make_room(layout.shapes)

    @property
    def fields(self) -> list[Field]:
        return [*self.own_fields, *(field for shape in self._shapes() for field in shape.fields)]

    @property
    def planetoids(self) -> list[PlacedPlanetoid]:
        return [*self._own_planetoids, *(shape.planetoid for shape in self._shapes() if shape.planetoid)]

    def is_on(self, number: int) -> bool:
        bit = self._bits.get(number)
        is_flipped = bit is not None and bool(self.flipped[bit >> 3] >> (bit & 7) & 1)
        return bool(self.own_fields[number].active) != is_flipped

    def switch(self, number: int, on: bool) -> None:
        """Only a field with a name has a switch."""
        if on != self.is_on(number):
            bit = self._bits[number]
            self.flipped[bit >> 3] ^= 1 << (bit & 7)
            self.gather()

    def make_room(self, shapes: Sequence[MoverShape]) -> None:
        """Make room for the gravity of movers of these shapes."""
        record = self.record
        fields = record.own_field_count + sum(shape.row.field_count for shape in shapes)
        planetoids = record.own_planetoid_count + sum(1 for shape in shapes if shape.row.planetoid)
        record.field_capacity = max(fields, record.field_capacity)
        record.planetoid_capacity = max(planetoids, record.planetoid_capacity)
        self._field_rows = extended(FieldRow, self._field_rows, record.field_capacity)
        self._planetoid_rows = extended(PlanetoidRow, self._planetoid_rows, record.planetoid_capacity)
        record.fields, record.planetoids = address_of(self._field_rows), address_of(self._planetoid_rows)
        self.gather()

    def gather(self) -> None:
        gather_sources.call(self.address, self.layout.address, address_of(self.flipped))

    def describe(self, pull: Pull) -> Down:
        source = self.source(pull.dominant, pull.planetoid if pull.host >= 0 else -1)
        return Down(read_vector(pull.down), source, pull.distance, pull.strength)

    def source(self, field: int, planetoid: int) -> Field | Planetoid | None:
        """The field of this number, or else the planetoid of that."""
        if 0 <= field < len(self.own_fields):
            return self.own_fields[field]
        if 0 <= field < self.record.field_count:
            return self.fields[field]
        return self.planetoids[planetoid].settings if 0 <= planetoid < self.record.planetoid_count else None

    def _shapes(self) -> list[AttractingShape]:
        return [shape for shape in self.layout.shapes if isinstance(shape, AttractingShape)]


class Gravity:
    """A world's gravity."""

    def __init__(self, sources: GravitySources) -> None:
        self._sources = sources

    def at(
        self,
        point: Triple,
        *,
        types: str | Collection[str] = "normal",
        up: Triple = (0, 1, 0),
        ignoring: str | None = None,
    ) -> Down:
        """Gravity at a point, from the fields of these types. Planetoids are of the type `normal`.

        `up` matters only to a planetoid that probes along it. `ignoring` names an object whose own gravity is left out.
        """
        sources, ignored = self._sources, -1
        if ignoring is not None:
            layout = sources.layout
            hosts = {mover.name: part for part, mover in enumerate(layout.movers, layout.first_mover)}
            if not isinstance(ignoring, str) or ignoring not in hosts:
                raise QuarterstepError(f"there is no object named {ignoring!r}", hint=suggest(ignoring, hosts))
            ignored = hosts[ignoring]
        answer = Pull.zeros(1)
        addresses = address_of(answer), sources.address, sources.layout.address
        pull_at.call(*addresses, triple("a point", point), direction("up", up), -1, type_mask(types), ignored)
        return sources.describe(Pull.view(answer))

    def switch(self, name: str, on: bool) -> None:
        """Switch the fields with this name on or off."""
        for number in self._named(name):
            self._sources.switch(number, bool(on))

    def is_on(self, name: str) -> bool:
        """Whether the fields with this name are switched on."""
        return all(map(self._sources.is_on, self._named(name)))

    def _named(self, name: str) -> list[int]:
        fields = self._sources.own_fields
        name = instance("a field's name", name, str)
        if not name or not (numbers := [number for number, field in enumerate(fields) if field.name == name]):
            known = sorted({field.name for field in fields} - {""})
            raise QuarterstepError(f"there is no gravity field named {name!r}", hint=suggest(name, known))
        return numbers
