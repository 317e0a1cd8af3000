"""Pictures of an environment's characters."""

from collections.abc import Sequence

import numpy as np

from quarterstep.assets.mesh import Mesh
from quarterstep.numeric.records import Array
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.render.context import opengl_is_inherited, refuse_inherited_opengl, windowless_context
from quarterstep.render.renderer import Extra, Renderer
from quarterstep.world.frame import Frame
from quarterstep.world.world import World


class Rendering:
    """Draws a world that is lent the state of one environment after another."""

    def __init__(self, world: World, size: tuple[int, int]) -> None:
        frame = Frame(world)
        self._size = size
        self._camera_rig = CameraRig(frame)
        self._context = windowless_context()
        self._renderer = Renderer(self._context, frame, quality="medium")
        self._target = self._context.framebuffer(self._context.renderbuffer(size))

    def picture(self, extras: Sequence[Mesh] = ()) -> Array:
        refuse_inherited_opengl()
        width, height = self._size
        self._camera_rig.cut()
        self._renderer.cut()
        with self._context:  # Another environment's may be the current one.
            self._target.use()
            self._renderer.draw(self._camera_rig.between(1), self._size, extras=list(map(Extra, extras)))
            return np.frombuffer(self._target.read(), np.uint8).reshape(height, width, 3)[::-1].copy()

    def close(self) -> None:
        self._context.gc_mode = None  # What is left goes with the context.
        if not opengl_is_inherited():
            self._context.release()
