"""The steps under classic rules, exact to the bit."""

from quarterstep.character.body import Stage, clear_contact, heading
from quarterstep.character.catalog import Does
from quarterstep.character.steps.results import Air, Grab, Ground, Hang, Water, wall_in_air, wall_on_ground
from quarterstep.character.steps.trail import Probe, StepKind, note_attempt
from quarterstep.collision.classic.dynamic import Platform, carry
from quarterstep.collision.classic.grid import surface_at
from quarterstep.collision.classic.queries import (
    NO_CEILING,
    NO_WATER,
    find_ceiling,
    find_floor,
    find_level,
    find_walls,
    may_be_in_a_box,
)
from quarterstep.collision.classic.shortcuts import (
    NOT_PLAIN,
    is_above_walls,
    open_floor,
    plain_ceiling,
    plain_cell,
    plain_floor,
    plain_push,
    stays_well_inside,
)
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.surface_types import Grip, Trait
from quarterstep.numeric.angles import HALF_TURN, QUARTER_TURN, angle_between, angle_of
from quarterstep.numeric.kernels import f32, inlined, kernel, outlined
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import HEIGHT, Body, Contact, Power, Sense

WATER_PLANE = -2
DROP = f32(100)  # A floor this far below still holds a character that is on the ground.

Feeler = tuple[float, float]  # The height above the feet, and the radius, of a wall query.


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
def _adopt(body: Body, stage: Stage, floor: int, height: float) -> None:
    remember(body.floor, stage, floor)
    body.floor_height = height


@outlined
@kernel
def floor_at(stage: Stage, x: float, y: float, z: float) -> tuple[int, float]:
    grid = stage.space.grid
    cell = plain_cell(grid, x, z)
    if cell != NOT_PLAIN:
        floor, height = plain_floor(grid, cell, x, y, z)
        if floor >= 0:
            return floor, height
    return find_floor(grid, x, y, z, Trait.CAMERA_ONLY, False)


@kernel
def _walls_passed(body: Body) -> int:
    return Trait.CAMERA_ONLY | (Trait.VANISH_PASSES if body.powers & Power.VANISH else 0)


@outlined
@kernel
def push_out(body: Body, stage: Stage, x: float, y: float, z: float, radius: float) -> tuple[float, float, int]:
    """A point's x and z pushed out of walls, and the last wall recorded."""
    find_walls(stage.space.grid, stage.walls, x, y, z, radius, _walls_passed(body))
    return stage.walls.x, stage.walls.z, stage.walls.last


@outlined
@kernel
def _probe(stage: Stage, x: float, y: float, z: float) -> Probe:
    floor, floor_height = floor_at(stage, x, y, z)
    # Quirk(exposed-ceilings): the ceiling is sought from the floor, so one with no floor over it blocks at any height.
    ceiling, ceiling_height = find_ceiling(stage.space.grid, x, floor_height + 80.0, z, Trait.CAMERA_ONLY)
    return floor, floor_height, ceiling, ceiling_height


@inlined
@kernel
def _probe_in(stage: Stage, cell: int, x: float, y: float, z: float) -> Probe:
    """`_probe`, by the shortcuts if the point's cell is plain."""
    if cell != NOT_PLAIN:
        floor, floor_height = plain_floor(stage.space.grid, cell, x, y, z)
        if floor >= 0:
            ceiling, ceiling_height = plain_ceiling(stage.space.grid, cell, x, floor_height + 80.0, z)
            return floor, floor_height, ceiling, ceiling_height
    return _probe(stage, x, y, z)


@inlined
@kernel
def _push_in(
    body: Body, stage: Stage, cell: int, x: float, y: float, z: float, radius: float
) -> tuple[float, float, int, int]:
    """`push_out`, by the shortcut if the point's cell is plain. It also gives the cell in which the point ends."""
    if cell == NOT_PLAIN:
        x, z, wall = push_out(body, stage, x, y, z, radius)
    else:
        x, z, wall = plain_push(stage.space.grid, cell, x, y, z, radius, _walls_passed(body))
    return x, z, wall, cell if wall < 0 else plain_cell(stage.space.grid, x, z)


@inlined
@kernel
def _feel(
    body: Body, stage: Stage, x: float, y: float, z: float, first: Feeler, second: Feeler
) -> tuple[float, float, int, int, Probe]:
    """Push a point out of the walls twice, and probe there. Gives its x and z, each push's wall, and the probe."""
    x, z, first_wall, cell = _push_in(body, stage, plain_cell(stage.space.grid, x, z), x, y + first[0], z, first[1])
    x, z, second_wall, cell = _push_in(body, stage, cell, x, y + second[0], z, second[1])
    return x, z, first_wall, second_wall, _probe_in(stage, cell, x, y, z)


@inlined
@kernel
def _with_water(body: Body, stage: Stage, x: float, z: float, found: Probe) -> Probe:
    floor, floor_height, ceiling, ceiling_height = found
    if body.does & Does.WALKS_ON_WATER and floor >= 0:
        level = find_level(stage.space.grid, x, z, False)
        if floor_height < level:
            floor, floor_height = WATER_PLANE, level
    return floor, floor_height, ceiling, ceiling_height


