"""Which objects are between the eye and the character, and how far each has faded."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from quarterstep.assets.display_list import Painted
from quarterstep.assets.mesh import Mesh
from quarterstep.assets.rig import PosedRig
from quarterstep.numeric.matrices import box_corners
from quarterstep.numeric.records import Array
from quarterstep.presentation.animator import Stance
from quarterstep.presentation.camera_rig import Shot
from quarterstep.scene.traversal import Actor, Draw, DrawnActor, cross
from quarterstep.script.names import Layer

_FAINTEST = 0.3
_FADE_TICKS = 6
_LOOK_TICKS = 3  # Between searches for what is in the way.
_HEIGHTS = np.array([[45.0], [90], [135]])  # Of the points of the character that an object may hide.
_SPARED = 70  # What is nearer to the character than this is beside it, and not in front.
_SIZES = (70, 2500)  # A smaller object hides little, and a larger one is scenery.
_LIMB = 0.25  # The radius of a ball round each node of a rig, as a share of the rig's size.


class FadedObject(NamedTuple):
    opacity: float
    draws: list[Draw]
    corners: Array  # Points in the world that enclose the draws.


def solid_draws(draws: Sequence[Draw]) -> list[Draw]:
    """Those that hide what is behind them."""
    return [draw for draw in draws if draw.layer < Layer.TRANSPARENT and type(draw.what) in (Mesh, Painted, PosedRig)]


class Fading:
    def __init__(self) -> None:
        self._opacities: dict[object, float] = {}  # By object, for those that are not opaque.
        self._time: float | None = None
        self._hiders: set[object] = set()
        self._looked = -math.inf  # When they were found.
        self._triangles: WeakKeyDictionary[Mesh | Painted, Array] = WeakKeyDictionary()
        self._boxes: WeakKeyDictionary[Mesh | Painted, Array] = WeakKeyDictionary()

    def follow(self, actors: Sequence[DrawnActor], eye: Array, shot: Shot, time: float) -> list[FadedObject]:
        """For a frame at a time in ticks. On the first frame they fade at once."""
        step = 1.0 if self._time is None else abs(time - self._time) / _FADE_TICKS
        self._time = time
        objects = [each for each in actors if not isinstance(each.actor.subject, Stance)]
        if not 0 < time - self._looked < _LOOK_TICKS:
            self._looked = time
            self._hiders = set(self._hiding(objects, eye, shot.feet + _HEIGHTS * shot.body[:, 1] - eye))
        hiding = self._hiders if shot.reveals else set()
        before, self._opacities, faded = self._opacities, {}, []
        for actor, draws in objects if hiding or before else ():
            change = -step if actor.subject in hiding else step
            opacity = before.get(actor.subject, 1.0) + change
            if opacity < 1:
                self._opacities[actor.subject] = opacity = max(opacity, _FAINTEST)
                if solid := solid_draws(draws):
                    faded.append(FadedObject(opacity, solid, self._corners(solid)))
        return faded

    def _hiding(self, objects: Sequence[DrawnActor], eye: Array, sights: Array) -> Iterator[object]:
        if not objects:
            return
        reach = math.hypot(*sights[1])
        offsets = np.array([actor.matrix[:3, 3] for actor, _ in objects]) - eye
        along = np.clip(offsets @ sights[1] / reach**2, 0, 1)[:, None]
        gaps = np.linalg.norm(offsets - along * sights[1], axis=1)
        rays = sights * max(1 - _SPARED / reach, 0.01)
        for index in np.flatnonzero(gaps < _SIZES[1]).tolist():
            actor, draws = objects[index]
            if gaps[index] >= _reach(actor) or not (solid := solid_draws(draws)):
                continue
            radius = np.linalg.norm(self._corners(solid) - actor.matrix[:3, 3], axis=1).max()
            if max(gaps[index], _SIZES[0]) < radius < _SIZES[1]:
                blocked = sum(self._blocked(draw, eye, rays, radius) for draw in solid)
                # It starts to fade when it hides most of the character, and comes back when it hides none.
                if np.count_nonzero(blocked) >= (1 if actor.subject in self._opacities else 2):
                    yield actor.subject

    def _blocked(self, draw: Draw, eye: Array, rays: Array, radius: float) -> Array:
        """Whether a draw stops each of some rays from the eye."""
        turn, offset = draw.matrix[:3, :3].T, draw.matrix[:3, 3] - eye
        if isinstance(draw.what, PosedRig):
            joints = draw.what.nodes[:, :3, 3] @ turn + offset
            shares = np.clip(joints @ rays.T / (rays * rays).sum(axis=1), 0, 1)
            gaps = np.linalg.norm(joints[:, None] - shares[..., None] * rays, axis=2)
            return (gaps < _LIMB * radius).any(axis=0)
        return _pierced(self._triangles_of(draw.what) @ turn + offset, rays)

    def _corners(self, draws: Sequence[Draw]) -> Array:
        return np.concatenate([self._enclosing(what) @ matrix[:3].T for _, matrix, what in draws])

    def _enclosing(self, what: Mesh | Painted | PosedRig) -> Array:
        """Points in its own space, each followed by a 1."""
        if isinstance(what, PosedRig):
            return what.corners()
        if what not in self._boxes:
            self._boxes[what] = box_corners(self._triangles_of(what).reshape(-1, 3))
        return self._boxes[what]

    def _triangles_of(self, what: Mesh | Painted) -> Array:
        if what not in self._triangles:
            self._triangles[what] = _triangles_of(what)
        return self._triangles[what]


def _reach(actor: Actor) -> float:
    """With that of its lights and its particles."""
    return actor.model.reach * max(map(abs, actor.scale))


def _triangles_of(what: Mesh | Painted) -> Array:
    if isinstance(what, Mesh):
        return what.triangles
    return np.concatenate([np.zeros((0, 3)), *(batch.vertices[:, :3] for batch in what.batches)]).reshape(-1, 3, 3)


def _pierced(triangles: Array, rays: Array) -> Array:
    """Whether each ray from the origin meets any triangle before its end."""
    a, b, c = triangles.transpose(1, 0, 2)
    normals = np.array([cross(a, b), cross(b, c), cross(c, a)])
    volumes = (normals[0] * c).sum(axis=1)[:, None]
    sides = normals @ rays.T * np.sign(volumes)
    pierced: Array = ((sides >= 0).all(axis=0) & (sides.sum(axis=0) > np.abs(volumes))).any(axis=0)
    return pierced
