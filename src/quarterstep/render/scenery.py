"""Turns display lists into vertex arrays, batched by look."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from quarterstep.assets import shapes
from quarterstep.assets.mesh import Material, Mesh, Patch
from quarterstep.collision.free.queries import WALL_LIMIT
from quarterstep.collision.surface_types import Trait, traits_of
from quarterstep.errors import QuarterstepError
from quarterstep.gravity import Parallel
from quarterstep.level.baked import Baked
from quarterstep.level.content import Drawing, Piece, plain_piece
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.render import palette

_GRID_PERIOD = 400  # Two squares.
_RIPPLE_PERIOD = 320
_GHOSTLY = Trait.INTANGIBLE | Trait.VANISH_PASSES
_UNTEXTURED = Material()


class Look(NamedTuple):
    """What makes one draw call differ from another."""

    style: str
    blends: bool = False
    lit: bool = True
    small: bool = False  # No larger than a character.
    material: Material = _UNTEXTURED  # Only if it has a texture.


def has_curved_gravity(baked: Baked) -> bool:
    return baked.has_planetoids or not all(isinstance(field, Parallel) for field in baked.fields)


def vertices(corners: Array, normals: Array, colors: Array, uvs: Array) -> Array:
    """Rows of position, normal, colour and texture coordinates."""
    columns = [np.broadcast_to(array, (len(corners), 3, array.shape[-1])) for array in (corners, normals, colors, uvs)]
    return np.concatenate(columns, axis=2, dtype=np.float32).reshape(-1, 12)


def face_normals(corners: Array) -> Array:
    return matrices.normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))


def shading_normals(patch: Patch) -> Array:
    flat = face_normals(patch.corners)[:, None]
    if patch.normals is None:
        return flat
    return np.where(np.abs(patch.normals).sum(axis=2, keepdims=True) > 0.1, patch.normals, flat)


def _projected(corners: Array, period: float) -> Array:
    """Each triangle as seen along the axis that it faces most, in periods."""
    axis = np.argmax(np.abs(face_normals(corners)) * (1, 1.001, 1), axis=1)
    others = np.array([(1, 2), (0, 2), (0, 1)])[axis]
    uvs = np.take_along_axis(corners, others[:, None, :], axis=2) / period + 0.2501
    return uvs - np.floor(uvs[:, :1])


def batches(baked: Baked, what: Any) -> tuple[Array, dict[Look, Array]]:
    """A display list's origin, and its vertices relative to that, which keeps float32 precise far from zero."""
    if isinstance(what, Mesh):
        pieces, blends = [dataclasses.replace(plain_piece(what, 0), solid=False)], None
    elif isinstance(what, Drawing):
        pieces, blends = [piece for piece in what.pieces if piece.visible], what.blends
    else:
        raise QuarterstepError(f"{what!r:.60} cannot be drawn", hint="a display list must be a Mesh")
    found: dict[Look, list[tuple[Array, ...]]] = defaultdict(list)
    small = isinstance(what, Mesh) and len(what) > 0 and np.ptp(what.triangles.reshape(-1, 3), axis=0).max() <= 200
    for piece in pieces:
        first = 0
        for patch in piece.mesh._patches:
            types = piece.types[first : (first := first + len(patch.corners))]
            for look, columns in _patch_batches(baked, piece, patch, types):
                if blends in (None, look.blends):
                    plain = small and look.style == "GRID"
                    found[look._replace(small=bool(small), style="PLAIN" if plain else look.style)].append(columns)
    for fluid in baked.geometry.fluids if isinstance(what, Drawing) and what.fluids else ():
        unit = shapes.ball(12) if fluid.ball else 2 * shapes.box()
        if baked.classic or (not fluid.ball and baked.content.boxes):
            unit = unit[matrices.apply(fluid.matrix, unit)[..., 1].min(axis=1) > fluid.matrix[1, 3]]  # Only its top.
        corners = matrices.apply(
            fluid.matrix, unit * (1 if fluid.ball else 1 - 0.5 / np.abs(fluid.matrix[:3, :3]).max(axis=0))
        )
        normals = matrices.normalized(corners - fluid.matrix[:3, 3]) if fluid.ball else face_normals(corners)[:, None]
        columns = (
            corners,
            normals,
            np.array(palette.GAS if fluid.gas else palette.WATER),
            _projected(corners, _RIPPLE_PERIOD),
        )
        found[Look("RIPPLE", blends=True)].append(columns)
    origin = next((parts[0][0][0, 0] for parts in found.values()), np.zeros(3))
    return origin, {
        look: np.concatenate([vertices(corners - origin, *rest) for corners, *rest in parts])
        for look, parts in found.items()
    }


def _patch_batches(baked: Baked, piece: Piece, patch: Patch, types: Array) -> Iterator[tuple[Look, tuple[Array, ...]]]:
    corners, normals, material = patch.corners, shading_normals(patch), patch.material
    if baked.classic and piece.solid:
        corners = np.round(corners)
    traits = traits_of(types)
    uvs, shown = _projected(corners, _GRID_PERIOD), traits & Trait.CAMERA_ONLY == 0
    if material is None:
        rises = _rises(baked, piece, corners)
        colors = palette.surface_colors(types, rises, 0.01 if baked.classic else float(WALL_LIMIT))[:, None]
        lava, ghostly = traits & Trait.BURNS != 0, traits & _GHOSTLY != 0
        colors[ghostly, :, 3] = 0.55
        looks = {Look("RIPPLE", lit=False): lava, Look("GRID", blends=True): ghostly, Look("GRID"): ~lava & ~ghostly}
    else:
        colors = np.array(material.color) * (np.ones((len(corners), 1, 4)) if patch.colors is None else patch.colors)
        look = Look(
            "GRID" if patch.colors is None else "PLAIN",
            blends=material.alpha == "blend",
            lit=material.lit,
        )
        if material.texture is not None and patch.uvs is not None:
            look, uvs = look._replace(style="TEXTURE", material=material), patch.uvs
        looks = {look: shown}
    for look, chosen in looks.items():
        if (chosen := chosen & shown).any():
            yield look, (corners[chosen], normals[chosen], colors[chosen], uvs[chosen])


def _rises(baked: Baked, piece: Piece, corners: Array) -> Array:
    """How nearly each triangle faces up. Where up varies, all count as floor."""
    if piece.planetoid or has_curved_gravity(baked) or len(baked.fields) != 1:
        return np.ones(len(corners))
    field = baked.fields[0]
    assert isinstance(field, Parallel)
    return face_normals(corners) @ matrices.normalized(field.up)
