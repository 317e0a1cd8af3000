"""The steps under classic rules, exact to the bit: the reference's, with what each fork changes in them."""

from quarterstep.character.body import Stage, clear_contact, has, heading, set_speed
from quarterstep.character.catalog import Action, Does
from quarterstep.character.steps.contacts import (
    WATER_PLANE,
    adopt,
    ceiling_at,
    floor_at,
    hang_from_ledge,
    ledge_behind,
    probe_at,
    push_out,
    remember,
    walls_passed,
)
from quarterstep.character.steps.fork_reactions import (
    grab_best_ledge,
    grab_first_ledge,
    meet_walls_in_air,
    meet_walls_on_ground,
    remember_pick,
)
from quarterstep.character.steps.results import Air, Grab, Ground, Hang, Water, wall_in_air, wall_on_ground
from quarterstep.character.steps.trail import Probe, StepKind, note_attempt
from quarterstep.collision.classic.fork_walls import find_walls_in_turn
from quarterstep.collision.classic.grid import surface_at
from quarterstep.collision.classic.pushes import Travel
from quarterstep.collision.classic.queries import find_square_walls
from quarterstep.collision.classic.shortcuts import (
    NOT_PLAIN,
    is_above_walls,
    is_near_a_wall,
    lists_a_ceiling,
    open_floor,
    plain_ceiling,
    plain_cell,
    plain_floor,
    plain_push,
    stays_well_inside,
)
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.classic.water import box_level, find_level, may_be_wet
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.angles import HALF_TURN, QUARTER_TURN, angle_between, angle_of
from quarterstep.numeric.kernels import f32, inlined, kernel, outlined, sqrt
from quarterstep.numeric.primitives import address_in
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import CROUCHED_HEIGHT, HEIGHT, Body, Sense

DROP = f32(100)  # A floor this far below still holds a character that is on the ground.
_HACKER_HANGING_HEIGHT = f32(144)
_FASTEST_BOUNCE = f32(500)

Feeler = tuple[float, float]  # The height above the feet, and the radius, of a wall query.
Felt = tuple[float, float, int, int, Probe]  # The x and z after two pushes, each push's wall, and the probe there.
Point = tuple[float, float, float]


@kernel
def _height(body: Body, switches: int) -> float:
    """How tall the character is to ground and air steps."""
    return CROUCHED_HEIGHT if switches & Switch.COOP and body.was & Does.CROUCHES else HEIGHT


@kernel
def hanging_height(stage: Stage) -> float:
    """How far under a ceiling the feet of a character that hangs from it are."""
    return _HACKER_HANGING_HEIGHT if has(stage, Switch.HACKER) else HEIGHT


@inlined
@kernel
def _probe_in(body: Body, stage: Stage, cell: int, x: float, y: float, z: float) -> Probe:
    """`probe_at`, by the shortcuts if the point's cell is plain."""
    if cell != NOT_PLAIN:
        floor, floor_height = plain_floor(stage.space.grid, cell, x, y, z)
        if floor >= 0:
            ceiling, ceiling_height = plain_ceiling(stage.space.grid, cell, x, floor_height + 80.0, z)
            return floor, floor_height, ceiling, ceiling_height
    return probe_at(body, stage, x, y, z)


@inlined
@kernel
def _push_in(
    body: Body, stage: Stage, cell: int, x: float, y: float, z: float, radius: float
) -> tuple[float, float, int, int]:
    """`push_out`, by the shortcut if the point's cell is plain. It also gives the cell in which the point ends."""
    if cell == NOT_PLAIN:
        x, z, wall = push_out(body, stage, x, y, z, radius)
    else:
        x, z, wall = plain_push(stage.space.grid, cell, x, y, z, radius, walls_passed(body))
    return x, z, wall, cell if wall < 0 else plain_cell(stage.space.grid, x, z)