@kernel
def ride(body: Body, stage: Stage) -> None:
    """Move with the platform that the last tick ended on."""
    if body.platform >= 0:
        platform = Platform.at(stage.space.grid.platforms, body.platform)
        body.x, body.y, body.z = carry(platform, body.x, body.y, body.z)
        body.yaw = wrap16(body.yaw + platform.yaw_rate)


@kernel
def board(body: Body, stage: Stage) -> None:
    """Note the platform underfoot at the end of a tick."""
    body.platform = -1
    if stage.space.grid.platform_count and plain_cell(stage.space.grid, body.x, body.z) == NOT_PLAIN:
        floor, height = floor_at(stage, body.x, body.y, body.z)
        if floor >= 0 and abs(body.y - height) < 4.0:
            body.platform = surface_at(stage.space.grid, floor).owner


@inlined
@kernel
def _take_in(body: Body, stage: Stage, found: Probe) -> None:
    floor, floor_height, ceiling, body.ceiling_height = found
    _adopt(body, stage, floor, floor_height)
    remember(body.ceiling, stage, ceiling)
    grid, water_level, gas_level = stage.space.grid, NO_WATER, NO_WATER
    if may_be_in_a_box(grid, body.x, body.z):
        water_level, gas_level = find_level(grid, body.x, body.z, False), find_level(grid, body.x, body.z, True)
    body.water_level = water_level
    body.senses = Sense.LOST if floor < 0 else Sense.IN_GAS if body.y < gas_level - 100.0 else 0


@outlined
@kernel
def classic_look_around(body: Body, stage: Stage) -> None:
    """Remember the floor, ceiling and water here."""
    _take_in(body, stage, _probe(stage, body.x, body.y, body.z))


@outlined
@kernel
def _start_among_clutter(body: Body, stage: Stage) -> None:
    body.x, body.z, _, _, found = _feel(body, stage, body.x, body.y, body.z, (60.0, 50.0), (30.0, 24.0))
    _take_in(body, stage, found)
    if body.floor.index < 0:
        body.x, body.y, body.z = body.safe_x, body.safe_y, body.safe_z
        classic_look_around(body, stage)


@kernel
def classic_start_frame(body: Body, stage: Stage) -> None:
    grid = stage.space.grid
    if stays_well_inside(grid, body.x, body.y, body.z, 0.0):
        floor, height = open_floor(grid, body.x, body.y, body.z)
        if floor >= 0:
            _take_in(body, stage, (floor, height, -1, NO_CEILING))
            body.floor_angle = Surface.at(grid.statics, floor).heading
            return
    _start_among_clutter(body, stage)
    if body.floor.index >= 0:
        body.floor_angle = heading(body.floor)


@outlined
@kernel
def classic_ground_quarter(body: Body, stage: Stage) -> tuple[int, bool]:
    """A quarter of a ground step: its result, and whether the step goes on."""
    # Quirk(tunnelling): only the end point is tested, so a quarter longer than twice the radius can cross a wall.
    x, y, z = aim = body.x + body.floor.ny * (body.vx / 4.0), body.y, body.z + body.floor.ny * (body.vz / 4.0)
    x, z, _, wall, found = _feel(body, stage, x, y, z, (30.0, 24.0), (60.0, 50.0))
    remember(body.wall, stage, wall)
    floor, floor_height, _, ceiling_height = found = _with_water(body, stage, x, z, found)
    if stage.trail:
        note_attempt(stage, StepKind.GROUND, aim, found, wall)
    leaves = y > floor_height + DROP
    if not leaves:
        y = floor_height
    if floor == -1 or y + HEIGHT >= ceiling_height:
        return Ground.HIT_WALL, False
    body.x, body.y, body.z = x, y, z
    _adopt(body, stage, floor, floor_height)
    return (Ground.LEFT, False) if leaves else (wall_on_ground(body), True)


@kernel
def _move_vertically(body: Body, y: float) -> int:
    """What is left of a quarter whose destination is out of bounds or under a ceiling."""
    if y <= body.floor_height:
        body.y = body.floor_height
        return Air.LANDED
    body.y = y
    return Air.HIT_WALL


@kernel
def _grab_ledge(body: Body, stage: Stage, wall: int, x: float, y: float, z: float) -> bool:
    surface = surface_at(stage.space.grid, wall)
    x, z = x - surface.nx * 60.0, z - surface.nz * 60.0
    # Quirk(glitchy-ledge-grab): the search starts 160 up and reaches 78 more, so it can pick a floor 238 above.
    floor, height = floor_at(stage, x, y + HEIGHT, z)
    if floor < 0 or not height - y > 100.0:
        return False
    body.x, body.y, body.z = x, height, z
    _adopt(body, stage, floor, height)
    body.floor_angle = heading(body.floor)
    body.pitch, body.yaw = 0, wrap16(angle_of(surface.nz, surface.nx) + HALF_TURN)
    return True


