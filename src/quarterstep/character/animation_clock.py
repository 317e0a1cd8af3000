"""The animation clock, by which the reference times some moves. Selecting the current animation does not restart it.

Without the corrections it stays at zero, and each action goes by its own count of ticks.
"""

from enum import IntEnum

from quarterstep.character.body import Stage, is_corrected
from quarterstep.numeric.kernels import kernel
from quarterstep.state.body import Body

_LONGEST = 100  # No animation has so many ticks.


class Clip(IntEnum):
    """The animations that can run on from one action into another. Any other counts as `NONE`."""

    NONE = 0
    PUNCH = 1
    SWEEP = 2
    DIVE = 3
    KNOCKBACK = 8  # Plus its strength and its direction.
    RECOVERY = 16  # Plus what it comes `After`.


@kernel
def select_clip(body: Body, stage: Stage, clip: int, ticks: int) -> int:
    """Select the tick's animation, and give its clock. A new one starts at `ticks`, the action's own count."""
    if not is_corrected(body, stage):
        return ticks
    body.clock = min(body.clock + 1 if clip == body.last_clip else ticks, _LONGEST)
    body.clip = clip
    return body.clock


@kernel
def keep_clip(body: Body, stage: Stage) -> None:
    """Select nothing, so that the last animation runs on."""
    if body.last_clip:
        select_clip(body, stage, body.last_clip, 0)


@kernel
def restart_clip(body: Body) -> None:
    """Whichever animation is selected next starts afresh."""
    body.last_clip = Clip.NONE
