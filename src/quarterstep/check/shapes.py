"""Meshes that show hitboxes, findings and quarter steps in the level itself."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from quarterstep.assets.mesh import Mesh, mesh_of
from quarterstep.assets.patch import Material, Patch, color_of
from quarterstep.character.steps.trail import QuarterStep
from quarterstep.check.area_geometry import UNREAL, AreaGeometry, classic_records, classic_shapes
from quarterstep.check.findings import COLORS, Finding
from quarterstep.check.sweeps.columns import STEP_DOWN, STEP_UP, WALL_RADIUS
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.rules import Switch
from quarterstep.collision.surface_types import Trait
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array
from quarterstep.state.body import HEIGHT
from quarterstep.world.frame import Frame

HITBOX_COLORS = {Kind.FLOOR: "#3d8bff", Kind.WALL: "#19e07a", Kind.CEILING: "#ff4d5e"}
STEP_COLORS = {"": "#ffffff", "wall": HITBOX_COLORS[Kind.WALL]}  # By obstacle. Any other is an invisible wall.

_REACH = np.array([400, 500, 400])  # Hitboxes are cut off this far from the character.
_MOST_HITBOXES = 120
_UP = np.array([0.0, 1.0, 0.0])
_POST, _BEAM = 200, 500  # The heights of a finding's marks, and of its position.
_MOST_OUTLINED = 300


class Hitbox(NamedTuple):
    """The space between two polygons."""

    kind: Kind
    start: Array
    end: Array


def hitboxes_near(frame: Frame, centre: Array) -> Iterator[Hitbox]:
    """Under classic rules: where each surface nearby acts on the character."""
    records = classic_records(frame.layout)
    corners, normals, kinds = classic_shapes(records)
    low, high = centre - _REACH, centre + _REACH
    near = (corners.max(axis=1) >= low) | ((kinds == Kind.CEILING)[:, None] & (_UP > 0))  # A ceiling reaches up.
    near = (near & (corners.min(axis=1) <= high)).all(axis=1) & (records["traits"] & UNREAL == 0)
    chosen = np.flatnonzero(near & (kinds != Kind.DEGENERATE))
    for index in chosen[np.argsort(np.linalg.norm(corners[chosen].mean(axis=1) - centre, axis=1))][:_MOST_HITBOXES]:
        kind = Kind(kinds[index])
        polygon = _clipped(corners[index], low, high, (0, 2) if kind == Kind.CEILING else (0, 1, 2))
        if len(polygon) < 3:
            continue
        if kind == Kind.FLOOR:
            yield Hitbox(kind, polygon - STEP_UP * _UP, polygon + STEP_DOWN * _UP)
        elif kind == Kind.WALL:
            axis = 0 if records["traits"][index] & Trait.X_FACING else 2
            reach = np.eye(3)[axis] * WALL_RADIUS / normals[index, axis]
            if frame.baked.rules.has(Switch.MOVING_POINT):
                reach = normals[index] * WALL_RADIUS
            yield Hitbox(kind, polygon - reach, polygon + reach)
        elif (tops := _column_tops(frame, polygon, high[1])).max() > low[1]:
            bottoms = np.clip(polygon[:, 1] - HEIGHT, low[1], None)
            yield Hitbox(
                kind, *(np.where(_UP, each[:, None], polygon) for each in (bottoms, np.maximum(tops, bottoms)))
            )


def _column_tops(frame: Frame, polygon: Array, limit: float) -> Array:
    """How high a ceiling blocks at each corner: up to the hitbox of the next floor. One that a floor hides has none.

    In HackerSM64 it blocks only up to itself, and with sm64coopdx's fixes up to 80 above.
    """
    rules, tops = frame.baked.rules, []
    above = 0 if rules.has(Switch.HACKER) else 80 if rules.has(Switch.COOP_FIXES) else np.inf
    for x, y, z in polygon + 0.01 * (polygon.mean(axis=0) - polygon):
        if frame.terrain.find_floor(x, y + 2 - STEP_UP, z).height > y - 2:
            tops.append(-np.inf)
            continue
        hit = frame.terrain.ray_cast((x, y + 1, z), _UP)
        while hit and hit.surface.kind != "floor":
            hit = frame.terrain.ray_cast(hit.point + _UP, _UP)
        tops.append(min(hit.point[1] - STEP_UP if hit else limit, limit, y + above))
    return np.array(tops)


def _clipped(polygon: Array, low: Array, high: Array, axes: Sequence[int]) -> Array:
    for axis in axes:
        for side, limit in ((1, low[axis]), (-1, high[axis])):
            depths, kept = side * (polygon[:, axis] - limit), []
            if (depths >= 0).all():
                continue
            for now in range(len(polygon)):
                if depths[now - 1] * depths[now] < 0:
                    share = depths[now] / (depths[now] - depths[now - 1])
                    kept.append(polygon[now] + share * (polygon[now - 1] - polygon[now]))
                if depths[now] >= 0:
                    kept.append(polygon[now])
            polygon = np.reshape(kept, (-1, 3))
    return polygon


def hitbox_meshes(hitboxes: Sequence[Hitbox]) -> tuple[Mesh, Mesh]:
    """Their faces and edges; and faint edges, to be drawn through the scenery, for the parts that are inside it."""
    solid, faint = [], []
    for kind, color in HITBOX_COLORS.items():
        if not (own := [box for box in hitboxes if box.kind == kind]):
            continue
        faces = np.concatenate([_sides(box) if kind == Kind.CEILING else _fan(box.end) for box in own])
        lines = np.concatenate([_edges(box) for box in own])
        solid += [painted(_both_sides(faces), color, 0.16), painted(struts(lines, 1.3), color, 0.85)]
        faint.append(painted(struts(lines, 0.9), color, 0.22))
    return mesh_of(*solid), mesh_of(*faint)


def finding_meshes(area: AreaGeometry, findings: Sequence[Finding], chosen: Finding | None) -> tuple[Mesh, Mesh]:
    """Posts along each finding; and beams, with the outline of the chosen one, to be drawn through the scenery."""
    posts, beams = [], []
    for finding in findings:
        color, points = COLORS[finding.kind], np.array([finding.position, *finding.marks])
        up = _UP if area.bounds or not finding.surfaces else area.normals[finding.surfaces[0]]
        posts.append(painted(struts(np.stack([points, points + _POST * up], axis=1), 2.5), color, 0.7))
        beam = struts(np.array([[points[0], points[0] + _BEAM * up]]), 4)
        head = Mesh.sphere(30, points[0] + _BEAM * up, detail=1).triangles
        beams.append(painted(np.concatenate([beam, head]), color, 0.9 if finding is chosen else 0.45))
    if chosen and chosen.surfaces:
        corners = area.corners[list(chosen.surfaces[:_MOST_OUTLINED])]
        lines = np.stack([corners, np.roll(corners, 1, axis=1)], axis=2).reshape(-1, 2, 3)
        beams.append(painted(struts(lines, 2), COLORS[chosen.kind], 0.7))
    return mesh_of(*posts), mesh_of(*beams)


def trail_mesh(steps: Sequence[QuarterStep]) -> Mesh:
    """A pin where each quarter step aimed, tied to where it ended."""
    patches = []
    for step in steps:
        lines = np.array([[step.intended, np.add(step.intended, 45 * _UP)], [step.intended, step.reached]])
        patches.append(painted(struts(lines, 1.5), STEP_COLORS.get(step.obstacle, HITBOX_COLORS[Kind.CEILING]), 0.95))
    return mesh_of(*patches)


def painted(triangles: Array, color: str, alpha: float) -> Patch:
    return Patch(triangles, material=Material((*color_of(color)[:3], alpha), alpha="blend", lit=False))


def _fan(polygon: Array) -> Array:
    return polygon[[(0, corner, corner + 1) for corner in range(1, len(polygon) - 1)]]


def _both_sides(triangles: Array) -> Array:
    return np.concatenate([triangles, triangles[:, ::-1]])


def tube(start: Array, end: Array) -> Array:
    """The faces between rings, whose corners are along the last axis but one."""
    next_start, next_end = np.roll(start, -1, axis=-2), np.roll(end, -1, axis=-2)
    return np.stack([start, next_start, next_end, start, next_end, end], axis=-2).reshape(-1, 3, 3)


def _sides(box: Hitbox) -> Array:
    return tube(box.start, box.end)


def _edges(box: Hitbox) -> Array:
    starts = np.concatenate([box.start, box.end, box.start])
    return np.stack([starts, np.concatenate([np.roll(box.start, 1, 0), np.roll(box.end, 1, 0), box.end])], axis=1)


def struts(lines: Array, radius: float) -> Array:
    """Thin square rods along (n, 2, 3) lines."""
    ways = matrices.normalized(lines[:, 1] - lines[:, 0])
    across = matrices.normalized(np.cross(ways, np.eye(3)[np.abs(ways).argmin(axis=1)]))
    ring = radius * np.stack([across, np.cross(ways, across), -across, -np.cross(ways, across)], axis=1)
    return tube(lines[:, :1] + ring, lines[:, 1:] + ring)
