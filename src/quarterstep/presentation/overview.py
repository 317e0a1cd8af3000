"""A camera that shows a whole area."""

import numpy as np

from quarterstep.collision.surface_types import Trait, traits_of
from quarterstep.numeric.matrices import normalized
from quarterstep.presentation.camera_rig import Shot, field_of_view
from quarterstep.scene.traversal import spread_of
from quarterstep.world.frame import Frame


def whole_level(frame: Frame, near: Shot, size: tuple[int, int]) -> Shot:
    """The character as in `near`, seen from just far enough above to show all that is solid."""
    baked, up = frame.baked, np.array([0.0, 1.0, 0.0])
    points, backdrop = [near.feet[None] + (0, 160, 0), near.feet[None]], Trait.FALL_OUT | Trait.CAMERA_ONLY
    points += [np.array([position]) for position in frame.object_positions()]
    for piece in [piece for piece in baked.content.pieces if piece.solid] or baked.content.pieces:
        corners = piece.mesh.triangles[traits_of(piece.types) & backdrop == 0].reshape(-1, 3)
        points.append(corners + (piece.position or 0))
    back = normalized((0.3, 0.55, -0.8))
    right = normalized(np.cross(up, back))
    basis = np.array([right, np.cross(back, right), back])
    seen = np.concatenate(points) @ basis.T
    spread = 0.92 * np.array(spread_of(field_of_view(frame), *size))
    # Each pair of the frustum's sides is slid in until it touches.
    ahead, behind = ((side * seen[:, :2] + spread * seen[:, 2:]).max(axis=0) for side in (1, -1))
    eye = np.append((ahead - behind) / 2, ((ahead + behind) / (2 * spread)).max() + 100)
    focus = eye - (0, 0, eye[2] - seen[:, 2].max())
    return near._replace(eye=eye @ basis, focus=focus @ basis, up=up, widening=1.0, every_room=True)
