"""Jumps, falls and everything else in the air."""

import numpy as np

from quarterstep.character.actions.jump_assist import jumps_late
from quarterstep.character.actions.motion import (
    bank_in_air,
    bounce_back,
    face_off_wall,
    mirror,
    steer_in_air,
    steer_loosely,
    turn_round,
)
from quarterstep.character.actions.starts import air_kick, burn, dive, fall, launch, rebound, slip, take_off
from quarterstep.character.animation_clock import Clip, keep_clip, select_clip
from quarterstep.character.body import Stage, doom, has, is_corrected, set_speed, take_blow, take_damage
from quarterstep.character.catalog import Action, After, Knock, lasted, switch_next_tick, switch_now
from quarterstep.character.floors import is_slippery
from quarterstep.character.steps.results import Air, Grab
from quarterstep.character.steps.shared import air_step, shift_to
from quarterstep.collision.geometry import TerrainType
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.kernels import f32, kernel
from quarterstep.numeric.scalars import approach
from quarterstep.state.body import HEIGHT, WEDGE, Body, Button, Death, Mark, Sense

FEET_FIRST, HEAD_FIRST, BUTT_FIRST = 0, 1, 2  # The variants of `BURIED`.

POUND_TICKS = 16  # The tick on which a ground pound starts down.

_NO_ATTACK, _DIVES, _KICKS_OR_DIVES = 0, 1, 2
_STEEPEST_DIVE = -0x2AAA
_GRAB_ANY = Grab.LEDGE | Grab.CEILING

# From `JUMP` to `FALL`: the landing, what can be grabbed, and what the attack button does.
_LEAPS = np.array(
    [
        (After.JUMP, _GRAB_ANY, _KICKS_OR_DIVES),
        (After.DOUBLE_JUMP, _GRAB_ANY, _KICKS_OR_DIVES),
        (After.TRIPLE_JUMP, Grab.NOTHING, _DIVES),
        (After.BACKFLIP, Grab.NOTHING, _NO_ATTACK),
        (After.SIDE_FLIP, Grab.LEDGE, _DIVES),
        (After.LONG_JUMP, Grab.LEDGE, _NO_ATTACK),
        (After.JUMP, Grab.LEDGE, _DIVES),
        (After.FALL, Grab.LEDGE, _DIVES),
    ],
    np.int32,
)


@kernel
def _gets_buried(body: Body, stage: Stage) -> bool:
    soft = stage.space.terrain_type == TerrainType.SNOW or stage.space.terrain_type == TerrainType.SAND
    if not soft or has(stage, Switch.NO_BURIAL):
        return False
    if body.floor.traits & (Trait.BURNS | Trait.HARD | Trait.DYNAMIC):
        return False
    if body.floor.traits & Trait.SAND and not is_corrected(body, stage):
        return False
    return body.peak_height - body.y > 1000.0 and body.floor.ny >= 0.8660254


@kernel
def _crashes(body: Body, stage: Stage, forward: int) -> bool:
    """Take any fall damage. True if it knocks the character down."""
    drop = body.peak_height - body.y
    if not body.vy < -55.0 or body.floor.traits & Trait.BURNS or has(stage, Switch.NO_FALL_DAMAGE):
        return False
    if drop > stage.tuning.hard_fall_height:
        take_damage(body, 4)
        return switch_now(body, Action.KNOCKBACK, Knock.HARD | Knock.HURT | forward)
    if drop > stage.tuning.fall_damage_height and not is_slippery(body, stage):
        take_damage(body, 2)
        body.squash_timer = 30
    return False


@kernel
def lands_safely(body: Body, stage: Stage, way_in: int, forward: int) -> bool:
    """False if the landing has started an action of its own. `forward` is the way that a hard one knocks it down."""
    if _gets_buried(body, stage) and (way_in != HEAD_FIRST or body.pitch == _STEEPEST_DIVE):
        return switch_next_tick(body, Action.BURIED, way_in)
    return not _crashes(body, stage, forward)


@kernel
def touch_down(body: Body, stage: Stage, after: int) -> bool:
    """Land on the feet."""
    return lands_safely(body, stage, FEET_FIRST, 0) and switch_next_tick(body, Action.LAND, after)


@kernel
def burns_on_wall(body: Body, stage: Stage, result: int) -> bool:
    """The last outcome that an action looks for."""
    if result == Air.HIT_LAVA:
        burn(body, stage, True)
    return False


