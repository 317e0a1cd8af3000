"""One tick of one character."""

from enum import IntEnum

from quarterstep.character.actions.carry_and_pole import finish_air_throw
from quarterstep.character.actions.fighting import recoil_from_wall
from quarterstep.character.actions.incapacitated import die
from quarterstep.character.actions.jump_assist import buffer_jump, time_coyote
from quarterstep.character.actions.starts import burn
from quarterstep.character.animation_clock import Clip
from quarterstep.character.body import Stage, clear_contact, doom, end_powers, is_corrected
from quarterstep.character.catalog import Action, Does
from quarterstep.character.dispatch import is_interrupted, run_action
from quarterstep.character.spawning import respawn
from quarterstep.character.steps.shared import end_frame, start_frame
from quarterstep.collision.geometry import TerrainType
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric.angles import HALF_TURN, angle_of
from quarterstep.numeric.kernels import Entry, f32, kernel, sqrt
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import FULL_HEALTH, WEDGE, Body, Button, Death, Happened, Mark, Power, Sense

MOST_ACTIONS = 16  # In one tick. Real chains have at most five.
AT_CUSTOM_ACTION = -1
_CANNON_POWER_TICKS = 60  # A cap with more than this left does not run down in a cannon.


class Phase(IntEnum):
    """The parts of a tick, as bits. Python runs them apart to put a game's own actions between."""

    SENSE = 1
    ACT = 2
    SETTLE = 4
    ALL = 7


@kernel
def _axis(raw: int) -> float:
    return f32((raw - 6) * (raw >= 8) + (raw + 6) * (raw <= -8))


@kernel
def _read_input(body: Body, raw_x: int, raw_y: int, buttons: int) -> None:
    body.pressed, body.held = buttons & ~body.buttons, buttons
    body.buttons = buttons
    if body.squash_timer:
        body.pressed &= Button.JUMP
        body.held &= Button.JUMP
    x, y = _axis(raw_x), _axis(raw_y)
    size = sqrt(x * x + y * y)
    if size > 64.0:
        x, y, size = x * (64.0 / size), y * (64.0 / size), 64.0
    body.stick_x, body.stick_y, body.stick_size = x, y, size
    body.push = (size / 64.0) * (size / 64.0) * 64.0 * (0.125 if body.squash_timer else 0.5)
    body.wanted_yaw = wrap16(angle_of(-y, x) + body.camera_yaw + HALF_TURN) if size > 0.0 else body.yaw


@kernel
def _meet_floor(body: Body, stage: Stage) -> None:
    """Do what the floor does to anything over it."""
    traits, height = body.floor.traits, body.y - body.floor_height
    cue = body.floor.type if traits & Trait.CUE and (height < 80.0 or not traits & Trait.CUE_WHEN_NEAR) else 0
    if cue != body.cue:
        body.cue = cue
        body.happened |= Happened.CUE
    if body.does & Does.HELPLESS:
        return
    if traits & Trait.FALL_OUT and body.y < body.floor_height + 2048.0:
        doom(body, Death.FELL, 20)
    if traits & Trait.BURNS and body.y < body.floor_height + 10.0:
        if not body.does & (Does.FLIES | Does.SWIMS | Does.WALKS_ON_WATER):
            burn(body, stage, False)


@kernel
def _sense(body: Body, stage: Stage, raw_x: int, raw_y: int, buttons: int) -> None:
    body.was = body.does
    body.last_clip = body.clip
    body.clip = Clip.NONE
    clear_contact(body.wall)
    _read_input(body, raw_x, raw_y, buttons)
    buffer_jump(body, stage)
    start_frame(body, stage)
    if body.stick_size > 0.0:
        body.senses |= Sense.STEERING
    body.wall_kick_timer, body.chain_timer = max(0, body.wall_kick_timer - 1), max(0, body.chain_timer - 1)
    was_protected = body.invulnerable_timer > 0
    body.invulnerable_timer = max(0, body.invulnerable_timer - 1)
    if body.senses & Sense.LOST:
        if not body.death:
            die(body, Death.OUT_OF_BOUNDS)
        return
    _meet_floor(body, stage)
    if body.marks & Mark.STRIKING and not body.does & Does.SWIMS:
        recoil_from_wall(body, stage)
    body.marks &= Mark.JUMPED
    if was_protected and is_corrected(body, stage):
        body.marks |= Mark.PROTECTED


@kernel
def _act(body: Body, stage: Stage) -> bool:
    """Run actions until one spends the tick. False on coming to one of a game's own."""
    for _ in range(MOST_ACTIONS):
        if not is_interrupted(body, stage):
            if body.action == Action.CUSTOM:
                return False
            if not run_action(body, stage):
                break
    return True


@kernel
def _update_health(body: Body, stage: Stage) -> None:
    if body.health < WEDGE:
        return
    if not (body.hurting or body.healing or body.death or body.powers & Power.INVULNERABLE):
        snow = stage.space.terrain_type == TerrainType.SNOW
        if body.senses & Sense.IN_GAS:
            body.health -= 0 if body.powers & Power.METAL else 4
        elif body.does & (Does.SWIMS | Does.SUNK) == Does.SWIMS:
            breathes = body.y >= body.water_level - 140.0 and not snow
            body.health += 26 if breathes else -stage.tuning.breath_drain * (3 if snow else 1)
    if body.healing:
        body.health, body.healing = body.health + 64, body.healing - 1
    if body.hurting:
        body.health, body.hurting = body.health - 64, body.hurting - 1
    body.health = min(max(body.health, WEDGE - 1), FULL_HEALTH)


@kernel
def _run_down_powers(body: Body) -> None:
    if body.action != Action.CANNON or body.power_timer <= _CANNON_POWER_TICKS:
        body.power_timer -= 1
    if body.power_timer <= 0:
        end_powers(body)


@kernel
def _settle(body: Body, stage: Stage) -> None:
    if not body.senses & Sense.LOST:
        body.squash_timer = max(0, body.squash_timer - 1)
        _update_health(body, stage)
    if body.power_timer:
        _run_down_powers(body)
    finish_air_throw(body)
    time_coyote(body, stage)
    if not body.does & Does.FLIES:
        body.drift_x, body.drift_z, body.boost_timer = 0.0, 0.0, 0
    if body.was & Does.FLIES and body.does & Does.GROUNDED:
        body.happened |= Happened.LANDED
    if (body.floor.traits | body.wall.traits | body.ceiling.traits) & Trait.CUSTOM:
        body.happened |= Happened.TOUCHED
    end_frame(body, stage)
    body.tick += 1
    if body.death:
        body.respawn_timer -= 1
        if body.respawn_timer < 0:
            respawn(body, stage)
            body.happened |= Happened.RESPAWNED


@kernel
def advance(body: Body, stage: Stage, raw_x: int, raw_y: int, buttons: int, phases: int) -> int:
    """Run phases of a tick. Gives the bits of `Happened`, or `AT_CUSTOM_ACTION` if it stopped at one."""
    if phases & Phase.SENSE:
        _sense(body, stage, raw_x, raw_y, buttons)
    if phases & Phase.ACT and not body.senses & Sense.LOST and not _act(body, stage):
        return AT_CUSTOM_ACTION
    if not phases & Phase.SETTLE:
        return 0
    _settle(body, stage)
    happened, body.happened = body.happened, 0
    return happened


@Entry
@kernel
def tick(body: int, stage: int, raw_x: int, raw_y: int, buttons: int, phases: int) -> int:
    return advance(Body.at(body, 0), Stage.at(stage, 0), raw_x, raw_y, buttons, phases)
