"""Playing in a window."""

import os

from quarterstep.files import PathLike
from quarterstep.level.level import Level
from quarterstep.world.world import World

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # It would go to standard output.


def play(
    level: Level | World, *, roll_camera: bool = True, record: PathLike | None = None, replay: PathLike | None = None
) -> None:
    """Play a level, or go on with a world, in a window until it is closed.

    With `roll_camera=False` the camera keeps +y for up under any gravity. `record` saves the run as a replay.
    `replay` plays one back from its own start, and then hands over control. Holding Backspace rewinds.
    """
    from quarterstep.app.game import run_game  # Loads SDL and OpenGL.

    run_game(level, roll_camera=roll_camera, record=record, replay=replay)
