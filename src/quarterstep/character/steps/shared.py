"""The steps as actions call them. What is the same under both sets of rules is done here."""

from quarterstep.character.body import Stage, clear_contact, has, heading, set_speed
from quarterstep.character.catalog import Does, Falls
from quarterstep.character.floors import current, is_slippery, push_on_ground, whirl
from quarterstep.character.steps.classic import (
    classic_air_quarter,
    classic_ground_quarter,
    classic_hang_to,
    classic_lower_onto_ledge,
    classic_start_frame,
    classic_swim_to,
)
from quarterstep.character.steps.contacts import WATER_PLANE, floor_at, push_out, remember
from quarterstep.character.steps.fast_path import fly_in_the_open, walk_in_the_open
from quarterstep.character.steps.free import (
    free_air_quarter,
    free_end_frame,
    free_ground_quarter,
    free_hang_to,
    free_lower_onto_ledge,
    free_shift_to,
    free_start_frame,
    free_swim_to,
)
from quarterstep.character.steps.probes import overlap_at, probe
from quarterstep.character.steps.results import Air, Grab, Ground
from quarterstep.character.steps.riding import board, ride
from quarterstep.character.steps.trail import note_result
from quarterstep.collision.rules import Switch
from quarterstep.collision.space import Whirlpool
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.numeric.scalars import approach
from quarterstep.numeric.vectors import get, unmap_point
from quarterstep.state.body import HEIGHT, Body, Button, Mark, Power, Sense

FLOAT_DEPTH = f32(80)  # A floating character's feet are this far under the surface.


@kernel
def _finish(body: Body) -> None:
    body.safe_x, body.safe_y, body.safe_z = body.x, body.y, body.z


@kernel
def start_frame(body: Body, stage: Stage) -> None:
    """Get clear of walls, and sense the floor, ceiling and water."""
    if stage.space.free:
        free_start_frame(body, stage)
        body.floor_angle = heading(body.floor)
    else:
        ride(body, stage)
        classic_start_frame(body, stage)
    if body.senses & Sense.LOST:
        return
    if body.y > body.water_level - 40.0 and is_slippery(body, stage):
        body.senses |= Sense.ABOVE_SLIDE
    if (body.floor.traits | body.ceiling.traits) & Trait.DYNAMIC:
        if 0.0 <= body.ceiling_height - body.floor_height <= 150.0:
            body.senses |= Sense.SQUISHED
    if body.y > body.floor_height + 100.0:
        body.senses |= Sense.OFF_FLOOR
    if body.y < body.water_level - 10.0:
        body.senses |= Sense.IN_WATER


@kernel
def end_frame(body: Body, stage: Stage) -> None:
    if stage.space.free:
        free_end_frame(body, stage)
    else:
        board(body, stage)


@kernel
def _forget_wall(body: Body, stage: Stage) -> None:
    """HackerSM64 keeps the best wall of a whole step. Under other rules each quarter forgets the one before."""
    if has(stage, Switch.HACKER):
        clear_contact(body.wall)


@kernel
def ground_step(body: Body, stage: Stage) -> int:
    """Move along the floor by the velocity, in four quarters."""
    result = int(Ground.NONE)
    _forget_wall(body, stage)
    for _ in range(walk_in_the_open(body, stage), 4):
        result, goes_on = free_ground_quarter(body, stage) if stage.space.free else classic_ground_quarter(body, stage)
        note_result(body, stage, result)
        if not goes_on:
            break
    _finish(body)
    return result


@kernel
def hug_floor(body: Body, stage: Stage) -> None:
    """Go to the remembered floor's height, which a blocked step leaves undone."""
    if not (stage.space.free and body.senses & Sense.OFF_FLOOR):
        body.y = body.floor_height


@kernel
def hold_still(body: Body, stage: Stage) -> None:
    """Stop dead on the floor."""
    set_speed(body, 0.0)
    if not has(stage, Switch.LIMITED_SNAP) or body.y <= body.floor_height + HEIGHT:
        hug_floor(body, stage)
    _finish(body)


@kernel
def stationary_step(body: Body, stage: Stage) -> int:
    """Stand, unless sand or wind moves the character."""
    if not body.floor.traits & (Trait.DRIFTS | Trait.WIND):
        hold_still(body, stage)
        return Ground.NONE
    set_speed(body, 0.0)
    push_on_ground(body)
    return ground_step(body, stage)


