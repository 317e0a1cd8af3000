"""Faceted shapes, and the palette that the models share."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from quarterstep.assets.mesh import Material, Mesh, Patch, color_of, mesh_of, patches_of
from quarterstep.numeric.matrices import normalized

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)

GOLD, AMBER, BRASS, CREAM = "#ffc93c", "#f59e2b", "#e0a93f", "#fff3d6"
CORAL, CRIMSON, ROSE, COPPER = "#ff6b57", "#d62f4b", "#ff8fa3", "#cf7446"
TEAL, DEEP_TEAL, SKY, AZURE = "#2ec4b6", "#16858a", "#9be3ff", "#3a86ff"
LEAF, PINE, MOSS = "#7ccf5a", "#2f8f63", "#52b062"
PLANK, WOOD, BARK = "#e2b076", "#b97d48", "#7d5236"
STONE, SLATE, INK, PLUM, LILAC = "#cfcbd8", "#6d7391", "#272343", "#7b4fc9", "#b99af5"

Outline = Sequence[tuple[float, float]]


def lathe(profile: Outline, sides: int, color: str) -> Mesh:
    """A rising outline of (radius, y) points, spun about the y axis. A flat side faces +z."""
    turns = (np.arange(sides) + 0.5) * math.tau / sides
    points = np.array(
        [(radius * math.sin(turn), y, radius * math.cos(turn)) for radius, y in profile for turn in turns]
    )
    faces = []
    for ring, ((lower, _), (upper, _)) in enumerate(itertools.pairwise(profile)):
        for side in range(sides):
            a, b = ring * sides + side, ring * sides + (side + 1) % sides
            faces += [(a, b, b + sides)] * (lower > 0) + [(a, b + sides, a + sides)] * (upper > 0)
    return mesh_of(Patch(points[np.array(faces)])).colored(color)


def drum(radius: float, bottom: float, top: float, sides: int, color: str, bevel: float = 0) -> Mesh:
    shoulder = [(radius, top - bevel)] * (bevel > 0)
    return lathe([(0, bottom), (radius, bottom), *shoulder, (radius - bevel, top), (0, top)], sides, color)


def ball(radius: float, centre: tuple[float, float, float], color: str, sides: int = 8) -> Mesh:
    turns = np.linspace(0, math.pi, sides // 2 + 2)
    profile = [(round(radius * math.sin(turn), 6), -radius * math.cos(turn)) for turn in turns]
    return lathe(profile, sides, color).moved(centre)


def block(size: tuple[float, float, float], centre: tuple[float, float, float], color: str) -> Mesh:
    return Mesh.box(size, centre).colored(color)


def gem(outline: Outline, depth: float, *colors: str) -> Mesh:
    """An anticlockwise outline in x and y, drawn to a point on each side. Its facets take the colours in turn."""
    rim = np.array([(x, y, 0.0) for x, y in outline])
    front = np.stack([rim, np.roll(rim, -1, axis=0), np.broadcast_to((0, 0, depth), rim.shape)], axis=1)
    parts = [mesh_of(Patch(front[n :: len(colors)])).colored(color) for n, color in enumerate(colors)]
    return joined(*parts, *(part.scaled((1, 1, -1)) for part in parts))


def spikes(count: int, outer: float, inner: float) -> Outline:
    """The outline of a star, with a point at the top."""
    turns = np.arange(2 * count) * math.pi / count
    return [
        (-size * math.sin(turn), size * math.cos(turn))
        for turn, size in zip(turns, (outer, inner) * count, strict=True)
    ]


def around(count: int, mesh: Mesh) -> Mesh:
    """Copies, evenly turned about the y axis."""
    return joined(*(mesh.rotated(Y, 360 * n / count) for n in range(count)))


def paired(mesh: Mesh) -> Mesh:
    """With its mirror image in x."""
    return mesh + mesh.scaled((-1, 1, 1))


def glowing(mesh: Mesh, alpha: float = 1) -> Mesh:
    """Unlit, and perhaps translucent."""
    material = Material((1, 1, 1, alpha), alpha="blend" if alpha < 1 else "opaque", lit=False)
    return mesh_of(*(Patch(patch.corners, colors=_colors(patch), material=material) for patch in patches_of(mesh)))


def graded(mesh: Mesh, bottom: str, top: str) -> Mesh:
    """Shading from one colour at its lowest to another at its highest."""
    corners = mesh.triangles
    shares = (corners[..., 1:2] - corners[..., 1].min()) / np.ptp(corners[..., 1])
    colors = np.array(color_of(bottom)) * (1 - shares) + np.array(color_of(top)) * shares
    return mesh_of(Patch(corners, colors=colors, material=_PAINTED))


def joined(*meshes: Mesh) -> Mesh:
    """One mesh, whose lit parts are one patch with coloured corners, so that they are drawn together."""
    patches = [patch for mesh in meshes for patch in patches_of(mesh)]
    unlit = [patch for patch in patches if patch.material and not patch.material.lit]
    if not (lit := [patch for patch in patches if patch not in unlit]):
        return mesh_of(*unlit)
    corners = np.concatenate([patch.corners for patch in lit])
    normals = normalized(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    colors = np.concatenate([_colors(patch) for patch in lit])
    return mesh_of(Patch(corners, np.repeat(normals[:, None], 3, axis=1), None, colors, _PAINTED), *unlit)


_PAINTED = Material()


def _colors(patch: Patch) -> np.ndarray:
    if patch.colors is not None:
        return patch.colors
    return np.broadcast_to((patch.material or _PAINTED).color, (len(patch.corners), 3, 4))
