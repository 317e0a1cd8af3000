"""Forgiving a jump that is pressed a little late (coyote time) or a little early (buffering)."""

from quarterstep.character.actions.starts import LONG_JUMP_RUN, TOPPLE_NORMAL, launch, next_in_chain
from quarterstep.character.body import Stage
from quarterstep.character.catalog import Action, Does
from quarterstep.numeric.kernels import kernel
from quarterstep.state.body import Body, Button, Sense


@kernel
def _takes_early_jump(action: int) -> bool:
    """Whether an action begins with a touchdown, or with meeting a wall, and can be jumped out of."""
    lands = action == Action.LAND or action == Action.RECOVER
    return lands or action == Action.DIVE_SLIDE or action == Action.SLIDE_KICK_SLIDE or action == Action.WALL_CONTACT


@kernel
def buffer_jump(body: Body, stage: Stage) -> None:
    """Keep a press of jump that is made in the air, and repeat it where it is of use. `launch` spends it."""
    if body.pressed & Button.JUMP:
        body.buffer_timer = stage.tuning.jump_buffer_ticks if body.does & Does.FLIES else 0
    elif body.buffer_timer:
        body.buffer_timer -= 1
        if _takes_early_jump(body.action):
            body.pressed |= Button.JUMP


@kernel
def _was_on_foot(action: int) -> bool:
    """Whether an action is one that jump would have cut short."""
    return action <= Action.CROUCH_END or action == Action.RECOVER or Action.WALK <= action <= Action.LAND


@kernel
def time_coyote(body: Body, stage: Stage) -> None:
    """At the end of a tick: offer a late jump on going over an edge, for as long as that same fall lasts."""
    if body.action != Action.FALL or body.vy > 0.0:
        body.coyote_timer = 0
    elif not body.was & Does.GROUNDED:
        body.coyote_timer = max(0, body.coyote_timer - 1)
    elif _was_on_foot(body.previous) or body.previous == Action.CROUCH_SLIDE:
        body.coyote_timer = stage.tuning.coyote_ticks


@kernel
def jumps_late(body: Body, stage: Stage) -> bool:
    """Make the jump that the character would have made at the edge, if that is still on offer."""
    if not (body.coyote_timer and body.pressed & Button.JUMP and body.action == Action.FALL and body.vy <= 0.0):
        return False
    if body.floor.ny < TOPPLE_NORMAL and not body.senses & Sense.OFF_FLOOR:
        return False  # It fell off a face too steep to jump from, not off an edge.
    if body.previous == Action.CROUCH_SLIDE and body.speed > LONG_JUMP_RUN:
        return launch(body, stage, Action.LONG_JUMP)
    if body.previous == Action.SKID or body.previous == Action.SKID_EXIT:
        return launch(body, stage, Action.SIDE_FLIP)
    return launch(body, stage, next_in_chain(body, stage))
