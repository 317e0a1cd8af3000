"""The starts of actions that set a speed or must choose a form. Each returns True, as `switch_now` does."""

from quarterstep.character.actions.motion import top_speed, wanted_speed
from quarterstep.character.animation_clock import restart_clip
from quarterstep.character.body import Stage, heading, set_speed, take_blow
from quarterstep.character.catalog import Action, After, Knock, switch_now
from quarterstep.character.floors import faces_downhill, grip, is_steep
from quarterstep.collision.geometry import TerrainType
from quarterstep.collision.surface_types import Grip, Trait
from quarterstep.numeric.angles import HALF_TURN, angle_of, cos, sin
from quarterstep.numeric.kernels import f32, kernel, sqrt
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import Body, Button, Happened, Mark, Power, Sense

SWEEP = 4  # The variant of an attack that is made while crouched.
BOOST_HALF_TICKS = 15
LONG_JUMP_RUN = f32(10)  # The speed that a long jump needs.
TOPPLE_NORMAL = f32(0.29237169)  # The cosine of 73 degrees.


@kernel
def take_off(body: Body, action: int, variant: int) -> bool:
    """Start an action in the air with the velocity as it is."""
    body.peak_height = body.y
    body.marks |= Mark.JUMPED
    return switch_now(body, action, variant)


@kernel
def fall(body: Body) -> bool:
    return take_off(body, Action.FALL, 0)


@kernel
def _spring(body: Body, stage: Stage, action: int, speed: float, with_run: bool) -> bool:
    body.vy = speed + body.speed * stage.tuning.run_to_lift if with_run else speed
    if body.squash_timer or body.sand_depth > 1.0:
        body.vy *= 0.5
    body.boost_timer = BOOST_HALF_TICKS
    body.happened |= Happened.JUMPED
    return take_off(body, action, 0)


@kernel
def launch(body: Body, stage: Stage, action: int) -> bool:
    """Start one of the jumps."""
    tuning = stage.tuning
    body.coyote_timer = body.buffer_timer = 0
    hampered = action == Action.DOUBLE_JUMP and (body.squash_timer != 0 or body.sand_depth >= 1.0)
    if hampered or (body.load and (Action.DOUBLE_JUMP <= action <= Action.LONG_JUMP or action == Action.FLYING_JUMP)):
        action = Action.JUMP
    if action == Action.JUMP or action == Action.STEEP_JUMP or action == Action.LONG_JUMP or action == Action.BACKFLIP:
        restart_clip(body)
    if action == Action.JUMP or action == Action.DOUBLE_JUMP:
        _spring(body, stage, action, tuning.jump_speed if action == Action.JUMP else tuning.double_jump_speed, True)
        body.speed *= 0.8
    elif action == Action.TRIPLE_JUMP:
        _spring(body, stage, action, tuning.triple_jump_speed, False)
        body.speed *= 0.8
    elif action == Action.BACKFLIP:
        _spring(body, stage, action, tuning.flip_speed, False)
        body.speed = -16.0
    elif action == Action.SIDE_FLIP:
        _spring(body, stage, action, tuning.flip_speed, False)
        body.speed, body.yaw = 8.0, body.wanted_yaw
    elif action == Action.FLYING_JUMP:
        _spring(body, stage, action, 82.0, False)
    elif action == Action.WALL_KICK or action == Action.POLE_LEAP:
        _spring(body, stage, action, tuning.wall_kick_speed, False)
        body.speed, body.wall_kick_timer = max(body.speed, 24.0), 0
    elif action == Action.LONG_JUMP:
        _spring(body, stage, action, tuning.long_jump_speed, False)
        body.variant = After.LONG_JUMP if body.speed > 16.0 else After.SLOW_LONG_JUMP
        # Quirk(backward-long-jump): only forward speed is capped, so repeated backward long jumps gain without limit.
        body.speed = min(body.speed * tuning.long_jump_boost, top_speed(stage))
    elif action == Action.ROLLOUT:
        body.vy = tuning.rollout_speed
        take_off(body, action, 0)
    else:
        _spring(body, stage, action, tuning.jump_speed, action == Action.STEEP_JUMP or action == Action.SHELL_JUMP)
    return True


@kernel
def _steep_jump(body: Body, stage: Stage) -> bool:
    if body.speed > 0.0:
        uphill = body.floor_angle + HALF_TURN
        across, up = sin(body.yaw - uphill) * body.speed, cos(body.yaw - uphill) * body.speed * 0.75
        body.speed = sqrt(across * across + up * up)
        body.yaw = wrap16(angle_of(up, across) + uphill)
    body.pitch = -0x2000
    return launch(body, stage, Action.STEEP_JUMP)


