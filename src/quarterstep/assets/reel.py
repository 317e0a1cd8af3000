"""Takes, in the form in which they are played."""

import math

import numpy as np

from quarterstep.assets.rig import TRANSLATION, Rig, Take
from quarterstep.numeric.records import Array

_FRAMES_A_SECOND = 60
_MOST_ROWS = 1_000_000  # In a reel. A longer take is sampled less often.
_STRAY = 0.15  # A take that ends this share of the model's height from where it began is kept on the spot.


class Reel:
    """A take, sampled once so that playing it is only a look-up."""

    def __init__(self, rig: Rig, take: Take) -> None:
        self.seconds = take.seconds
        self._rest = rig.rest
        self._nodes = sorted({track.node for track in take.tracks})
        count = min(round(self.seconds * _FRAMES_A_SECOND), _MOST_ROWS // max(len(self._nodes), 1)) + 1
        self._frames = np.tile(rig.rest[self._nodes].astype(np.float32), (count, 1, 1))
        moments = np.linspace(*take.span, count)
        rows = {node: row for row, node in enumerate(self._nodes)}
        for track in take.tracks:
            self._frames[:, rows[track.node], track.columns] = track.at(moments)

    def pose(self, share: float) -> Array:
        """At a share of the way through, from 0 to 1."""
        pose = self._rest.copy()
        pose[self._nodes] = self._frames[round(share * (len(self._frames) - 1))]
        return pose

    def keep_on_the_spot(self, rig: Rig, height: float) -> None:
        """Take out the travel of the nodes that carry most of the model, since the engine moves it."""
        carried = np.bincount(rig.bone_nodes, minlength=len(rig.parents))
        for node in reversed(np.flatnonzero(rig.parents >= 0)):
            carried[rig.parents[node]] += carried[node]
        placed, ramp = rig.nodes(self.pose(0)), np.linspace(0, 1, len(self._frames))[:, None]
        for row, node in enumerate(self._nodes):
            axes = placed[rig.parents[node], :3, :3] if rig.parents[node] >= 0 else np.eye(3)
            travel = axes @ (self._frames[-1, row, TRANSLATION] - self._frames[0, row, TRANSLATION]) * (1, 0, 1)
            if 2 * carried[node] >= len(rig.bone_nodes) and math.hypot(*travel) > _STRAY * height:
                self._frames[:, row, TRANSLATION] -= ramp * (np.linalg.pinv(axes) @ travel)
