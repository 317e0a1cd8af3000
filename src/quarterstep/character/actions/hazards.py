"""Being set alight, shocked, grabbed and thrown."""

from quarterstep.character.actions.fighting import is_protected
from quarterstep.character.actions.flying import FEET_FIRST, burns_on_wall, lands_safely
from quarterstep.character.actions.incapacitated import die
from quarterstep.character.actions.motion import follow_slope, mirror, turn_toward
from quarterstep.character.actions.starts import take_off, walk
from quarterstep.character.actions.swimming import drift
from quarterstep.character.body import Stage, set_speed, take_blow
from quarterstep.character.catalog import Action, Does, Knock, lasted, switch_next_tick, switch_now
from quarterstep.character.steps.results import Air, Grab, Ground
from quarterstep.character.steps.shared import air_step, ground_step, hold_still
from quarterstep.numeric.kernels import kernel
from quarterstep.numeric.scalars import approach
from quarterstep.state.body import WEDGE, Body, Button, Death, Happened, Power, Sense

RELEASED = 2  # A phase of `GRABBED`. The variant is then the strength of the throw.

_SLACK = 1  # Another: the stick has been let go since the last struggle. The variant counts the struggles.
_STRUGGLES = 11
_HOTTEST = 160  # The count, in the variant of each burning action, at which the fire is out.
_SHOCK_TICKS = 32
_ALOFT = 1  # The variant of a shock that has yet to land.


@kernel
def _hop(body: Body, count: int) -> bool:
    body.vy = 31.5
    body.speed = 8.0
    return take_off(body, Action.BURN_JUMP, count)


@kernel
def catch_fire(body: Body) -> bool:
    """False if the character does not burn."""
    if is_protected(body) or body.powers & Power.METAL or body.does & Does.SWIMS or body.water_level - body.y > 50.0:
        return False
    return take_off(body, Action.BURN_FALL, 0) if body.does & Does.FLIES and body.vy <= 0.0 else _hop(body, 0)


@kernel
def _singe(body: Body) -> None:
    """Each wedge that burns away is reported as a hurt."""
    if body.powers & Power.INVULNERABLE:
        return
    wedges = body.health // WEDGE
    body.health = max(body.health - 10, WEDGE - 1)
    if body.health // WEDGE < wedges:
        body.damage += 1
        body.happened |= Happened.HURT


@kernel
def burn_in_air(body: Body, stage: Stage) -> bool:
    body.variant = min(body.variant + 3, _HOTTEST)
    set_speed(body, body.speed)
    _singe(body)
    return air_step(body, stage, Grab.NOTHING) == Air.LANDED and switch_next_tick(body, Action.BURN_RUN, body.variant)


@kernel
def burn_run(body: Body, stage: Stage) -> bool:
    if body.health < WEDGE:
        return die(body, Death.HURT)
    if body.pressed & Button.JUMP:
        return _hop(body, body.variant)
    body.variant += 2
    if body.variant > _HOTTEST or body.water_level - body.floor_height > 50.0:
        return walk(body, stage)
    body.speed = approach(min(max(body.speed, 8.0), 48.0), 32.0, 4.0, 1.0)
    if body.senses & Sense.STEERING:
        turn_toward(body, body.wanted_yaw, 1536)
    follow_slope(body, stage)
    if ground_step(body, stage) == Ground.LEFT:
        take_off(body, Action.BURN_FALL, body.variant)
    _singe(body)
    return False


@kernel
def take_shock(body: Body, wedges: int) -> bool:
    """False if the character cannot be shocked just now."""
    if is_protected(body):
        return False
    take_blow(body, wedges)
    if body.does & Does.SWIMS:
        return switch_now(body, Action.WATER_SHOCKED, 0)
    aloft = body.does & Does.FLIES != 0 or Action.CEILING_GRAB <= body.action <= Action.HANDSTAND
    return switch_now(body, Action.SHOCKED, _ALOFT if aloft else 0)


@kernel
def shocked(body: Body, stage: Stage) -> bool:
    over = lasted(body, _SHOCK_TICKS)
    if body.variant == _ALOFT or (stage.space.free and body.senses & Sense.OFF_FLOOR):
        set_speed(body, 0.0)
        body.variant = 0 if air_step(body, stage, Grab.LEDGE) == Air.LANDED else _ALOFT
        if not (over and stage.space.free):  # There may be no floor to come to.
            return False
    else:
        hold_still(body, stage)
        body.vy = 0.0
    if not over:
        return False
    body.invulnerable_timer = stage.tuning.invulnerable_ticks
    return switch_next_tick(body, Action.IDLE, 0)


@kernel
def water_shocked(body: Body, stage: Stage) -> bool:
    if lasted(body, _SHOCK_TICKS):
        body.invulnerable_timer = stage.tuning.invulnerable_ticks
        switch_next_tick(body, Action.TREAD, 0)
    drift(body, stage)
    return False


@kernel
def _be_thrown(body: Body, strength: int) -> bool:
    return take_off(body, Action.THROWN, strength | (Knock.FORWARD if body.speed >= 0.0 else 0))


@kernel
def grabbed(body: Body) -> bool:
    """Presses of jump, and flicks of the stick, get free."""
    if body.phase == RELEASED:
        return _be_thrown(body, Knock.HARD if body.variant == Knock.HARD else Knock.MEDIUM)
    lasted(body, 0)
    flicked = body.phase == _SLACK and body.stick_size > 40.0
    if flicked or body.stick_size < 30.0:
        body.phase = 0 if flicked else _SLACK
    if flicked or body.pressed & Button.JUMP:
        body.variant += 1
    if body.variant < _STRUGGLES:
        return False
    body.speed = body.vy = 10.0
    return _be_thrown(body, Knock.MEDIUM)


@kernel
def thrown(body: Body, stage: Stage) -> bool:
    """The variant is that of the knockback in which it lands."""
    lasted(body, 0)
    speed = body.speed
    set_speed(body, speed)
    result = air_step(body, stage, Grab.NOTHING)
    if result == Air.LANDED and lands_safely(body, stage, FEET_FIRST, body.variant & Knock.FORWARD):
        switch_next_tick(body, Action.KNOCKBACK, body.variant | (Knock.HURT if body.hurting else 0))
    elif result == Air.HIT_WALL:
        mirror(body)
        body.vy = min(body.vy, 0.0)
        set_speed(body, -speed)
    burns_on_wall(body, stage, result)
    body.speed *= 0.98
    return False
