"""A camera's view, and the blend from one to another."""

import math
from typing import NamedTuple

import numpy as np

from quarterstep.numeric import matrices
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.world.shots import swung, turn_between


class Viewpoint(NamedTuple):
    eye: Array
    focus: Array
    up: Array
    fov: float  # Degrees.


class Wishes(NamedTuple):
    """What the player has asked of the camera."""

    heading: float  # Degrees, in the subject's axes.
    tilt: float  # Degrees above the usual pitch.
    zoom: float
    fov: float


def half_view(fov: float, distance: float) -> float:
    """How far a picture reaches from its middle, at a distance."""
    return distance * math.tan(math.radians(fov) / 2)


def backward(axes: Array, yaw: float, pitch: float) -> Array:
    """From a focus toward an eye that looks along a yaw, and down by a pitch."""
    yaw, pitch = math.radians(yaw), math.radians(pitch)
    level = -math.cos(pitch)
    way: Array = axes.dot((level * math.sin(yaw), math.sin(pitch), level * math.cos(yaw)))
    return way


class Blend:
    """Swings from one viewpoint round to another. Both may move, and it keeps to the side that it began on."""

    def __init__(self) -> None:
        self._turn = 0.0

    def between(self, start: Viewpoint, end: Viewpoint, share: float) -> Viewpoint:
        if share >= 1:
            return end
        first, last = tuple((start.eye - start.focus).tolist()), tuple((end.eye - end.focus).tolist())
        axis = np.cross(start.up, end.up)
        degrees = math.degrees(math.atan2(math.hypot(*axis), start.up @ end.up))
        if degrees > 179:  # Upside down, so roll about the line of sight.
            axis = first - start.up * (start.up @ first)
        up = normalized(matrices.rotation(axis, degrees * share, portable=False) @ start.up)
        turn = turn_between.call(first, last, tuple(up.tolist()))
        self._turn += (turn - self._turn + math.pi) % math.tau - math.pi
        focus = start.focus + (end.focus - start.focus) * share
        offset = swung.call(first, last, tuple(up.tolist()), self._turn, share)
        return Viewpoint(focus + offset, focus, up, start.fov + (end.fov - start.fov) * share)