@kernel
def _ground_travel(body: Body) -> Travel:
    x, z = body.floor.ny * (body.vx / 4.0), body.floor.ny * (body.vz / 4.0)
    size = sqrt(x * x + z * z)
    return (True, x / size, z / size) if size > 0.0 else (True, 0.0, 0.0)


@outlined
@kernel
def _feel_in_a_fork(body: Body, stage: Stage, point: Point, feelers: tuple[Feeler, Feeler], kind: int) -> Felt:
    """`_feel`, which also leaves all the walls of each push in `stage.first_walls` and `stage.walls`."""
    (x, y, z), grid, skip = point, stage.space.grid, walls_passed(body)
    rounded = has(stage, Switch.ROUNDED_WALLS) and kind != StepKind.AIR
    cell = plain_cell(grid, x, z)
    for number in range(2):
        walls, (rise, radius) = stage.walls if number else stage.first_walls, feelers[number]
        feeler = x, y + rise, z
        if cell != NOT_PLAIN and not is_near_a_wall(grid, cell, feeler, radius, rounded):
            walls.count, walls.last = 0, -1
            continue
        if rounded or has(stage, Switch.HACKER):
            travel = _ground_travel(body) if rounded and kind == StepKind.GROUND else (False, 0.0, 0.0)
            find_walls_in_turn(address_in(grid), address_in(walls), feeler, radius, skip, travel, cell != NOT_PLAIN)
        else:
            find_square_walls(grid, walls, x, y + rise, z, radius, skip)
        x, z = walls.x, walls.z
        cell = plain_cell(grid, x, z)
    if cell != NOT_PLAIN and not lists_a_ceiling(grid, cell):
        floor, height = plain_floor(grid, cell, x, y, z)
        if floor >= 0:
            return x, z, stage.first_walls.last, stage.walls.last, (floor, height, -1, grid.rules.highest)
    return x, z, stage.first_walls.last, stage.walls.last, probe_at(body, stage, x, y, z)


@inlined
@kernel
def _feel(body: Body, stage: Stage, switches: int, point: Point, first: Feeler, second: Feeler, kind: int) -> Felt:
    """Push a point out of the walls twice, and probe there. `kind` is that of the step, or -1 for none."""
    if switches:
        return _feel_in_a_fork(body, stage, point, (first, second), kind)
    x, y, z = point
    x, z, first_wall, cell = _push_in(body, stage, plain_cell(stage.space.grid, x, z), x, y + first[0], z, first[1])
    x, z, second_wall, cell = _push_in(body, stage, cell, x, y + second[0], z, second[1])
    return x, z, first_wall, second_wall, _probe_in(body, stage, cell, x, y, z)


@inlined
@kernel
def _with_water(body: Body, stage: Stage, x: float, z: float, found: Probe) -> Probe:
    floor, floor_height, ceiling, ceiling_height = found
    if body.does & Does.WALKS_ON_WATER and floor >= 0:
        level = find_level(address_in(stage.space.grid), x, body.y, z, False)
        if floor_height < level:
            floor, floor_height = WATER_PLANE, level
    return floor, floor_height, ceiling, ceiling_height


@outlined
@kernel
def _levels(body: Body, stage: Stage) -> tuple[float, float]:
    """Of the water and of the gas."""
    grid, x, y, z = stage.space.grid, body.x, body.y, body.z
    if has(stage, Switch.HACKER):
        return find_level(address_in(grid), x, y, z, False), find_level(address_in(grid), x, y, z, True)
    return box_level(grid, x, z, False, 0.0), box_level(grid, x, z, True, 0.0)


@inlined
@kernel
def _take_in(body: Body, stage: Stage, found: Probe) -> None:
    floor, floor_height, ceiling, body.ceiling_height = found
    adopt(body, stage, floor, floor_height)
    remember(body.ceiling, stage, ceiling)
    grid = stage.space.grid
    water_level = gas_level = grid.rules.lowest
    if may_be_wet(grid, body.x, body.z):
        water_level, gas_level = _levels(body, stage)
    body.water_level = water_level
    body.senses = Sense.LOST if floor < 0 else Sense.IN_GAS if body.y < gas_level - 100.0 else 0