@kernel
def _drop_back(body: Body) -> bool:
    if body.speed >= 38.0:
        return rebound(body)
    body.vy = min(body.vy, 0.0)
    if body.speed > 8.0:
        set_speed(body, -8.0)
    return take_off(body, Action.DROP_BACK, 0)


@kernel
def leap(body: Body, stage: Stage) -> bool:
    """All the plain jumps, and the fall."""
    kind, long = body.action - Action.JUMP, body.action == Action.LONG_JUMP
    if jumps_late(body, stage):
        return True
    if body.pressed & Button.ATTACK and _LEAPS[kind, 2] != _NO_ATTACK:
        return air_kick(body) if _LEAPS[kind, 2] == _KICKS_OR_DIVES and body.speed <= 28.0 else dive(body, stage)
    if body.pressed & Button.CROUCH and not long:
        return take_off(body, Action.GROUND_POUND, 0)

    return sail(body, stage, Grab.NOTHING if body.load else _LEAPS[kind, 1], body.variant if long else _LEAPS[kind, 0])


@kernel
def sail(body: Body, stage: Stage, grabs: int, after: int) -> bool:
    """A tick of a plain jump or fall, once no button has ended it."""
    lasted(body, 0)
    steer_in_air(body, stage)
    result = air_step(body, stage, grabs)
    if result == Air.LANDED:
        keep_clip(body, stage)
        return touch_down(body, stage, after)
    if result == Air.GRABBED_LEDGE:
        return switch_next_tick(body, Action.LEDGE_HANG, 0)
    if result == Air.GRABBED_CEILING:
        return switch_next_tick(body, Action.CEILING_GRAB, 0)
    if result == Air.HIT_WALL:
        if not body.speed > 16.0 or body.load:
            set_speed(body, 0.0)
        elif body.wall.index >= 0:
            face_off_wall(body)
            take_off(body, Action.WALL_CONTACT, 0)
        else:
            _drop_back(body)
    return burns_on_wall(body, stage, result)


@kernel
def wall_contact(body: Body, stage: Stage) -> bool:
    """The one tick on which a wall kick keeps all the speed."""
    if body.pressed & Button.JUMP:
        turn_round(body)
        return launch(body, stage, Action.WALL_KICK)
    body.wall_kick_timer = stage.tuning.wall_kick_ticks
    return _drop_back(body)


@kernel
def tumble(body: Body, stage: Stage) -> bool:
    """Drop back from a wall, or be knocked through the air. A wall kick is on offer for a moment."""
    if body.pressed & Button.JUMP and body.wall_kick_timer and body.previous == Action.WALL_CONTACT:
        turn_round(body)
        return launch(body, stage, Action.WALL_KICK)
    knocked, forward = body.action == Action.AIR_KNOCKBACK, body.variant & Knock.FORWARD
    speed = body.speed if not knocked else 16.0 if forward else -16.0
    set_speed(body, speed)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED and not knocked:
        return touch_down(body, stage, After.FALL)
    if result == Air.LANDED and lands_safely(body, stage, FEET_FIRST, forward if is_corrected(body, stage) else 0):
        keep_clip(body, stage)
        strength = Knock.HARD if body.variant & Knock.STRENGTH == Knock.HARD else Knock.MEDIUM
        return switch_next_tick(body, Action.KNOCKBACK, strength | body.variant & ~Knock.STRENGTH)
    if result == Air.HIT_WALL:
        mirror(body)
        body.vy = min(body.vy, 0.0)
        set_speed(body, -speed)
    return burns_on_wall(body, stage, result)


@kernel
def steep_jump(body: Body, stage: Stage) -> bool:
    if body.pressed & Button.ATTACK:
        return dive(body, stage)
    set_speed(body, 0.98 * body.speed)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED and lands_safely(body, stage, FEET_FIRST, 0):
        body.pitch = 0
        return not slip(body) if body.speed < 0.0 else switch_next_tick(body, Action.LAND, After.JUMP)
    if result == Air.HIT_WALL:
        set_speed(body, 0.0)
    return burns_on_wall(body, stage, result)


@kernel
def water_jump(body: Body, stage: Stage) -> bool:
    if body.speed < 15.0:
        set_speed(body, 15.0)
    result = air_step(body, stage, Grab.LEDGE)
    if result == Air.LANDED:
        return switch_next_tick(body, Action.LAND, After.JUMP)
    if result == Air.GRABBED_LEDGE:
        return switch_next_tick(body, Action.LEDGE_HANG, 0)
    if result == Air.HIT_WALL:
        set_speed(body, 15.0)
    return burns_on_wall(body, stage, result)


