"""The entries that play needs."""

from quarterstep.character import commands as character_commands
from quarterstep.collision import movers, poses, space
from quarterstep.collision.classic import cell_summary, dynamic, fine_index, surfaces, water
from quarterstep.collision.free import bvh, wide_bvh
from quarterstep.gravity import gathering, pull
from quarterstep.level import camera_zones
from quarterstep.numeric import portable
from quarterstep.numeric.kernels import Entry, prepare
from quarterstep.numeric.once import once_function
from quarterstep.objects import commands, hitboxes, motion, physics, pool, updating
from quarterstep.world import character_frame, shots, steering, tick

_MODULES = (
    *(
        portable,
        surfaces,
        fine_index,
        cell_summary,
        dynamic,
        water,
        bvh,
        wide_bvh,
        space,
        poses,
        movers,
        pull,
        gathering,
    ),
    *(character_commands, motion, physics, pool, hitboxes, updating, commands, character_frame),
    *(camera_zones, shots, steering, tick),
)


@once_function
def prepare_engine() -> None:
    """Compile or load them all, so that there is one wait and no later pause."""
    prepare(*dict.fromkeys(value for module in _MODULES for value in vars(module).values() if isinstance(value, Entry)))