@outlined
@kernel
def classic_air_quarter(body: Body, stage: Stage, grabs: int) -> int:
    # Quirk(stale-wall-result): each quarter forgets the wall, although the step may report an earlier quarter's hit.
    clear_contact(body.wall)
    aim_x, y, aim_z = body.x + body.vx / 4.0, body.y + body.vy / 4.0, body.z + body.vz / 4.0
    x, z, upper, lower, found = _feel(body, stage, aim_x, y, aim_z, (150.0, 50.0), (30.0, 50.0))
    floor, floor_height, _, ceiling_height = found = _with_water(body, stage, x, z, found)
    if stage.trail:
        note_attempt(stage, StepKind.AIR, (aim_x, y, aim_z), found, upper if upper >= 0 else lower)
    if floor == -1:
        return _move_vertically(body, y)
    if y <= floor_height:
        # Quirk(pedro-spots): a gap too low to enter still counts as a landing, at the old x and z.
        if ceiling_height - floor_height > HEIGHT:
            body.x, body.z = x, z
            _adopt(body, stage, floor, floor_height)
        body.y = floor_height
        return Air.LANDED
    if y + HEIGHT > ceiling_height:
        if not body.vy >= 0.0:
            return _move_vertically(body, y)
        body.vy = 0.0
        # Quirk(stale-ceiling): this is the ceiling from the start of the tick, not the one just hit.
        return Air.GRABBED_CEILING if grabs & Grab.CEILING and body.ceiling.traits & Trait.HANGABLE else Air.NONE
    at_ledge = grabs & Grab.LEDGE != 0 and lower >= 0 and upper < 0
    if at_ledge and body.vy <= 0.0 and (x - aim_x) * body.vx + (z - aim_z) * body.vz <= 0.0:
        if _grab_ledge(body, stage, lower, x, y, z):
            return Air.GRABBED_LEDGE
    body.x, body.y, body.z = x, y, z
    _adopt(body, stage, floor, floor_height)
    if at_ledge:
        return Air.NONE
    remember(body.wall, stage, upper if upper >= 0 else lower)
    return wall_in_air(body)


@kernel
def classic_swim_to(body: Body, stage: Stage, aim_x: float, y: float, aim_z: float) -> int:
    x, z, wall = push_out(body, stage, aim_x, y + 10.0, aim_z, 110.0)
    floor, floor_height, _, ceiling_height = found = _probe(stage, x, y, z)
    if stage.trail:
        note_attempt(stage, StepKind.WATER, (aim_x, y, aim_z), found, wall)
    if floor < 0:
        return Water.CANCELLED
    if y >= floor_height and ceiling_height - y >= HEIGHT:
        result = Water.HIT_WALL if wall >= 0 else Water.NONE
    elif ceiling_height - floor_height < HEIGHT:
        return Water.CANCELLED
    elif y >= floor_height:
        # Quirk(ceiling-down-warp): however far below the ceiling is, the swimmer is put under it.
        y, result = ceiling_height - HEIGHT, Water.HIT_CEILING
    else:
        y, result = floor_height, Water.HIT_FLOOR
    body.x, body.y, body.z = x, y, z
    _adopt(body, stage, floor, floor_height)
    return result


@kernel
def classic_hang_to(body: Body, stage: Stage, aim_x: float, aim_z: float) -> int:
    x, z, wall = push_out(body, stage, aim_x, body.y + 50.0, aim_z, 50.0)
    remember(body.wall, stage, wall)
    floor, floor_height, ceiling, ceiling_height = found = _probe(stage, x, body.y, z)
    if stage.trail:
        note_attempt(stage, StepKind.HANG, (aim_x, body.y, aim_z), found, wall)
    rise = ceiling_height - (body.y + HEIGHT)
    if floor < 0:
        return Hang.BLOCKED
    if ceiling < 0:
        return Hang.LET_GO
    if ceiling_height - floor_height <= HEIGHT:
        return Hang.BLOCKED
    if not surface_at(stage.space.grid, ceiling).traits & Trait.HANGABLE or rise > 30.0:
        return Hang.LET_GO
    if rise < -30.0:
        return Hang.BLOCKED
    body.x, body.y, body.z = x, body.ceiling_height - HEIGHT, z
    _adopt(body, stage, floor, floor_height)
    remember(body.ceiling, stage, ceiling)
    body.ceiling_height = ceiling_height
    return Hang.MOVED


@kernel
def classic_lower_onto_ledge(body: Body, stage: Stage) -> bool:
    cell = plain_cell(stage.space.grid, body.x, body.z)
    if cell != NOT_PLAIN and is_above_walls(stage.space.grid, cell, body.y - 10.0):
        return False
    x, z, wall = push_out(body, stage, body.x, body.y - 10.0, body.z, 10.0)
    if wall < 0:
        return False
    surface = surface_at(stage.space.grid, wall)
    floor, height = floor_at(stage, x, body.y, z)
    outward = angle_of(surface.nz, surface.nx)
    if floor < 0 or not body.y - height > HEIGHT or angle_between(outward, body.yaw) >= QUARTER_TURN:
        return False
    body.x, body.z = x - 20.0 * surface.nx, z - 20.0 * surface.nz
    body.pitch, body.yaw = 0, wrap16(outward + HALF_TURN)
    return True