@kernel
def _fall_by(body: Body, pull: float, limit: float) -> None:
    body.vy = max(body.vy - pull * f32(body.pull.strength), -limit)


@kernel
def _boost(body: Body) -> None:
    """A planetoid's jump boost: seven whole ticks and a half while jump stays held."""
    if not body.held & Button.JUMP:
        body.boost_timer = 0
    body.vy += f32(body.pull.jump_boost) * (f32(min(body.boost_timer, 2)) / 2.0)
    body.boost_timer = max(0, body.boost_timer - 2)


@kernel
def _fall(body: Body, stage: Stage) -> None:
    gravity, terminal, rule = stage.tuning.gravity, stage.tuning.terminal_speed, body.falls
    holds_jump, boosted = body.held & Button.JUMP != 0, body.pull.jump_boost > 0.0
    cuts = body.does & Does.VARIABLE_HEIGHT != 0 and body.marks & Mark.JUMPED != 0 and not (holds_jump or boosted)
    if boosted:
        _boost(body)
    if rule == Falls.NOT:
        return
    if rule == Falls.TWIRLING and body.vy < 0.0:
        weight = 1024.0 / f32(body.yaw_rate) if body.yaw_rate > 1024 else 1.0
        _fall_by(body, gravity * weight, terminal * weight)
    elif rule == Falls.SHOT:
        _fall_by(body, gravity / 4.0, terminal)
    elif rule == Falls.FLOATY:
        _fall_by(body, gravity / 2.0, terminal)
    elif rule == Falls.SCORCHED:
        _fall_by(body, gravity * 0.8, 65.0)
    elif rule == Falls.BLOWN:
        _fall_by(body, body.blown_gravity, terminal)
    elif cuts and body.vy > stage.tuning.jump_cut_speed:
        body.vy /= 4.0
    elif rule == Falls.SINKING:
        _fall_by(body, 1.6, 16.0)
    elif body.powers & Power.WING and body.vy < 0.0 and holds_jump:
        body.marks |= Mark.FLUTTERING
        body.vy -= 2.0
        if body.vy < -37.5:
            body.vy = min(body.vy + 4.0, -37.5)
    else:
        _fall_by(body, gravity, terminal)


@kernel
def _rise_on_wind(body: Body, stage: Stage) -> None:
    # The classic updraft is strongest below y = -1500. With no fixed height to go by, that is 3000 above its floor.
    above = body.y - body.floor_height - 3000.0 if stage.space.free else body.y + 1500.0
    if -3000.0 < above < 2000.0:
        limit = 10000.0 / (above + 200.0) if above >= 0.0 else 50.0
        if body.vy < limit:
            body.vy = min(body.vy + limit / 8.0, limit)


@kernel
def air_step(body: Body, stage: Stage, grabs: int) -> int:
    """Move through the air by the velocity, in four quarters; then gravity and any updraft act."""
    result = int(Air.NONE)
    _forget_wall(body, stage)
    for _ in range(fly_in_the_open(body, stage), 4):
        quarter = free_air_quarter(body, stage, grabs) if stage.space.free else classic_air_quarter(body, stage, grabs)
        note_result(body, stage, quarter)
        if quarter != Air.NONE:
            result = quarter
            if quarter != Air.HIT_WALL and quarter != Air.HIT_CEILING:
                break
    if body.vy >= 0.0:
        body.peak_height = body.y
    _fall(body, stage)
    if body.floor.traits & Trait.UPDRAFT and not body.does & Does.IGNORES_UPDRAFT:
        _rise_on_wind(body, stage)
    body.drift_x, body.drift_z = approach(body.drift_x, 0.0, 0.35, 0.35), approach(body.drift_z, 0.0, 0.35, 0.35)
    _finish(body)
    return result


@kernel
def stand_on_water(body: Body, stage: Stage) -> None:
    """Take the surface of any water over the floor for the floor."""
    if body.floor_height < body.water_level:
        remember(body.floor, stage, WATER_PLANE)
        body.floor_height = body.water_level


@kernel
def skim_step(body: Body, stage: Stage) -> int:
    """`ground_step`, for what rides on water. The classic steps see to that themselves."""
    if not (stage.space.free and body.floor.index == WATER_PLANE):
        return ground_step(body, stage)
    if body.y > body.water_level + 100.0:
        return Ground.LEFT
    shift_to(body, stage, body.x, body.water_level, body.z)
    result = air_step(body, stage, Grab.NOTHING)
    body.vy = 0.0
    return Ground.HIT_WALL if result == Air.HIT_WALL or result == Air.HIT_LAVA else Ground.NONE


