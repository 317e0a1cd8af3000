"""A game's own model for the character: fitted to its height, with an animation cast for each clip."""

import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from quarterstep.animation.clip_matching import cast
from quarterstep.assets.rig import TRANSLATION, Rig, Take, points_of
from quarterstep.errors import QuarterstepError, Source
from quarterstep.formats.gltf.rigs import read_rig
from quarterstep.formats.textures import Warn
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array

_FRAMES_A_SECOND = 60
_MOST_ROWS = 1_000_000  # In a reel. A longer take is sampled less often.
_LONG = 1.4  # A model that is this many times as long as it is tall goes on all fours, or on wheels.
_EDGE = 0.1  # An origin within this share of the model's edge is not where it stands.
_FLAT = 1e-5  # A model whose height is less than this share of its longest side has none.
_STRAY = 0.15  # A take that ends this share of the model's height from where it began is kept on the spot.


class Reel:
    """A take, sampled once so that playing it is only a look-up."""

    def __init__(self, rig: Rig, take: Take) -> None:
        times = np.concatenate([track.times for track in take.tracks] or [np.zeros(1)])
        self.seconds, self._rest = float(np.ptp(times)), rig.rest
        self._nodes = sorted({track.node for track in take.tracks})
        count = min(round(self.seconds * _FRAMES_A_SECOND), _MOST_ROWS // max(len(self._nodes), 1)) + 1
        self._frames = np.tile(rig.rest[self._nodes].astype(np.float32), (count, 1, 1))
        moments, rows = np.linspace(times.min(), times.max(), count), {node: n for n, node in enumerate(self._nodes)}
        for track in take.tracks:
            self._frames[:, rows[track.node], track.columns] = track.at(moments)

    def pose(self, share: float) -> Array:
        """At a share of the way through, from 0 to 1."""
        pose = self._rest.copy()
        pose[self._nodes] = self._frames[round(share * (len(self._frames) - 1))]
        return pose

    def keep_on_the_spot(self, rig: Rig, height: float) -> None:
        """Take out the travel of the nodes that carry most of the model, since the engine moves the character."""
        carried = np.bincount(rig.bone_nodes, minlength=len(rig.parents))
        for node in reversed(np.flatnonzero(rig.parents >= 0)):
            carried[rig.parents[node]] += carried[node]
        placed, ramp = rig.nodes(self.pose(0)), np.linspace(0, 1, len(self._frames))[:, None]
        for row, node in enumerate(self._nodes):
            axes = placed[rig.parents[node], :3, :3] if rig.parents[node] >= 0 else np.eye(3)
            travel = axes @ (self._frames[-1, row, TRANSLATION] - self._frames[0, row, TRANSLATION]) * (1, 0, 1)
            if 2 * carried[node] >= len(rig.bone_nodes) and math.hypot(*travel) > _STRAY * height:
                self._frames[:, row, TRANSLATION] -= ramp * (np.linalg.pinv(axes) @ travel)


class CustomModel:
    """`clips` is the names that can be given an animation, and `chosen` the game's own choices among them."""

    fit: Array
    """From the model's space to the character's, where the feet are at the origin."""

    def __init__(
        self, path: Path, clips: Collection[str], chosen: Mapping[str, Any], height: float, yaw: float, warn: Warn
    ) -> None:
        if path.suffix.lower() not in (".glb", ".gltf"):
            hint = "export it as glTF 2.0; Blender converts FBX"
            raise QuarterstepError("a character must be a .glb or .gltf file", where=Source(str(path)), hint=hint)
        self.rig, self.height = read_rig(path, warn), height
        takes = self.rig.takes
        try:
            numbers = cast([take.name for take in takes], clips, chosen)
        except QuarterstepError as error:
            raise QuarterstepError(error.message, where=Source(str(path)), hint=error.hint) from None
        if takes and not numbers and not chosen:
            names = ", ".join(repr(take.name) for take in takes[:12])
            warn(f"no animation has a name such as idle, walk or jump: choose among {names} with `clips`")
        reels = {number: Reel(self.rig, takes[number]) for number in set(numbers.values())}
        self.reels = {clip: reels[number] for clip, number in numbers.items()}
        standing = next((self.reels[clip] for clip in ("idle", "walk", "run") if clip in self.reels), None)
        self.still = standing.pose(0) if standing else self.rig.rest  # For when no reel will do.
        with np.errstate(all="ignore"):
            points = points_of(self.rig.skins, self.rig.bones(self.still))
        low, high = points.min(axis=0), points.max(axis=0)
        if not (np.isfinite(points).all() and (longest := (high - low).max()) > 1e-9):
            raise QuarterstepError("this model has no height", where=Source(str(path)), hint="is it scaled to nothing?")
        if (own_height := high[1] - low[1]) < _FLAT * longest:
            warn("it has no height, so its longest side is fitted instead; if it should stand, export it with +Y up")
            own_height = longest
        self.is_upright = bool(np.ptp(points @ matrices.rotation((0, 1, 0), yaw)[2]) < _LONG * own_height)
        for reel in reels.values():
            reel.keep_on_the_spot(self.rig, own_height)
        margin = _EDGE * (high - low)
        feet = np.where((low + margin <= 0) & (high - margin >= 0), 0, (low + high) / 2)
        feet[1] = low[1]
        turned = matrices.rotation((0, 1, 0), yaw) * height / own_height
        self.fit = matrices.affine(turned, -turned @ feet)