@outlined
@kernel
def classic_look_around(body: Body, stage: Stage) -> None:
    """Remember the floor, ceiling and water here."""
    _take_in(body, stage, probe_at(body, stage, body.x, body.y, body.z))


@outlined
@kernel
def _start_among_clutter(body: Body, stage: Stage) -> None:
    switches, here = stage.space.grid.rules.switches, (body.x, body.y, body.z)
    body.x, body.z, _, _, found = _feel(body, stage, switches, here, (60.0, 50.0), (30.0, 24.0), -1)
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
            _take_in(body, stage, (floor, height, -1, grid.rules.highest))
            body.floor_angle = Surface.at(grid.statics, floor).heading
            return
    _start_among_clutter(body, stage)
    if body.floor.index >= 0:
        body.floor_angle = heading(body.floor)


@outlined
@kernel
def _meet_bounds(body: Body, stage: Stage) -> None:
    if has(stage, Switch.BOUNCY_BOUNDS):
        body.yaw = wrap16(body.yaw + HALF_TURN)
        set_speed(body, min(max(1.5 * body.speed, -_FASTEST_BOUNCE), _FASTEST_BOUNCE))


@inlined
@kernel
def _ground_quarter(body: Body, stage: Stage, switches: int) -> tuple[int, bool]:
    # Quirk(tunnelling): only the end point is tested, so a quarter longer than twice the radius can cross a wall.
    x, y, z = aim = body.x + body.floor.ny * (body.vx / 4.0), body.y, body.z + body.floor.ny * (body.vz / 4.0)
    x, z, _, wall, found = _feel(body, stage, switches, aim, (30.0, 24.0), (60.0, 50.0), StepKind.GROUND)
    heeds_all = switches & Switch.ALL_WALLS != 0
    if not heeds_all:
        remember(body.wall, stage, wall)
    elif switches & Switch.COOP_FIXES:
        remember_pick(body, stage, stage.walls, switches & Switch.ROUNDED_WALLS != 0)
    floor, floor_height, _, ceiling_height = found = _with_water(body, stage, x, z, found)
    if stage.trail:
        note_attempt(stage, StepKind.GROUND, aim, found, wall)
    if floor == -1:
        _meet_bounds(body, stage)
        return Ground.HIT_WALL, False
    leaves = y > floor_height + DROP
    if not leaves:
        y = floor_height
    if y + _height(body, switches) >= ceiling_height:
        return Ground.HIT_WALL, False
    body.x, body.y, body.z = x, y, z
    adopt(body, stage, floor, floor_height)
    if leaves:
        return Ground.LEFT, False
    return meet_walls_on_ground(body, stage) if heeds_all else wall_on_ground(body), True


@outlined
@kernel
def classic_ground_quarter(body: Body, stage: Stage) -> tuple[int, bool]:
    """A quarter of a ground step: its result, and whether the step goes on."""
    # With a constant 0 the compiler leaves all the forks' tests out of the reference's copy.
    switches = stage.space.grid.rules.switches
    return _ground_quarter(body, stage, switches) if switches else _ground_quarter(body, stage, 0)


@kernel
def _move_vertically(body: Body, y: float, blocked: int) -> int:
    """What is left of a quarter whose destination is out of bounds or under a ceiling: a landing, or `blocked`."""
    if y <= body.floor_height:
        body.y = body.floor_height
        return Air.LANDED
    body.y = y
    return blocked


@kernel
def _hangs(body: Body, stage: Stage, grabs: int, ceiling: int) -> bool:
    """Whether a character that has risen into a ceiling takes hold of it."""
    if not has(stage, Switch.HACKER):
        # Quirk(stale-ceiling): this is the ceiling from the start of the tick, not the one just hit.
        return grabs & Grab.CEILING != 0 and body.ceiling.traits & Trait.HANGABLE != 0
    if has(stage, Switch.ANY_JUMP_HANGS):
        may = body.previous != Action.CEILING_GRAB and body.previous != Action.CEILING_MOVE
    else:
        may = grabs & Grab.CEILING != 0
    return may and ceiling >= 0 and surface_at(stage.space.grid, ceiling).traits & Trait.HANGABLE != 0


