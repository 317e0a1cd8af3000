"""The files of inputs that commands take."""

from pathlib import Path

from quarterstep.files import read_text
from quarterstep.formats.inputs_csv import read_inputs
from quarterstep.world.inputs import Input
from quarterstep.world.replay import cue_replay
from quarterstep.world.world import World

INPUTS_HELP = "A replay, or a CSV with the columns stick_x, stick_y, a, b and z and a row for each tick."


def cue_inputs(world: World, path: Path, heading: float | None) -> list[Input]:
    """Read a replay or a table of inputs, and set the world up to play it."""
    world.camera.follow = True
    if read_text(path).lstrip().startswith("{"):
        inputs = cue_replay(world, path)
    else:
        inputs = [Input._of((*row, 0)) for row in read_inputs(path)]
    if heading is not None:
        world.camera.follow, world.camera.heading = False, heading
        inputs = [Input._of((*held._raw[:3], 0)) for held in inputs]
    return inputs
