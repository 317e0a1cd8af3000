"""Pictures of an environment's characters."""

import numpy as np

from quarterstep.assets.mesh import Mesh
from quarterstep.batch.batch import Batch, take_states
from quarterstep.numeric.records import Array
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.render.context import windowless_context
from quarterstep.render.renderer import Extra, Renderer
from quarterstep.world import tools
from quarterstep.world.frame import Frame
from quarterstep.world.world import World

_GOAL_COLOR = (1.0, 0.25, 0.55, 0.6)


class Rendering:
    """Draws characters by lending their states to a world's player. The camera looks past each to its goal."""

    def __init__(self, world: World, size: tuple[int, int], radius: float) -> None:
        frame = Frame(world)
        self._world = world
        self._size = size
        self._camera_rig = CameraRig(frame)
        self._ball = Mesh.sphere(radius).colored(_GOAL_COLOR)
        self._context = windowless_context()
        self._renderer = Renderer(self._context, frame, quality="medium")
        self._target = self._context.framebuffer(self._context.renderbuffer(size))

    def picture(self, batch: Batch, index: int, goal: Array) -> Array:
        world, (width, height) = self._world, self._size
        tools.show_body(world, take_states(batch, [index])[0])
        tools.point_camera(world, tuple(goal - world.player.position))
        self._camera_rig.cut()
        self._renderer.cut()
        with self._context:  # Another environment's may be the current one.
            self._target.use()
            self._renderer.draw(self._camera_rig.between(1), self._size, extras=[Extra(self._ball.moved(tuple(goal)))])
            return np.frombuffer(self._target.read(), np.uint8).reshape(height, width, 3)[::-1].copy()

    def close(self) -> None:
        self._context.gc_mode = None  # What is left goes with the context.
        self._context.release()