@outlined
@kernel
def _grabs_ledge(body: Body, stage: Stage, wall: int, point: Point, tall: float) -> bool:
    if has(stage, Switch.COOP_FIXES):
        return grab_first_ledge(body, stage, point, tall)
    surface = surface_at(stage.space.grid, wall)
    floor, ledge = ledge_behind(body, stage, surface, point, tall)
    if floor < 0 or not ledge[1] - point[1] > 100.0:
        return False
    hang_from_ledge(body, stage, surface, floor, ledge)
    return True


@inlined
@kernel
def _air_quarter(body: Body, stage: Stage, switches: int, grabs: int) -> int:
    hacker, tall = switches & Switch.HACKER != 0, _height(body, switches)
    if not hacker:
        # Quirk(stale-wall-result): each quarter forgets the wall, although the step may report an earlier one's hit.
        clear_contact(body.wall)
    aim_x, y, aim_z = aim = body.x + body.vx / 4.0, body.y + body.vy / 4.0, body.z + body.vz / 4.0
    x, z, upper, lower, found = _feel(body, stage, switches, aim, (150.0, 50.0), (30.0, 50.0), StepKind.AIR)
    floor, floor_height, ceiling, ceiling_height = found = _with_water(body, stage, x, z, found)
    if stage.trail:
        note_attempt(stage, StepKind.AIR, aim, found, upper if upper >= 0 else lower)
    if floor == -1:
        if y > body.floor_height:
            _meet_bounds(body, stage)
        return _move_vertically(body, y, Air.HIT_WALL)
    if y <= floor_height:
        # Quirk(pedro-spots): a gap too low to enter still counts as a landing, at the old x and z.
        if ceiling_height - floor_height > tall:
            body.x, body.z = x, z
            adopt(body, stage, floor, floor_height)
        body.y = floor_height
        return Air.LANDED
    if y + tall > ceiling_height:
        if not body.vy >= 0.0:
            return _move_vertically(body, y, Air.HIT_CEILING if hacker else Air.HIT_WALL)
        body.vy = 0.0
        return Air.GRABBED_CEILING if _hangs(body, stage, grabs, ceiling) else Air.NONE
    at_ledge = grabs & Grab.LEDGE != 0 and lower >= 0 and upper < 0
    if at_ledge:
        pushed_back = (x - aim_x) * body.vx + (z - aim_z) * body.vz <= 0.0
        if hacker:
            return grab_best_ledge(body, stage, (x, y, z), found, pushed_back)
        if body.vy <= 0.0 and pushed_back and _grabs_ledge(body, stage, lower, (x, y, z), tall):
            return Air.GRABBED_LEDGE
    body.x, body.y, body.z = x, y, z
    adopt(body, stage, floor, floor_height)
    if at_ledge:
        return Air.NONE
    if switches & Switch.ALL_WALLS:
        return meet_walls_in_air(body, stage)
    remember(body.wall, stage, upper if upper >= 0 else lower)
    return wall_in_air(body)


@outlined
@kernel
def classic_air_quarter(body: Body, stage: Stage, grabs: int) -> int:
    switches = stage.space.grid.rules.switches
    return _air_quarter(body, stage, switches, grabs) if switches else _air_quarter(body, stage, 0, grabs)


