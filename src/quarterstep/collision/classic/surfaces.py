"""Classic surfaces: integer triangles with the planes and edge equations that the queries test."""

from enum import IntEnum

from quarterstep.collision.rules import RulesRow, Switch
from quarterstep.collision.surface_types import WATER_BOTTOM, WATER_TOP, Trait
from quarterstep.numeric.angles import angle_of
from quarterstep.numeric.kernels import Entry, f32, f64, inlined, kernel, sqrt
from quarterstep.numeric.records import F32, I32, Int, Record
from quarterstep.numeric.scalars import wrap16, wrap32

REACH = f32(78)  # How far on the wrong side of a floor or ceiling a point still finds it.

# The reference compares float32 normals with these in float64.
LEAST_FLOOR_NORMAL = f64(0.01)
_X_FACING_NORMAL = f64(0.707)


class Kind(IntEnum):
    FLOOR = 0
    CEILING = 1
    WALL = 2
    DEGENERATE = 3
    WATER = 4  # HackerSM64's, whichever way it faces.


class Edge(Record):
    """An edge's test at an integer point is per_x * X + per_z * Z + constant, wrapped to 32 bits."""

    per_x: I32
    per_z: I32
    constant: I32


class Corner(Record):
    x: I32
    y: I32
    z: I32


class Surface(Record):
    """One triangle. All that a floor or ceiling query reads is in the first 64 of its 128 bytes."""

    edge1: Edge
    edge2: Edge
    edge3: Edge
    nx: F32
    ny: F32
    nz: F32
    offset: F32
    traits: I32
    lower: F32
    upper: F32
    a: Corner
    b: Corner
    c: Corner
    kind: I32
    type: I32
    force: I32
    owner: I32  # The number of the moving object, or -1.
    heading: I32  # The yaw that it faces.
    spare1: I32
    spare2: I32


@kernel
def edge_test(edge: Edge, x: int, z: int) -> int:
    return wrap32(int(edge.per_x) * x + int(edge.per_z) * z + int(edge.constant))


@kernel
def height_of(surface: Surface, x: int, z: int) -> float:
    # Quirk(stair-stepped-slopes): the height is taken at the truncated point.
    return -(f32(x) * surface.nx + surface.nz * f32(z) + surface.offset) / surface.ny


@inlined
@kernel
def covers(surface: Surface, kind: int, x: int, z: int) -> bool:
    """Whether a point is inside the outline of a surface that is wound as a floor, or as a ceiling."""
    first, second = edge_test(surface.edge1, x, z), edge_test(surface.edge2, x, z)
    third = edge_test(surface.edge3, x, z)
    return (first | second | third) >= 0 if kind == Kind.FLOOR else (-first | -second | -third) >= 0


@kernel
def _set_edge(edge: Edge, start: Corner, end: Corner) -> None:
    dx, dz = int(end.x) - int(start.x), int(end.z) - int(start.z)
    edge.per_x = dz
    edge.per_z = -dx
    edge.constant = wrap32(int(start.z) * dx - int(start.x) * dz)


@kernel
def derive(surface: Surface, rules: RulesRow) -> None:
    """Work out the rest of a surface from its corners."""
    a, b, c = surface.a, surface.b, surface.c
    ux, uy, uz = int(b.x - a.x), int(b.y - a.y), int(b.z - a.z)
    vx, vy, vz = int(c.x - b.x), int(c.y - b.y), int(c.z - b.z)
    # Quirk(huge-triangles): the cross product wraps at 32 bits, which can flip the normal.
    cx, cy, cz = f32(wrap32(uy * vz - uz * vy)), f32(wrap32(uz * vx - ux * vz)), f32(wrap32(ux * vy - uy * vx))
    size = sqrt(cx * cx + cy * cy + cz * cz)
    if size == 0.0:
        if not rules.switches & Switch.DEGENERATE_FLOORS or surface.traits & Trait.DYNAMIC:
            surface.kind = Kind.DEGENERATE
            return
        # Quirk(degenerate-floors): it is a level floor all along its line, or all over its cell if it has none.
        cy = size = 1.0
    reciprocal = 1.0 / size
    surface.nx, surface.ny, surface.nz = cx * reciprocal, cy * reciprocal, cz * reciprocal
    surface.heading = angle_of(surface.nz, surface.nx)
    surface.offset = -(surface.nx * f32(a.x) + surface.ny * f32(a.y) + surface.nz * f32(a.z))
    surface.lower = f32(wrap16(min(a.y, min(b.y, c.y)) - 5))
    surface.upper = f32(wrap16(max(a.y, max(b.y, c.y)) + 5))
    _set_edge(surface.edge1, a, b)
    _set_edge(surface.edge2, b, c)
    _set_edge(surface.edge3, c, a)
    surface.traits &= ~Trait.X_FACING
    if rules.switches & Switch.HACKER and WATER_TOP <= surface.type & 0xFFFF <= WATER_BOTTOM:
        surface.kind = Kind.WATER
    elif surface.ny > rules.floor_normal:
        surface.kind = Kind.FLOOR
    elif surface.ny < rules.ceiling_normal:
        surface.kind = Kind.CEILING
    else:
        surface.kind = Kind.WALL
        if abs(surface.nx) > _X_FACING_NORMAL:
            surface.traits |= Trait.X_FACING


@kernel
def _priority_at(surface: Surface, y: int) -> int:
    if surface.kind == Kind.CEILING:
        return wrap16(-y)
    return 0 if surface.kind == Kind.WALL else y


@kernel
def priority(surface: Surface, switches: int) -> int:
    """A cell lists its surfaces by falling priority, and in load order among equals."""
    # Quirk(first-hit-ordering): in the reference only the first vertex counts, so a lower floor can hide a nearer one.
    return _priority_at(surface, int(surface.upper) if switches & Switch.HACKER else surface.a.y)


@kernel
def entry_priority(surface: Surface, switches: int) -> int:
    """A new surface goes before the first listed one whose `priority` is less than this."""
    # Quirk(unsorted-lists): with sm64coopdx's fixes the two differ, so the order depends on all that a cell holds.
    return _priority_at(surface, int(surface.upper) if switches & Switch.NEAREST_SURFACE else surface.a.y)


@Entry
@kernel
def derive_all(surfaces: int, count: int, rules_address: int, priorities: int) -> None:
    rules = RulesRow.at(rules_address, 0)
    for index in range(count):
        surface = Surface.at(surfaces, index)
        derive(surface, rules)
        Int.at(priorities, index).value = priority(surface, rules.switches)