@kernel
def land_sliding(body: Body, action: int, ticks: int) -> bool:
    """Go on into a slide whose clock has already run for `ticks`."""
    switch_next_tick(body, action, 0)
    body.timer = ticks
    return False


@kernel
def diving(body: Body, stage: Stage) -> bool:
    lasted(body, 0)
    select_clip(body, stage, Clip.DIVE, body.timer)
    steer_in_air(body, stage)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.NONE and body.vy < 0.0:
        body.pitch = max(body.pitch - 0x200, _STEEPEST_DIVE)
    elif result == Air.LANDED:
        if lands_safely(body, stage, HEAD_FIRST, Knock.FORWARD):
            land_sliding(body, Action.DIVE_SLIDE, body.timer)
        body.pitch = 0
    elif result == Air.HIT_WALL:
        body.pitch = 0
        bounce_back(body)
        rebound(body)
    return burns_on_wall(body, stage, result)


@kernel
def hop(body: Body, stage: Stage) -> bool:
    """The rollout and the air kick."""
    kicks = body.action == Action.AIR_KICK
    if not lasted(body, 10) and body.timer >= 2 and kicks:
        body.marks |= Mark.KICKING
    steer_in_air(body, stage)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED:
        return touch_down(body, stage, After.FALL) if kicks else switch_next_tick(body, Action.RECOVER, After.FALL)
    if result == Air.HIT_WALL:
        set_speed(body, 0.0)
    return False if kicks else burns_on_wall(body, stage, result)


@kernel
def sled(body: Body, stage: Stage) -> bool:
    """The slide kick, and a butt slide that has left the ground. Both bounce once. The variant counts all the ticks."""
    kicks = body.action == Action.SLIDE_KICK
    body.variant = min(body.variant + 1, 1000)
    if lasted(body, 31) and body.y - body.floor_height > 500.0:
        return fall(body)
    if kicks:
        steer_in_air(body, stage)
    else:
        bank_in_air(body, stage)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED:
        if body.phase or body.vy >= 0.0 or not (kicks or body.floor.ny >= 0.9848077):
            return land_sliding(body, Action.SLIDE_KICK_SLIDE if kicks else Action.BUTT_SLIDE, body.variant * kicks)
        body.vy, body.phase = -body.vy / 2.0, 1
        if kicks:
            body.timer = 0
    elif result == Air.HIT_WALL:
        rebound(body)
    return burns_on_wall(body, stage, result)


@kernel
def ground_pound(body: Body, stage: Stage) -> bool:
    """The variant is the ticks for which it hangs longer than usual."""
    if not lasted(body, POUND_TICKS + body.variant):
        rise = f32(22 - 2 * body.timer)
        if rise > 0.0 and body.y + rise + HEIGHT < body.ceiling_height:
            shift_to(body, stage, body.x, body.y + rise, body.z)
            body.peak_height = body.safe_y = body.y
        body.vy = -stage.tuning.pound_speed
        set_speed(body, 0.0)
        return False
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED and lands_safely(body, stage, BUTT_FIRST, 0):
        return switch_next_tick(body, Action.POUND_IMPACT, 0)
    if result == Air.HIT_WALL and not has(stage, Switch.NO_POUND_BONK):
        set_speed(body, -16.0)
        rebound(body)
    return False


@kernel
def lava_boost(body: Body, stage: Stage) -> bool:
    """Fly up from lava, and bounce twice on safe ground. The phase counts the bounces."""
    if not body.senses & Sense.STEERING:
        body.speed = approach(body.speed, 0.0, 0.35, 0.35)
    steer_loosely(body)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED and body.floor.traits & Trait.BURNS:
        take_blow(body, 3)
        body.vy, body.phase = stage.tuning.lava_boost_speed, 0
    elif result == Air.LANDED and body.phase < 2 and body.vy < 0.0:
        body.vy, body.phase = -body.vy * 0.4, body.phase + 1
        set_speed(body, body.speed * 0.5)
    elif result == Air.LANDED:
        switch_next_tick(body, Action.RECOVER, After.LAVA_BOOST)
    elif result == Air.HIT_WALL:
        mirror(body)
    if body.health < WEDGE:
        doom(body, Death.HURT, 48)
    return burns_on_wall(body, stage, result)


@kernel
def updraft(body: Body, stage: Stage) -> bool:
    """Ride a vertical wind."""
    lasted(body, 0)
    steer_in_air(body, stage)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED:
        return switch_next_tick(body, Action.DIVE_SLIDE, 0)
    if result == Air.HIT_WALL:
        set_speed(body, -16.0)
    return False
