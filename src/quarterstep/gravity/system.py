"""One world's gravity: the records that kernels read, and the queries and switches that users call."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from quarterstep.collision.geometry import Solid
from quarterstep.collision.layout import Layout
from quarterstep.errors import QuarterstepError, direction, suggest, triple
from quarterstep.gravity.fields import Field, Wire, type_mask
from quarterstep.gravity.planetoid import PROBES, Planetoid, corner_normals
from quarterstep.gravity.pull import PlanetoidRow, Pull, Sources, pull_at
from quarterstep.gravity.shapes import FieldRow
from quarterstep.numeric.once import once_property
from quarterstep.numeric.records import Array, address_of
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


class Gravity:
    """A world's gravity."""

    def __init__(self, layout: Layout, fields: Sequence[Field], planetoids: dict[int, PlacedPlanetoid]) -> None:
        self._layout, self._own_fields, self._own_planetoids = layout, fields, planetoids
        self._on = [bool(field.active) for field in fields]
        self._sources = Sources.zeros(1)
        self._arrange()

    def _arrange(self) -> None:
        """Make the records afresh, for the layout's present movers. The area's own fields come first."""
        movers = dict(enumerate(self._layout.movers, self._layout.first_mover))
        self._hosts = {mover.name: part for part, mover in movers.items()}
        hosted = [(field, self._hosts.get(field.host or "", -1)) for field in self._own_fields]
        hosted += [(field, part) for part, mover in movers.items() for field in mover.fields]
        planetoids = self._own_planetoids | {part: mover.planetoid for part, mover in movers.items() if mover.planetoid}
        self._fields, self._planetoids = [field for field, _ in hosted], list(planetoids.values())
        self._planetoid_parts = list(planetoids)
        self._field_rows, self._planetoid_rows = FieldRow.zeros(len(hosted)), PlanetoidRow.zeros(len(planetoids))
        self._wires: list[Array] = []
        for number, (field, part) in enumerate(hosted):
            row = FieldRow.view(self._field_rows, number)
            field._write(row)
            row.host = part
            if isinstance(field, Wire):
                self._wires.append(field._vertices())
                row.points = address_of(self._wires[-1])
        for number, (part, planetoid) in enumerate(planetoids.items()):
            planetoid.write(PlanetoidRow.view(self._planetoid_rows, number), part)
        self._sources[0] = address_of(self._field_rows), address_of(self._planetoid_rows), len(hosted), len(planetoids)
        self._set_switches(self._on)

    def _set_switches(self, on: Sequence[bool]) -> None:
        """A field is also off while its host is gone."""
        self._on = list(on)
        hosted = (field.host is None or field.host in self._hosts for field in self._own_fields)
        self._field_rows["active"][: len(on)] = [switch and there for switch, there in zip(on, hosted, strict=True)]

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
        if ignoring is not None and ignoring not in self._hosts:
            raise QuarterstepError(f"there is no object named {ignoring!r}", hint=suggest(ignoring, self._hosts))
        answer = Pull.zeros(1)
        addresses = address_of(answer), address_of(self._sources), self._layout.address
        ignored = -1 if ignoring is None else self._hosts[ignoring]
        pull_at.call(*addresses, triple("a point", point), direction("up", up), -1, type_mask(types), ignored)
        return self._describe(Pull.view(answer))

    def switch(self, name: str, on: bool) -> None:
        """Switch the fields with this name on or off."""
        named = self._named(name)
        self._set_switches([bool(on) if number in named else was for number, was in enumerate(self._on)])

    def is_on(self, name: str) -> bool:
        """Whether the fields with this name are switched on."""
        return all(self._on[number] for number in self._named(name))

    def _named(self, name: str) -> list[int]:
        if not name or not (numbers := [number for number, field in enumerate(self._own_fields) if field.name == name]):
            known = sorted({field.name for field in self._own_fields} - {""})
            raise QuarterstepError(f"there is no gravity field named {name!r}", hint=suggest(name, known))
        return numbers

    def _describe(self, pull: Pull) -> Down:
        source: Field | Planetoid | None = None
        if 0 <= pull.dominant < len(self._fields):
            source = self._fields[pull.dominant]
        elif pull.host >= 0 and pull.planetoid >= 0:
            source = self._planetoids[pull.planetoid].settings
        return Down(read_vector(pull.down), source, pull.distance, pull.strength)
