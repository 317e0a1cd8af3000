"""Plays a world without a window, and takes a picture of where it ends."""

from collections.abc import Iterable

from PIL import Image

from quarterstep.numeric.kernels import entries_of
from quarterstep.presentation import billboards, particle_paths, placements, sight_lines
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.presentation.effects import Effects
from quarterstep.presentation.overview import whole_level
from quarterstep.render.screenshot import take_picture
from quarterstep.world.compiling import FOR_PLAYING
from quarterstep.world.frame import Frame
from quarterstep.world.inputs import Input
from quarterstep.world.world import World

FOR_SHOWING = (*FOR_PLAYING, *entries_of(billboards, particle_paths, placements, sight_lines))
"""The entries that a world needs to be played and drawn."""


def picture_after(
    world: World, inputs: Iterable[Input], size: tuple[int, int], *, overview: bool = False
) -> Image.Image:
    """Step a world, and take a picture through its camera or of the whole level."""
    frame = Frame(world)
    camera_rig, effects = CameraRig(frame), Effects(frame)
    for held in inputs:
        camera_rig.update(happened := world.step(held))
        effects.tick(happened)
    return take_picture(
        frame, whole_level(frame, camera_rig.now, size) if overview else camera_rig.between(1), size, effects=effects
    )
