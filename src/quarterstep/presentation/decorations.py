"""The lights and emitters that a level has put in an area."""

from quarterstep.assets.lights import Light
from quarterstep.assets.particles import Emitter
from quarterstep.numeric import matrices
from quarterstep.numeric.vectors import Vec
from quarterstep.scene.traversal import Draw
from quarterstep.script.names import Layer
from quarterstep.world.frame import Frame


def up_at(frame: Frame, point: Vec) -> Vec:
    """Against the gravity there; or the character's own up, where there is none."""
    x, y, z = frame.gravity_at(point).direction
    return (-x, -y, -z) if x or y or z else frame.player.up


class Decorations:
    """Those of one area. Of an emitter's axes, only its up counts."""

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        here = [each for each in frame.common.looks.decorations if each.area == frame.area]
        self._carried = [each for each in here if each.host]
        self._still = [self._draw(each.what, each.at) for each in here if not each.host]

    def draws(self) -> list[Draw]:
        places = ((each.what, self._frame.point_on(each.host, each.at)) for each in self._carried)
        return self._still + [self._draw(what, at) for what, at in places if at]

    def _draw(self, what: Light | Emitter, at: Vec) -> Draw:
        matrix = matrices.affine(None, at)
        if isinstance(what, Emitter):
            matrix[:3, 1] = up_at(self._frame, at)
        return Draw(Layer.FORCE, matrix, what)
