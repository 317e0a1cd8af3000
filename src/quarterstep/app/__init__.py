"""Playing in a window."""

import os
from typing import Literal

from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import PathLike, checked_path, writable_path
from quarterstep.level.level import Level
from quarterstep.world.world import World

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # It would go to standard output.


def play(
    level: Level | World,
    *,
    roll_camera: bool = True,
    record: PathLike | None = None,
    replay: PathLike | None = None,
    save: PathLike | Literal[False] | None = None,
    sounds: PathLike | None = None,
    reload: bool = False,
) -> None:
    """Play a level, or go on with a world, in a window until it is closed.

    With `roll_camera=False` the camera keeps +y for up under any gravity. `record` saves the run as a replay, and
    keeps it up to date. `replay` plays one back from its own start, and then hands over control. Holding Backspace
    rewinds.

    `save` is a name or a file in which to keep `world.progress`, in place of what `Level.keep_progress` asked for, or
    False to keep none. `sounds` is a folder of sound files, each named after the emitted event or the tune that it
    is for; by default it is `sounds` beside the level's file.

    With `reload`, a level from `load` is loaded afresh when its files change, and its errors are shown, not raised.
    """
    from quarterstep.app.opening import open_and_play  # Loads SDL and OpenGL.

    recording = None if record is None else writable_path(record)
    folder = None if sounds is None else checked_path(sounds)
    if folder and not folder.is_dir():
        raise QuarterstepError("there is no such folder of sounds", where=Source(str(folder)))
    open_and_play(
        lambda: level if isinstance(level, World) else World(level),
        roll_camera=roll_camera,
        record=recording,
        replay=replay,
        save=save,
        sounds=folder,
        reloads=reload,
    )
