"""What the forks' steps make of all the walls that a push has recorded. The reference heeds only the last."""

from quarterstep.character.body import Stage, has, heading
from quarterstep.character.steps.contacts import adopt, hang_from_ledge, ledge_behind, remember
from quarterstep.character.steps.results import Air, Ground, brushes, is_head_on
from quarterstep.character.steps.trail import Probe
from quarterstep.collision.classic.grid import surface_at
from quarterstep.collision.classic.pushes import MOST_RECORDED, Push, recorded_wall
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.angles import angle_between, cos, sin
from quarterstep.numeric.kernels import f32, kernel, outlined, sqrt
from quarterstep.state.body import HEIGHT, Body, Mark

_STEEPEST_LEDGE = f32(0.90630779)  # The cosine of 25 degrees.

Point = tuple[float, float, float]


@kernel
def _wall_at(stage: Stage, walls: Push, place: int) -> Surface:
    return surface_at(stage.space.grid, recorded_wall(walls, place))


@kernel
def _offer(body: Body, stage: Stage, index: int) -> int:
    """Remember a wall if it is met more squarely than the remembered one. Gives that angle if so, or else 0."""
    angle = min(angle_between(surface_at(stage.space.grid, index).heading, body.yaw), 0x7FFF)
    if angle <= (min(angle_between(heading(body.wall), body.yaw), 0x7FFF) if body.wall.index >= 0 else 0):
        return 0
    remember(body.wall, stage, index)
    return angle


@kernel
def _pick(body: Body, stage: Stage, walls: Push) -> int:
    if not (walls.count > 1 and has(stage, Switch.BEST_WALL)):
        return walls.last
    x, y, z = cos(body.pitch) * sin(body.yaw), sin(body.pitch), cos(body.pitch) * cos(body.yaw)
    size = sqrt(x * x + y * y + z * z)
    best, least = 0, 2.0
    for place in range(min(walls.count, MOST_RECORDED)):
        wall = _wall_at(stage, walls, place)
        facing = wall.nx * (x / size) + wall.ny * (y / size) + wall.nz * (z / size)
        if facing < least:
            best, least = place, facing
    return recorded_wall(walls, best)


@outlined
@kernel
def remember_pick(body: Body, stage: Stage, walls: Push, rounded: bool) -> None:
    """sm64coopdx's choice of a wall. After a `rounded` push its normal is the mean direction of the pushes."""
    remember(body.wall, stage, _pick(body, stage, walls))
    if rounded and walls.count:
        body.wall.nx, body.wall.nz = walls.sum_x / f32(walls.count), walls.sum_z / f32(walls.count)


@outlined
@kernel
def meet_walls_on_ground(body: Body, stage: Stage) -> int:
    """The result of a quarter that has moved."""
    for place in range(min(stage.walls.count, MOST_RECORDED)):
        if has(stage, Switch.HACKER):
            _offer(body, stage, recorded_wall(stage.walls, place))
        if not brushes(body, _wall_at(stage, stage.walls, place).heading):
            return Ground.HIT_WALL
    return Ground.NONE


@kernel
def _scan_for_best(body: Body, stage: Stage, walls: Push) -> int:
    result = int(Air.NONE)
    for place in range(min(walls.count, MOST_RECORDED)):
        if _wall_at(stage, walls, place).traits & Trait.BURNS:
            remember(body.wall, stage, recorded_wall(walls, place))
            return Air.HIT_LAVA
        if _offer(body, stage, recorded_wall(walls, place)) > stage.space.grid.rules.wall_kick_angle:
            body.marks |= Mark.HIT_WALL
            result = Air.HIT_WALL
    return result


@kernel
def _scan_for_first(body: Body, stage: Stage, walls: Push) -> int:
    remember_pick(body, stage, walls, False)
    nx, nz = body.wall.nx, body.wall.nz
    for place in range(min(walls.count, MOST_RECORDED)):
        wall = _wall_at(stage, walls, place)
        if wall.traits & Trait.BURNS or is_head_on(body, wall.heading):
            remember(body.wall, stage, recorded_wall(walls, place))
            body.wall.nx, body.wall.nz = nx, nz  # Bonks go by the pick's normal.
            if wall.traits & Trait.BURNS:
                return Air.HIT_LAVA
            body.marks |= Mark.HIT_WALL
            return Air.HIT_WALL
    return Air.NONE


@outlined
@kernel
def meet_walls_in_air(body: Body, stage: Stage) -> int:
    """The result of a quarter that has moved."""
    upper, lower = stage.first_walls, stage.walls
    if not has(stage, Switch.HACKER):
        return _scan_for_first(body, stage, upper if upper.count else lower)
    result = _scan_for_best(body, stage, upper)
    return result if result != Air.NONE else _scan_for_best(body, stage, lower)


@kernel
def _can_be_held(stage: Stage, floor: int) -> bool:
    if floor < 0:
        return False
    surface = surface_at(stage.space.grid, floor)
    too_steep = has(stage, Switch.NO_STEEP_LEDGES) and surface.ny < _STEEPEST_LEDGE
    return not (too_steep or surface.traits & Trait.NO_LEDGE)


@outlined
@kernel
def grab_first_ledge(body: Body, stage: Stage, point: Point, tall: float) -> bool:
    """sm64coopdx's grab, with its fixes, for a character that is so `tall`."""
    for place in range(min(stage.walls.count, MOST_RECORDED)):
        wall = _wall_at(stage, stage.walls, place)
        floor, ledge = ledge_behind(body, stage, wall, point, tall)
        if _can_be_held(stage, floor) and ledge[1] - point[1] > 100.0:
            hang_from_ledge(body, stage, wall, floor, ledge)
            return True
    return False


@outlined
@kernel
def grab_best_ledge(body: Body, stage: Stage, point: Point, found: Probe, pushed_back: bool) -> int:
    """HackerSM64's grab. It moves the character whatever comes of it, and gives the quarter's result."""
    result, chosen, least, ledge = int(Air.NONE), -1, 0.0, point
    for place in range(min(stage.walls.count, MOST_RECORDED) if not body.vy > 0.0 else 0):
        wall = _wall_at(stage, stage.walls, place)
        floor, ledge = ledge_behind(body, stage, wall, point, HEIGHT)
        if not (_can_be_held(stage, floor) and ledge[1] >= point[1] + 100.0):
            chosen = -1
            continue
        # Quirk(unreached-ledge): a later wall that fails undoes the choice, but not the result.
        result, facing = int(Air.GRABBED_LEDGE), wall.nx * body.vx + wall.nz * body.vz
        if chosen < 0 or (pushed_back and not least < facing):
            chosen, least = place, facing
    if chosen >= 0:
        hang_from_ledge(body, stage, _wall_at(stage, stage.walls, chosen), found[0], ledge)
    else:
        body.x, body.y, body.z = point
        adopt(body, stage, found[0], found[1])
    return result