@kernel
def classic_swim_to(body: Body, stage: Stage, aim_x: float, y: float, aim_z: float) -> int:
    x, z, wall = push_out(body, stage, aim_x, y + 10.0, aim_z, 110.0)
    floor, floor_height, _, ceiling_height = found = probe_at(body, stage, x, y, z)
    if stage.trail:
        note_attempt(stage, StepKind.WATER, (aim_x, y, aim_z), found, wall)
    if floor < 0:
        return Water.CANCELLED
    room, hacker = ceiling_height - floor_height, has(stage, Switch.HACKER)
    if y >= floor_height and ceiling_height - y >= HEIGHT:
        result = Water.HIT_WALL if wall >= 0 else Water.NONE
    elif room < HEIGHT or (hacker and room == HEIGHT and y >= floor_height):
        return Water.CANCELLED
    elif not y >= floor_height:
        y, result = floor_height, Water.HIT_FLOOR
    elif hacker and y < ceiling_height - HEIGHT:
        result = Water.NONE  # Only rounding leads here.
    else:
        # Quirk(ceiling-down-warp): however far below the ceiling is, the swimmer is put under it.
        y, result = ceiling_height - HEIGHT, Water.HIT_CEILING
    body.x, body.y, body.z = x, y, z
    adopt(body, stage, floor, floor_height)
    return result


@kernel
def classic_hang_to(body: Body, stage: Stage, aim_x: float, aim_z: float) -> int:
    x, z, wall = push_out(body, stage, aim_x, body.y + 50.0, aim_z, 50.0)
    remember(body.wall, stage, stage.walls.wall0 if wall >= 0 and has(stage, Switch.HACKER) else wall)
    floor, floor_height, ceiling, ceiling_height = found = probe_at(body, stage, x, body.y, z)
    if stage.trail:
        note_attempt(stage, StepKind.HANG, (aim_x, body.y, aim_z), found, wall)
    tall = hanging_height(stage)
    rise = ceiling_height - (body.y + tall)
    if floor < 0:
        return Hang.BLOCKED
    if ceiling < 0:
        return Hang.LET_GO
    if ceiling_height - floor_height <= tall:
        return Hang.BLOCKED
    if not surface_at(stage.space.grid, ceiling).traits & Trait.HANGABLE or rise > 30.0:
        return Hang.LET_GO
    if rise < -30.0:
        return Hang.BLOCKED
    body.x, body.y, body.z = x, body.ceiling_height - tall, z
    adopt(body, stage, floor, floor_height)
    remember(body.ceiling, stage, ceiling)
    body.ceiling_height = ceiling_height
    return Hang.MOVED


@kernel
def classic_fit_at(body: Body, stage: Stage, point: Point) -> tuple[bool, float, float]:
    """Go to a point, clear of walls. Gives whether there were any, and the heights of the ceiling and the floor."""
    x, y, z = point
    x, z, upper = push_out(body, stage, x, y + 60.0, z, 50.0)
    x, z, lower = push_out(body, stage, x, y + 30.0, z, 24.0)
    body.x, body.y, body.z = x, y, z
    ceiling_height = ceiling_at(body, stage, x, y, y, z)[1]
    floor_height = floor_at(body, stage, x, min(y, ceiling_height - HEIGHT), z)[1]
    return upper >= 0 or lower >= 0, ceiling_height, floor_height


@kernel
def classic_lower_onto_ledge(body: Body, stage: Stage) -> bool:
    cell = plain_cell(stage.space.grid, body.x, body.z)
    if cell != NOT_PLAIN and is_above_walls(stage.space.grid, cell, body.y - 10.0):
        return False
    x, z, wall = push_out(body, stage, body.x, body.y - 10.0, body.z, 10.0)
    if wall < 0:
        return False
    surface = surface_at(stage.space.grid, wall)
    floor, height = floor_at(body, stage, x, body.y, z)
    outward = angle_of(surface.nz, surface.nx)
    if floor < 0 or not body.y - height > HEIGHT or angle_between(outward, body.yaw) >= QUARTER_TURN:
        return False
    body.x, body.z = x - 20.0 * surface.nx, z - 20.0 * surface.nz
    body.pitch, body.yaw = 0, wrap16(outward + HALF_TURN)
    return True