@kernel
def skim_air_step(body: Body, stage: Stage) -> int:
    """`air_step`, for what lands on water."""
    result = air_step(body, stage, Grab.NOTHING)
    if stage.space.free and body.vy < 0.0 and body.y <= body.water_level and body.floor_height < body.water_level:
        shift_to(body, stage, body.x, body.water_level, body.z)
        return Air.LANDED
    return result


@kernel
def water_step(body: Body, stage: Stage) -> int:
    """Swim by the velocity, the current and the whirlpools, in one move that stays under the surface."""
    dx, dy, dz = body.vx, body.vy, body.vz
    if body.does & (Does.SWIMS | Does.SUNK) == Does.SWIMS:
        if body.floor.traits & Trait.CURRENT:
            flow_x, flow_z = current(body)
            dx, dz = dx + flow_x, dz + flow_z
        for number in range(stage.space.whirlpool_count):
            pool = Whirlpool.at(stage.space.whirlpools, number)
            x, y, z = unmap_point(body.frame, get(pool.centre))
            pull = whirl(stage, f32(x) - body.x, f32(y) - body.y, f32(z) - body.z, pool.strength, pool.wide != 0)
            dx, dy, dz = dx + pull[0], dy + pull[1], dz + pull[2]
    goal_x, goal_y, goal_z = body.x + dx, body.y + dy, body.z + dz
    if goal_y > body.water_level - FLOAT_DEPTH:
        goal_y, body.vy = body.water_level - FLOAT_DEPTH, 0.0
    if stage.space.free:
        result = free_swim_to(body, stage, (goal_x, goal_y, goal_z))
    else:
        result = classic_swim_to(body, stage, goal_x, goal_y, goal_z)
    note_result(body, stage, result)
    _finish(body)
    return result


@kernel
def hang_step(body: Body, stage: Stage) -> int:
    """Move along the ceiling by the velocity."""
    x, z = body.x - body.ceiling.ny * body.vx, body.z - body.ceiling.ny * body.vz
    result = free_hang_to(body, stage, x, z) if stage.space.free else classic_hang_to(body, stage, x, z)
    note_result(body, stage, result)
    _finish(body)
    return result


@kernel
def shift_to(body: Body, stage: Stage, x: float, y: float, z: float) -> None:
    """Make one of the short hops that some actions have. Free rules refuse one through a surface."""
    if stage.space.free:
        free_shift_to(body, stage, (x, y, z))
    else:
        body.x, body.y, body.z = x, y, z


@kernel
def nudge_to(body: Body, stage: Stage, x: float, z: float) -> None:
    """Be pushed sideways by an object, but not into a wall or out of bounds."""
    if not stage.space.free:
        x, z, _ = push_out(body, stage, x, body.y + 60.0, z, 50.0)
        if floor_at(body, stage, x, body.y, z)[0] < 0:
            return
    shift_to(body, stage, x, body.y, z)


@kernel
def shift_to_depth(body: Body, stage: Stage, depth: float) -> bool:
    """Go to `depth` under the water's surface. A volume can be entered or left from the side, and then this fails."""
    y = body.water_level - depth
    if stage.space.free and abs(y - body.y) > 120.0:
        return False
    shift_to(body, stage, body.x, y, body.z)
    return True


@kernel
def floor_height_at(body: Body, stage: Stage, x: float, y: float, z: float) -> float:
    if stage.space.free:
        probe(body, stage, (x, y, z))
        return stage.column.floor_height
    return floor_at(body, stage, x, y, z)[1]


@kernel
def wall_at(body: Body, stage: Stage, x: float, y: float, z: float, radius: float) -> bool:
    if stage.space.free:
        return overlap_at(body, stage, (x, y, z), 0.0, 0.0, radius) >= 0.0
    return push_out(body, stage, x, y, z, radius)[2] >= 0


@kernel
def lower_onto_ledge(body: Body, stage: Stage) -> bool:
    """If the character is stepping off an edge over a long drop, turn it round onto the edge."""
    return free_lower_onto_ledge(body, stage) if stage.space.free else classic_lower_onto_ledge(body, stage)
