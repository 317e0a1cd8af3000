"""Classic surfaces: integer triangles with the planes and edge equations that the queries test."""

from enum import IntEnum

from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.angles import angle_of
from quarterstep.numeric.kernels import Entry, f32, f64, kernel, sqrt
from quarterstep.numeric.records import F32, I32, Int, Record
from quarterstep.numeric.scalars import wrap16, wrap32

# The reference compares float32 normals with these in float64.
LEAST_FLOOR_NORMAL = f64(0.01)
_X_FACING_NORMAL = f64(0.707)


class Kind(IntEnum):
    FLOOR = 0
    CEILING = 1
    WALL = 2
    DEGENERATE = 3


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
def _set_edge(edge: Edge, start: Corner, end: Corner) -> None:
    dx, dz = int(end.x) - int(start.x), int(end.z) - int(start.z)
    edge.per_x = dz
    edge.per_z = -dx
    edge.constant = wrap32(int(start.z) * dx - int(start.x) * dz)


@kernel
def derive(surface: Surface) -> None:
    """Work out the rest of a surface from its corners."""
    a, b, c = surface.a, surface.b, surface.c
    ux, uy, uz = int(b.x - a.x), int(b.y - a.y), int(b.z - a.z)
    vx, vy, vz = int(c.x - b.x), int(c.y - b.y), int(c.z - b.z)
    # Quirk(huge-triangles): the cross product wraps at 32 bits, which can flip the normal.
    cx, cy, cz = f32(wrap32(uy * vz - uz * vy)), f32(wrap32(uz * vx - ux * vz)), f32(wrap32(ux * vy - uy * vx))
    size = sqrt(cx * cx + cy * cy + cz * cz)
    if size == 0.0:
        surface.kind = Kind.DEGENERATE
        return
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
    if surface.ny > LEAST_FLOOR_NORMAL:
        surface.kind = Kind.FLOOR
    elif surface.ny < -LEAST_FLOOR_NORMAL:
        surface.kind = Kind.CEILING
    else:
        surface.kind = Kind.WALL
        if abs(surface.nx) > _X_FACING_NORMAL:
            surface.traits |= Trait.X_FACING


@kernel
def priority(surface: Surface) -> int:
    """A cell lists its surfaces by falling priority, and in load order among equals."""
    # Quirk(first-hit-ordering): only the first vertex counts, so a lower floor can hide a nearer one.
    if surface.kind == Kind.FLOOR:
        return surface.a.y
    return wrap16(-surface.a.y) if surface.kind == Kind.CEILING else 0


@Entry
@kernel
def derive_all(surfaces: int, count: int, priorities: int) -> None:
    for index in range(count):
        surface = Surface.at(surfaces, index)
        derive(surface)
        Int.at(priorities, index).value = priority(surface)
