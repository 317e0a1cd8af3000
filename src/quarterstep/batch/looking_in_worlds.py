"""The loop that has whole worlds look about them. This is written in the subset, and is only ever compiled."""

from quarterstep.batch.looking import look
from quarterstep.batch.rolling import entered_worlds, job
from quarterstep.batch.sight import Scene
from quarterstep.world.compiled.intrinsics import context
from quarterstep.world.compiled.rows import head, pool

INTS_WRAP = True


def look_in_worlds(_: int) -> None:
    """The job's argument is a `ViewRow`."""
    for _seat, index in entered_worlds():
        look.call(job().argument, present_scene(), index)


def present_scene() -> int:
    """The address of this thread's `Scene`, which is made that of the world that it has entered."""
    scene = Scene.at(context().scene, 0)
    scene.body, scene.space = pool().head, pool().space
    scene.rows, scene.row_count = pool().rows, head().table.used
    scene.pool = context().tick
    return context().scene
