"""Turns meshes into vertices, batched by look."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quarterstep.assets import shapes
from quarterstep.assets.mesh import Material, Mesh, Patch, patches_of
from quarterstep.assets.vertex_attributes import face_normals, is_closed
from quarterstep.collision.classic.surfaces import LEAST_FLOOR_NORMAL
from quarterstep.collision.free.queries import WALL_LIMIT
from quarterstep.collision.geometry import Fluid
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import WATER_TOP, Trait, traits_of
from quarterstep.gravity import Parallel
from quarterstep.level.baked import Baked
from quarterstep.level.content import Drawing, Piece, plain_piece
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.presentation.climate import has_curved_gravity
from quarterstep.render import palette

VERTEX_LAYOUT = "3f 3f 4f 3f 1f", "position", "normal", "color", "detail", "lit"
_GRID_PERIOD = 400  # Two squares.
_SMALL = 260  # The most that a small thing is across.
_ORIGIN_GRID = 1 << 14
_SAND_DRIFT, _CURRENT_DRIFT = 150, 260  # Units a second.
_GHOSTLY = Trait.INTANGIBLE | Trait.VANISH_PASSES
_PLAIN = Material()

Columns = tuple[Array, ...]  # Each has a row for each triangle, or one for all; in the order of the vertex layout.


class Look(NamedTuple):
    """What makes one draw call differ from another."""

    style: str
    blends: bool = False
    closed: bool = False  # Only the fronts of its triangles can be seen.
    small: bool = False
    material: Material = _PLAIN  # Only if it has what vertices cannot hold: a texture, holes or a glow.


def batches(baked: Baked, what: Mesh | Drawing) -> tuple[Array, dict[Look, Array]]:
    """A display list's origin, and triangles' vertices relative to that, which keeps float32 precise far from zero."""
    found: dict[Look, list[Columns]] = defaultdict(list)
    for look, columns in _mesh_parts(baked, what) if isinstance(what, Mesh) else _drawing_parts(baked, what):
        found[look].append(columns)
    first = next((parts[0][0][0, 0] for parts in found.values()), np.zeros(3))
    origin = np.round(first / _ORIGIN_GRID) * _ORIGIN_GRID
    return origin, {
        look: np.concatenate([vertices_of(corners - origin, *rest) for corners, *rest in parts])
        for look, parts in found.items()
    }


def vertices_of(*columns: Array) -> Array:
    spread = [np.broadcast_to(column, (len(columns[0]), 3, column.shape[-1])) for column in columns]
    return np.concatenate(spread, axis=2, dtype=np.float32)


def _mesh_parts(baked: Baked, mesh: Mesh) -> Iterator[tuple[Look, Columns]]:
    small = len(mesh) > 0 and bool(np.ptp(mesh.triangles.reshape(-1, 3), axis=0).max() <= _SMALL)
    for look, columns in _piece_parts(baked, dataclasses.replace(plain_piece(mesh, 0), solid=False)):
        yield look._replace(small=small, style="PLAIN" if small and look.style == "GRID" else look.style), columns


def _drawing_parts(baked: Baked, drawing: Drawing) -> Iterator[tuple[Look, Columns]]:
    for piece in drawing.pieces:
        if piece.visible:
            yield from (part for part in _piece_parts(baked, piece, drawing.blends) if part[0].blends == drawing.blends)
    for fluid in baked.geometry.fluids if drawing.fluids else ():
        yield Look("SAND" if fluid.gas else "WATER", blends=True), _fluid_columns(baked, fluid)
    if drawing.fluids and baked.rules.has(Switch.HACKER):
        scenery = baked.geometry.solids[0]
        if len(tops := scenery.corners[scenery.types == WATER_TOP]):
            yield Look("WATER", blends=True), _liquid_columns(tops, face_normals(tops)[:, None], palette.WATER)


def _fluid_columns(baked: Baked, fluid: Fluid) -> Columns:
    unit = shapes.ball(12) if fluid.ball else 2 * shapes.box() * (1 - 0.5 / np.abs(fluid.matrix[:3, :3]).max(axis=0))
    corners = matrices.apply(fluid.matrix, unit)
    if baked.rules.classic or (not fluid.ball and baked.content.boxes):
        corners = corners[corners[..., 1].min(axis=1) > fluid.matrix[1, 3]]  # Only its top.
    normals = matrices.normalized(corners - fluid.matrix[:3, 3]) if fluid.ball else face_normals(corners)[:, None]
    return _liquid_columns(corners, normals, palette.GAS if fluid.gas else palette.WATER)


def _liquid_columns(corners: Array, normals: Array, color: tuple[float, ...]) -> Columns:
    return corners, normals, np.array(color), np.array([20, 0, 12]), np.ones(1) / 2


def _piece_parts(baked: Baked, piece: Piece, blends: bool | None = None) -> Iterator[tuple[Look, Columns]]:
    """With `blends`, patches that are wholly of the other kind are passed over."""
    first = 0
    for patch in patches_of(piece.mesh):
        rows = slice(first, first := first + len(patch.corners))
        if patch.material:
            wanted = blends in (None, patch.material.alpha == "blend")
        else:
            wanted = not blends or bool((traits_of(piece.types[rows]) & _GHOSTLY).any())
        if wanted:
            yield from _patch_parts(baked, piece, patch, piece.types[rows], piece.flows[rows])


def _patch_parts(
    baked: Baked, piece: Piece, patch: Patch, types: Array, flows: Array
) -> Iterator[tuple[Look, Columns]]:
    corners = np.round(patch.corners) if baked.rules.classic and piece.solid else patch.corners
    traits, material = traits_of(types), patch.material or Material(chequer=True)
    colors = _colors(baked, piece, patch, types)
    blends = colors[:, 0, 3] < 1 if patch.material is None else np.full(len(types), material.alpha == "blend")
    textured = material.texture is not None and patch.uvs is not None
    if textured:
        styles = np.full(len(types), "TEXTURE")
    elif not traits.any():  # As for most patches, of which a level has thousands.
        styles = np.full(len(types), "GRID" if material.chequer else "PLAIN")
    else:
        moving = [traits & trait != 0 for trait in (Trait.BURNS, Trait.SAND, Trait.CURRENT)]
        styles = np.select(moving, ["LAVA", "SAND", "WATER"], "GRID" if material.chequer else "PLAIN")
    shows_inside = material.two_sided or blends.any() or material.alpha == "cutout"
    closed = material.one_sided or (not shows_inside and is_closed(corners))
    needs_material = textured or material.alpha == "cutout" or material.glow
    normals, shown = shading_normals(patch), traits & Trait.CAMERA_ONLY == 0
    for style, blend in sorted(set(zip(styles[shown].tolist(), blends[shown].tolist(), strict=True))):
        chosen = shown & (styles == style) & (blends == blend)
        if textured and patch.uvs is not None:
            detail = np.insert(patch.uvs[chosen], 2, 0, axis=2)
        else:
            detail = _grid(corners[chosen]) if style == "GRID" else _drift(traits[chosen], flows[chosen])
        lit = np.array([material.lit and style != "LAVA"], float)
        look = Look(style, blend, closed, material=material if needs_material else _PLAIN)
        glow_uvs = () if patch.glow_uvs is None else (patch.glow_uvs[chosen],)
        yield look, (corners[chosen], normals[chosen], colors[chosen], detail, lit, *glow_uvs)


def _colors(baked: Baked, piece: Piece, patch: Patch, types: Array) -> Array:
    if patch.material is not None:
        return np.array(patch.material.color) * (np.ones((len(types), 1, 4)) if patch.colors is None else patch.colors)
    rises = _rises(baked, piece, patch.corners)
    colors = palette.surface_colors(types, rises, float(LEAST_FLOOR_NORMAL if baked.rules.classic else WALL_LIMIT))
    colors[traits_of(types) & _GHOSTLY != 0, 3] = 0.55
    return colors[:, None]


def shading_normals(patch: Patch) -> Array:
    flat = face_normals(patch.corners)[:, None]
    if patch.normals is None:
        return flat
    return np.where(np.abs(patch.normals).sum(axis=2, keepdims=True) > 0.1, patch.normals, flat)


def _grid(corners: Array) -> Array:
    """Each triangle as seen along the axis that it faces most, in periods of the chequer."""
    axis = np.argmax(np.abs(face_normals(corners)) * (1, 1.001, 1), axis=1)
    others = np.array([(1, 2), (0, 2), (0, 1)])[axis]
    uvs = np.take_along_axis(corners, others[:, None, :], axis=2) / _GRID_PERIOD + 0.2501
    return np.insert(uvs - np.floor(uvs[:, :1] / 64) * 64, 2, 0, axis=2)


def _drift(traits: Array, flows: Array) -> Array:
    if not traits.any():
        return np.zeros((len(flows), 1, 3))
    speeds = np.select([traits & Trait.DRIFTS != 0, traits & Trait.CURRENT != 0], [_SAND_DRIFT, _CURRENT_DRIFT], 0)
    return (flows * speeds[:, None])[:, None]


def _rises(baked: Baked, piece: Piece, corners: Array) -> Array:
    """How nearly each triangle faces up. Where up varies, all count as floor."""
    if piece.planetoid or has_curved_gravity(baked) or len(baked.fields) != 1:
        return np.ones(len(corners))
    field = baked.fields[0]
    assert isinstance(field, Parallel)
    return face_normals(corners) @ matrices.normalized(field.up)
