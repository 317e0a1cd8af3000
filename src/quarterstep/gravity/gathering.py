"""Brings the records of an area's gravity into line with its movers and its switches."""

from quarterstep.collision.movers import MoverRow, ShapeRow
from quarterstep.collision.space import Movers, Space
from quarterstep.gravity.pull import PlanetoidRow, Sources
from quarterstep.gravity.shapes import FieldRow
from quarterstep.numeric.kernels import Entry, wide_kernel
from quarterstep.numeric.primitives import address_in, copy_bytes
from quarterstep.numeric.records import I32, I64, Byte, Record

MOST_SWITCHES = 4096  # Named fields in one area.

_FIELD_SIZE, _PLANETOID_SIZE = FieldRow.dtype.itemsize, PlanetoidRow.dtype.itemsize


class OwnField(Record):
    """One of the area's own fields, as its author gave it."""

    host_key: I64  # The `name_key` of the mover that it follows, or 0.
    on: I32
    switch: I32  # Its bit among the flipped switches, or -1 if it has no name.


@wide_kernel
def _part_named(movers: Movers, key: int) -> int:
    part = -1
    for number in range(movers.count if key else 0):
        if MoverRow.at(movers.rows, number).name_key == key:
            part = movers.first_part + number
    return part


@Entry
@wide_kernel
def gather_sources(address: int, space: int, flipped: int) -> None:
    """The area's own sources come first, and then the movers'. There must be room for them."""
    sources, movers = Sources.at(address, 0), Space.at(space, 0).movers
    for number in range(sources.own_field_count):
        field, own = FieldRow.at(sources.fields, number), OwnField.at(sources.own_fields, number)
        flip = Byte.at(flipped, own.switch >> 3).value >> (own.switch & 7) & 1 if own.switch >= 0 else 0
        field.host = _part_named(movers, own.host_key)
        field.active = own.on != flip and (own.host_key == 0 or field.host >= 0)  # It is off while its host is gone.
    sources.field_count, sources.planetoid_count = sources.own_field_count, sources.own_planetoid_count
    for number in range(movers.count):
        shape = ShapeRow.at(MoverRow.at(movers.rows, number).shape, 0)
        for place in range(shape.field_count):
            field = FieldRow.at(sources.fields, sources.field_count)
            copy_bytes(address_in(field), shape.fields + place * _FIELD_SIZE, _FIELD_SIZE)
            field.host = movers.first_part + number
            sources.field_count += 1
        if shape.planetoid:
            planetoid = PlanetoidRow.at(sources.planetoids, sources.planetoid_count)
            copy_bytes(address_in(planetoid), shape.planetoid, _PLANETOID_SIZE)
            planetoid.part = movers.first_part + number
            sources.planetoid_count += 1
