"""Meshes that show what touches what: the hitboxes of objects, and the solid triangles under free rules."""

from collections.abc import Sequence

import numpy as np

from quarterstep.assets.mesh import Mesh, mesh_of
from quarterstep.check.area_geometry import UNREAL
from quarterstep.check.shapes import HITBOX_COLORS, painted, struts, tube
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.free.queries import WALL_LIMIT
from quarterstep.collision.geometry import Solid
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import read_affine
from quarterstep.world.frame import Frame
from quarterstep.world.hitbox_shapes import Cylinder

CYLINDER_COLORS = {"player": "#ffffff", "harmless": "#ffd84a", "harmful": "#ff4df0"}

_REACH = 600  # Triangles are shown this far from the character.
_MOST_TRIANGLES = 300
_LIFT = 1.5  # Off the triangle, so that it is not hidden by what is drawn there.
_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)[:, None]
_POST_EVERY = 4  # Corners of a cylinder.


def cylinder_meshes(cylinders: Sequence[Cylinder]) -> tuple[Mesh, Mesh]:
    """Their sides and edges; and faint edges, to be drawn through the scenery and the models."""
    solid, faint = [], []
    for role, color in CYLINDER_COLORS.items():
        if not (own := [each for each in cylinders if each.role == role]):
            continue
        bottoms, tops = _rims(own)
        rims = [np.stack([rim, np.roll(rim, 1, axis=1)], axis=2) for rim in (bottoms, tops)]
        posts = np.stack([bottoms, tops], axis=2)[:, ::_POST_EVERY]
        lines = np.concatenate([each.reshape(-1, 2, 3) for each in (*rims, posts)])
        solid += [painted(tube(bottoms, tops), color, 0.12), painted(struts(lines, 1.3), color, 0.85)]
        faint.append(painted(struts(lines, 0.9), color, 0.22))
    return mesh_of(*solid), mesh_of(*faint)


def _rims(cylinders: Sequence[Cylinder]) -> tuple[Array, Array]:
    """The corners round the bottom and round the top of each."""
    rows = np.array([(*each.base, *each.up, each.radius, each.height) for each in cylinders])[:, None]
    base, up, radius, height = rows[..., :3], rows[..., 3:6], rows[..., 6:7], rows[..., 7:]
    across = matrices.normalized(np.cross(up, np.eye(3)[np.abs(up).argmin(axis=2)]))
    bottoms = base + radius * (np.cos(_ANGLES) * across + np.sin(_ANGLES) * np.cross(up, across))
    return bottoms, bottoms + height * up


def triangle_meshes(frame: Frame, centre: Array) -> tuple[Mesh, Mesh]:
    """Under free rules: the solid triangles nearby, coloured by what each is to the character as it now stands."""
    layout = frame.layout
    near = [_near(solid, None, centre) for solid in layout.geometry.solids]
    for mover, part in zip(layout.movers, layout.parts[layout.first_mover :], strict=False):
        near.append(_near(mover.solid, read_affine(part.to_world), centre))
    corners = np.concatenate([np.zeros((0, 3, 3)), *near])
    corners = corners[np.argsort(_gaps(corners, centre), kind="stable")[:_MOST_TRIANGLES]]
    normals = matrices.normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    rises = normals @ frame.player.up
    kinds = np.select([rises >= WALL_LIMIT, rises <= -WALL_LIMIT], [Kind.FLOOR, Kind.CEILING], Kind.WALL)
    solid, faint = [], []
    for kind, color in HITBOX_COLORS.items():
        if len(faces := (corners + _LIFT * normals[:, None])[kinds == kind]):
            lines = np.stack([faces, np.roll(faces, 1, axis=1)], axis=2).reshape(-1, 2, 3)
            solid += [painted(faces, color, 0.16), painted(struts(lines, 1.3), color, 0.85)]
            faint.append(painted(struts(lines, 0.9), color, 0.1))
    return mesh_of(*solid), mesh_of(*faint)


def _near(solid: Solid, to_world: Array | None, centre: Array) -> Array:
    corners = solid.corners if to_world is None else matrices.apply(to_world, solid.corners)
    return corners[(_gaps(corners, centre) < _REACH) & (solid.traits & UNREAL == 0)]


def _gaps(corners: Array, point: Array) -> Array:
    """From a point to the box round each triangle."""
    return np.linalg.norm(np.clip(point, corners.min(axis=1), corners.max(axis=1)) - point, axis=1)
