"""Classic quarter steps where there is nothing but floor, which is most of them.

Each function takes as many of a step's quarters as are uneventful, with the result that the full ones would have.
"""

from quarterstep.character.body import Stage, clear_contact, has
from quarterstep.character.catalog import Does
from quarterstep.character.steps.classic import DROP
from quarterstep.character.steps.contacts import remember_surface
from quarterstep.collision.classic.shortcuts import open_floor, stays_well_inside
from quarterstep.collision.classic.surfaces import Surface
from quarterstep.collision.rules import Switch
from quarterstep.numeric.kernels import inlined, kernel
from quarterstep.state.body import Body


@inlined
@kernel
def _may_cut_corners(body: Body, stage: Stage, travel: float) -> bool:
    if stage.space.free | stage.trail | body.does & Does.WALKS_ON_WATER:
        return False
    return stays_well_inside(stage.space.grid, body.x, body.y, body.z, travel)


@inlined
@kernel
def _arrive(body: Body, stage: Stage, place: tuple[float, float, float], floor: int, height: float) -> None:
    body.x, body.y, body.z = place
    body.floor_height = height
    if floor != body.floor.index:
        remember_surface(body.floor, Surface.at(stage.space.grid.statics, floor), floor)
        if has(stage, Switch.HACKER):
            body.floor_angle = Surface.at(stage.space.grid.statics, floor).heading
    clear_contact(body.wall)


@inlined
@kernel
def _walk_one_slope(body: Body, stage: Stage, done: int) -> int:
    """Go on until the floor's tilt changes. No quarter then waits for the one before to find its floor."""
    grid, x, y, z = stage.space.grid, body.x, body.y, body.z
    taken, last, upright = done, -1, body.floor.ny
    dx, dz = upright * (body.vx / 4.0), upright * (body.vz / 4.0)
    while taken < 4:
        floor, height = open_floor(grid, x + dx, y, z + dz)
        if floor < 0 or y > height + DROP:
            break
        x, y, z, taken, last = x + dx, height, z + dz, taken + 1, floor
        if Surface.at(grid.statics, floor).ny != upright:
            break
    if taken > done:
        _arrive(body, stage, (x, y, z), last, y)
    return taken


@kernel
def walk_in_the_open(body: Body, stage: Stage) -> int:
    """Gives the number of quarters taken."""
    if not (abs(body.floor.ny) <= 1.0 and _may_cut_corners(body, stage, abs(body.vx) + abs(body.vz))):
        return 0
    before, taken = -1, 0
    while before < taken < 4:
        before, taken = taken, _walk_one_slope(body, stage, taken)
    return taken


@kernel
def fly_in_the_open(body: Body, stage: Stage) -> int:
    """Gives the number of quarters taken."""
    if not _may_cut_corners(body, stage, abs(body.vx) + abs(body.vy) + abs(body.vz)):
        return 0
    x, y, z = body.x, body.y, body.z
    taken, last, last_height = 0, -1, 0.0
    while taken < 4:
        aim_x, aim_y, aim_z = x + body.vx / 4.0, y + body.vy / 4.0, z + body.vz / 4.0
        floor, height = open_floor(stage.space.grid, aim_x, aim_y, aim_z)
        if floor < 0 or aim_y <= height:
            break
        x, y, z, taken, last, last_height = aim_x, aim_y, aim_z, taken + 1, floor, height
    if taken:
        _arrive(body, stage, (x, y, z), last, last_height)
    return taken
