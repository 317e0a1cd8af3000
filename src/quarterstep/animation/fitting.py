"""Reads a game's model, and fits it to a height: for the character and for objects alike."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from quarterstep.animation.clip_matching import cast
from quarterstep.assets.model import LONGEST_CLIP, FittedRig, Model
from quarterstep.assets.reel import Reel
from quarterstep.assets.rig import Rig, points_of
from quarterstep.errors import QuarterstepError, Source, instance, several
from quarterstep.formats.gltf.rigs import read_rig
from quarterstep.formats.textures import Warn
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array

STANDING = ("idle", "walk", "run")  # A model is measured at the start of the first of these that it has.

_EDGE = 0.1  # An origin within this share of the model's edge is not where it stands.
_FLAT = 1e-5  # A model whose height is less than this share of its longest side has none.
_STRETCH = 1.5  # A clip may reach this many times as far as the model does when it stands.


class Measure(NamedTuple):
    """Of a model in one pose, in its file's units."""

    points: Array
    height: float
    feet: Array

    def fit(self, height: float, yaw: float) -> Array:
        """From the file's space to one where it is this tall, and its feet are at the origin."""
        turned = matrices.rotation((0, 1, 0), yaw) * height / self.height
        return matrices.affine(turned, -turned @ self.feet)


def rig_at(path: Path, what: str, hide: Collection[str], warn: Warn) -> Rig:
    """`what` is the thing that the file is to be, for an error."""
    names = [instance("a node's name", name, str) for name in several("hide", [hide] if type(hide) is str else hide)]
    if path.suffix.lower() not in (".glb", ".gltf"):
        hint = "export it as glTF 2.0; Blender converts FBX"
        raise QuarterstepError(f"{what} must be a .glb or .gltf file", where=Source(str(path)), hint=hint)
    return read_rig(path, warn, names)


def measure(rig: Rig, pose: Array, path: Path, warn: Warn) -> Measure:
    with np.errstate(all="ignore"):
        points = points_of(rig.skins, rig.bones(pose))
    low, high = points.min(axis=0), points.max(axis=0)
    if not (np.isfinite(points).all() and (longest := (high - low).max()) > 1e-9):
        raise QuarterstepError("this model has no height", where=Source(str(path)), hint="is it scaled to nothing?")
    if (height := high[1] - low[1]) < _FLAT * longest:
        warn("it has no height, so its longest side is fitted instead; if it should stand, export it with +Y up")
        height = longest
    margin = _EDGE * (high - low)
    feet = np.where((low + margin <= 0) & (high - margin >= 0), 0, (low + high) / 2)
    feet[1] = low[1]
    return Measure(points, float(height), feet)


def read_model(path: Path, height: float | None, scale: float, yaw: float, hide: Collection[str], warn: Warn) -> Model:
    """With no `height` it keeps its own origin, and is scaled by `scale`."""
    rig = rig_at(path, "a model", hide, warn)
    roles = {role: take for role, take in cast([take.name for take in rig.takes], (), {}).items() if role in STANDING}
    standing = next((Reel(rig, rig.takes[roles[role]]).pose(0) for role in STANDING if role in roles), rig.rest)
    size = measure(rig, standing, path, warn if height else lambda _: None)
    fit = size.fit(height, yaw) if height else matrices.affine(matrices.rotation((0, 1, 0), yaw) * scale)
    reach = _STRETCH * float(np.linalg.norm(size.points @ fit[:3, :3].T + fit[:3, 3], axis=1).max())
    reach += max((light.reach for _, light in rig.lights), default=0)
    for take in rig.takes:
        if take.seconds * 30 > LONGEST_CLIP:
            warn(f"the animation {take.name!r} is longer than {LONGEST_CLIP // 30} seconds, and is played in that time")
    return Model(FittedRig(path.name, rig, fit, size.height, reach, roles))
