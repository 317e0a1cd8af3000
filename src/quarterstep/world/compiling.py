"""The entries that a world needs."""

from quarterstep.character import commands as character_commands
from quarterstep.collision import movers, poses, space
from quarterstep.collision.classic import cell_summary, dynamic, fine_index, rotation, surfaces, water
from quarterstep.collision.free import bvh, wide_bvh
from quarterstep.gravity import gathering, pull
from quarterstep.level import camera_zones
from quarterstep.numeric import portable, single
from quarterstep.numeric.kernels import entries_of, expected, prepare
from quarterstep.objects import commands, hitboxes, motion, physics, pool, updating
from quarterstep.world import character_frame, shots, solids, steering, tick

FOR_MAKING = (
    *entries_of(portable, surfaces, fine_index, cell_summary, dynamic, water, bvh, wide_bvh, poses, movers, gathering),
    *entries_of(character_commands, pool, commands, solids, character_frame, single, rotation),
)
"""To make a world and look at it."""

FOR_PLAYING = (
    *FOR_MAKING,
    *entries_of(space, pull, motion, physics, hitboxes, updating, camera_zones, shots, steering, tick),
)


def prepare_engine() -> None:
    """Compile or load all that play needs, unless the command has said what it needs, so that no pause comes later."""
    prepare(*(expected.get() or FOR_PLAYING))
