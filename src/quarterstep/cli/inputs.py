"""The files of inputs that commands take."""

from pathlib import Path

from quarterstep.world.inputs import Input, from_raw, own_of, raw_of
from quarterstep.world.replay import cue_replay
from quarterstep.world.world import World

INPUTS_HELP = "A replay, a Mupen64 .m64, or a CSV with the columns stick_x, stick_y, a, b and z and a row a tick."


def cue_inputs(world: World, path: Path, heading: float | None) -> list[Input]:
    """Read a file of inputs, and set the world up to play it. A `heading` fixes the camera, whatever the file says."""
    inputs = cue_replay(world, path)
    if heading is not None:
        world.camera.follow, world.camera.heading = False, heading
        unturned = {held: from_raw((*raw_of(held)[:3], 0), own_of(held)) for held in set(inputs)}
        inputs = [unturned[held] for held in inputs]
    return inputs