@kernel
def jump(body: Body, stage: Stage, action: int) -> bool:
    """`launch`, unless sand holds the character or the floor is too steep."""
    if body.sand_depth >= 11.0:
        return switch_now(body, Action.STRUGGLE, 0)
    return _steep_jump(body, stage) if is_steep(body, stage) else launch(body, stage, action)


@kernel
def third_jump(body: Body, stage: Stage) -> int:
    if body.powers & Power.WING:
        return Action.FLYING_JUMP
    return Action.TRIPLE_JUMP if body.speed > stage.tuning.triple_jump_run else Action.JUMP


@kernel
def next_in_chain(body: Body, stage: Stage) -> int:
    """The next jump of a chain if the last landing is fresh, or else the plain jump."""
    after = body.previous_variant
    landed, recovered = body.previous == Action.LAND, body.previous == Action.RECOVER
    if body.chain_timer and not body.squash_timer:
        if (landed and after <= After.FALL) or (recovered and after == After.SIDE_FLIP):
            return Action.DOUBLE_JUMP
        if landed and after == After.DOUBLE_JUMP:
            return third_jump(body, stage)
    return Action.JUMP


@kernel
def chain_jump(body: Body, stage: Stage) -> bool:
    action = next_in_chain(body, stage)
    if body.sand_depth < 11.0:
        body.chain_timer = 0
    return jump(body, stage, action)


@kernel
def dive(body: Body, stage: Stage) -> bool:
    set_speed(body, min(body.speed + stage.tuning.dive_boost, top_speed(stage)))
    return take_off(body, Action.DIVE, 0)


@kernel
def air_kick(body: Body) -> bool:
    body.vy = 20.0
    return take_off(body, Action.AIR_KICK, 0)


@kernel
def walk(body: Body, stage: Stage) -> bool:
    least = min(wanted_speed(body, stage), stage.tuning.start_speed)
    if 0.0 <= body.speed < least and grip(body, stage) != Grip.VERY_SLIPPERY:
        body.speed = least
    return switch_now(body, Action.WALK, 0)


@kernel
def slip(body: Body) -> bool:
    """Start the slide that a steep floor forces."""
    return switch_now(body, Action.BUTT_SLIDE if faces_downhill(body) else Action.BELLY_SLIDE, 0)


@kernel
def loses_footing(body: Body, stage: Stage) -> bool:
    """Whether a moving character slips. Running uphill, it keeps going until it is moving backward."""
    if not body.senses & Sense.ABOVE_SLIDE:
        return False
    always = stage.space.terrain_type == TerrainType.SLIDE or body.floor.traits & Trait.ALWAYS_SLIDES != 0
    return always or body.speed <= -1.0 or faces_downhill(body)


@kernel
def topple(body: Body) -> bool:
    """Fall off a floor that is nearly a wall, if this is one."""
    if not body.floor.ny < TOPPLE_NORMAL:
        return False
    downhill = faces_downhill(body)
    body.speed = 16.0 if downhill else -16.0
    body.yaw = wrap16(body.floor_angle + (0 if downhill else HALF_TURN))
    return fall(body)


@kernel
def interrupt(body: Body, stage: Stage) -> bool:
    """The ways out that most pauses share: a plain jump, a fall, a walk or a slide."""
    if body.pressed & Button.JUMP:
        return launch(body, stage, Action.JUMP)
    if body.senses & Sense.OFF_FLOOR:
        return fall(body)
    if body.senses & Sense.STEERING:
        return walk(body, stage)
    return body.senses & Sense.ABOVE_SLIDE != 0 and slip(body)


@kernel
def burn(body: Body, stage: Stage, from_wall: bool) -> bool:
    take_blow(body, 3)
    if from_wall:
        body.yaw = heading(body.wall)
    body.vy, body.speed = stage.tuning.lava_boost_speed, max(body.speed, 24.0) if from_wall else 0.0
    return take_off(body, Action.LAVA_BOOST, 0)


@kernel
def rebound(body: Body) -> bool:
    """Be thrown back from a wall that was hit in the air."""
    body.vy = min(body.vy, 0.0)
    return take_off(body, Action.AIR_KNOCKBACK, Knock.MEDIUM)
