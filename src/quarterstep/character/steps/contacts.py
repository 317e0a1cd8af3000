"""What a classic step finds at a point, and how the body remembers it."""

from quarterstep.character.body import Stage, clear_contact, has, heading
from quarterstep.character.steps.trail import Probe
from quarterstep.collision.classic.grid import surface_at
from quarterstep.collision.classic.queries import find_ceiling, find_floor, find_walls
from quarterstep.collision.classic.shortcuts import NOT_PLAIN, plain_cell, plain_floor
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.rules import Switch, ceiling_search_height
from quarterstep.collision.surface_types import Grip, Trait
from quarterstep.numeric.angles import HALF_TURN
from quarterstep.numeric.kernels import inlined, kernel, outlined
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import Body, Contact, Power

WATER_PLANE = -2

Point = tuple[float, float, float]


@inlined
@kernel
def remember_surface(contact: Contact, surface: Surface, index: int) -> None:
    contact.index, contact.type, contact.traits, contact.owner = index, surface.type, surface.traits, surface.owner
    contact.nx, contact.ny, contact.nz = surface.nx, surface.ny, surface.nz
    contact.flow, contact.calm = wrap16(surface.force << 8), (surface.force >> 8) & 3


@inlined
@kernel
def remember(contact: Contact, stage: Stage, index: int) -> None:
    if index >= 0:
        remember_surface(contact, surface_at(stage.space.grid, index), index)
        return
    clear_contact(contact)
    if index == WATER_PLANE:
        contact.index, contact.type, contact.traits = WATER_PLANE, 0x13, Grip.VERY_SLIPPERY


@inlined
@kernel
def adopt(body: Body, stage: Stage, floor: int, height: float) -> None:
    remember(body.floor, stage, floor)
    body.floor_height = height
    if has(stage, Switch.HACKER):
        body.floor_angle = surface_at(stage.space.grid, floor).heading if floor >= 0 else 0


@kernel
def walls_passed(body: Body) -> int:
    return Trait.CAMERA_ONLY | (Trait.VANISH_PASSES if body.powers & Power.PASSES_WALLS else 0)


@kernel
def _floors_passed(body: Body, stage: Stage) -> int:
    """Ceilings too."""
    return walls_passed(body) if has(stage, Switch.VANISH_FLOORS) else Trait.CAMERA_ONLY


@outlined
@kernel
def floor_at(body: Body, stage: Stage, x: float, y: float, z: float) -> tuple[int, float]:
    grid = stage.space.grid
    cell = plain_cell(grid, x, z)
    if cell != NOT_PLAIN:
        floor, height = plain_floor(grid, cell, x, y, z)
        if floor >= 0:
            return floor, height
    return find_floor(grid, x, y, z, _floors_passed(body, stage), False)


@outlined
@kernel
def push_out(body: Body, stage: Stage, x: float, y: float, z: float, radius: float) -> tuple[float, float, int]:
    """A point's x and z pushed out of walls, and the last wall recorded. The rest are left in `stage.walls`."""
    find_walls(stage.space.grid, stage.walls, x, y, z, radius, walls_passed(body))
    return stage.walls.x, stage.walls.z, stage.walls.last


@kernel
def ceiling_at(body: Body, stage: Stage, x: float, floor_height: float, y: float, z: float) -> tuple[int, float]:
    grid = stage.space.grid
    start = ceiling_search_height(grid.rules.switches, floor_height, y)
    return find_ceiling(grid, x, start, z, _floors_passed(body, stage))


@outlined
@kernel
def probe_at(body: Body, stage: Stage, x: float, y: float, z: float) -> Probe:
    floor, floor_height = floor_at(body, stage, x, y, z)
    ceiling, ceiling_height = ceiling_at(body, stage, x, floor_height, y, z)
    return floor, floor_height, ceiling, ceiling_height


@kernel
def ledge_behind(body: Body, stage: Stage, wall: Surface, point: Point, tall: float) -> tuple[int, Point]:
    """The floor behind a wall that a character, which is so `tall`, would grab; and where."""
    x, z = point[0] - wall.nx * 60.0, point[2] - wall.nz * 60.0
    # Quirk(glitchy-ledge-grab): the search starts 160 up and reaches 78 more, so it can pick a floor 238 above.
    floor, height = floor_at(body, stage, x, point[1] + tall, z)
    return floor, (x, height, z)


@outlined
@kernel
def hang_from_ledge(body: Body, stage: Stage, wall: Surface, floor: int, ledge: Point) -> None:
    body.x, body.y, body.z = ledge
    adopt(body, stage, floor, ledge[1])
    body.floor_angle = heading(body.floor)
    body.pitch, body.yaw = 0, wrap16(wall.heading + HALF_TURN)
