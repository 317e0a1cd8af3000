"""The pieces of the character that Python calls between ticks, and from a game's own actions.

They share one entry, so that the steps are linked only once for all of them.
"""

from enum import IntEnum, auto

from quarterstep.character.actions.fighting import suffer
from quarterstep.character.actions.flying import touch_down
from quarterstep.character.actions.motion import bank_in_air, run, steer_in_air
from quarterstep.character.actions.starts import dive, launch, take_off, walk
from quarterstep.character.actions.twirling import start_twirl
from quarterstep.character.body import Stage, Start, set_speed
from quarterstep.character.catalog import Action, After, Does, switch_now
from quarterstep.character.spawning import place
from quarterstep.character.steps.shared import air_step, ground_step, nudge_to
from quarterstep.collision.free.local_triangles import forget
from quarterstep.numeric.kernels import Entry, f32, kernel
from quarterstep.state.body import Body, Mark


class Command(IntEnum):
    PLACE = 0
    START = auto()
    SUFFER = auto()
    SET_SPEED = auto()
    STEER_IN_AIR = auto()
    BANK_IN_AIR = auto()
    RUN = auto()
    AIR_STEP = auto()
    GROUND_STEP = auto()
    NUDGE = auto()  # To the stage's `spot`.


@kernel
def _start(body: Body, stage: Stage, action: int) -> bool:
    """Start a built-in action as the character itself would."""
    if Action.JUMP <= action <= Action.WALL_KICK or action == Action.ROLLOUT or action == Action.FLYING_JUMP:
        return launch(body, stage, action)
    if action == Action.DIVE:
        return dive(body, stage)
    if action == Action.TWIRL:
        return start_twirl(body)
    if action == Action.WALK:
        return walk(body, stage)
    if action == Action.LAND:
        return touch_down(body, stage, After.FALL)
    switch_now(body, action, 0)
    return body.does & Does.FLIES != 0 and take_off(body, action, 0)


@Entry
@kernel
def command(body_address: int, stage_address: int, what: int, first: int, second: int) -> int:
    body, stage = Body.at(body_address, 0), Stage.at(stage_address, 0)
    forget(stage.nearby)
    if what == Command.AIR_STEP:
        return air_step(body, stage, first)
    if what == Command.GROUND_STEP:
        return ground_step(body, stage)
    if what == Command.SUFFER:
        body.marks &= ~Mark.PROTECTED  # That speaks of a tick's own touches. A game goes by the count as it stands.
        return suffer(body, first, second)
    if what == Command.PLACE:
        place(body, stage, Start.at(first, 0))
    elif what == Command.START:
        _start(body, stage, first)
    elif what == Command.NUDGE:
        nudge_to(body, stage, f32(stage.spot.x), f32(stage.spot.z))
    elif what == Command.SET_SPEED:
        set_speed(body, body.speed)
    elif what == Command.STEER_IN_AIR:
        steer_in_air(body, stage)
    elif what == Command.BANK_IN_AIR:
        bank_in_air(body, stage)
    else:
        run(body, stage, 1.0)
    return 0
