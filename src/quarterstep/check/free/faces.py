"""`flipped-face` and `hole`: faults of a mesh's own make."""

from collections.abc import Iterator

import numpy as np

from quarterstep.assets.shapes import triangulate
from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.findings import Finding, Mend, Replace
from quarterstep.check.wording import amount, counted
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.numeric import matrices
from quarterstep.numeric.records import Array

_BRIDGED = 20  # The character stands across a gap that is no wider.
_TOO_NARROW_FOR_A_PIT = 100
_LARGEST_HOLE = 0.26  # As a share of its mesh's area. A larger opening is the mesh's outer edge.
_TOUCHING = 30
_FACES_UP = 0.5
_LEAST_VOLUME = 30**3  # Of a closed mesh that has an inside.


class Sheets:
    """How the triangles hang together by their edges."""

    def __init__(self, area: AreaGeometry) -> None:
        edges = topology.edges_of(np.flatnonzero(area.kinds != Kind.DEGENERATE))
        starts, ends = topology.ends_of(area.vertices, edges).T
        keys = np.minimum(starts, ends) << 32 | np.maximum(starts, ends)
        _, members, uses = np.unique(keys, return_inverse=True, return_counts=True)
        self.open_edges = edges[uses[members] == 1]
        self.unpaired_edges = edges[uses[members] != 2]
        paired = np.flatnonzero(uses[members] == 2)
        first, second = paired[np.argsort(keys[paired], kind="stable")].reshape(-1, 2).T
        # Each triangle has a node for its front and one for its back. Neighbours that disagree join front to back.
        clash, count = starts[first] == starts[second], len(area.corners)
        here, there = edges[first] // 3, edges[second] // 3
        sides = topology.components(
            2 * count, np.append(2 * here, 2 * here + 1), np.append(2 * there + clash, 2 * there + ~clash)
        ).reshape(-1, 2)
        self.labels = sides.min(axis=1) // 2
        self.turned = sides[:, 0] > sides[:, 1]
        self.areas = np.linalg.norm(area.crosses, axis=1) / 2
        self.sheet_areas = np.bincount(self.labels, self.areas, count)


def flipped(area: AreaGeometry, sheets: Sheets) -> Array:
    """Which triangles face the wrong way: against most of their sheet, inward, or away from the character's start."""
    turned_areas = np.bincount(sheets.labels, sheets.areas * sheets.turned, len(area.corners))
    wrong = sheets.turned != (2 * turned_areas > sheets.sheet_areas)[sheets.labels]
    for faces in list(_inward(area, sheets, wrong)):
        wrong[faces] ^= not _is_a_room(area, faces)
    player = area.frame.player
    hit = area.terrain.ray_cast(np.add(player.position, np.multiply(player.up, 80)), np.negative(player.up))
    if hit and (np.dot(hit.surface.normal, player.up) < 0) != wrong[hit.surface.index]:
        doubled = (np.sort(area.vertices, axis=1) == np.sort(area.vertices[hit.surface.index])).all(axis=1).sum() > 1
        if not doubled and not _rests_on_another(area, hit.surface.index, hit.point):
            wrong ^= sheets.labels == sheets.labels[hit.surface.index]
    return wrong & (area.kinds != Kind.DEGENERATE)


def _inward(area: AreaGeometry, sheets: Sheets, wrong: Array) -> Iterator[Array]:
    """The triangles of each closed sheet that faces inward, once those that are `wrong` are turned."""
    volumes = np.bincount(sheets.labels, (area.corners[:, 0] * area.crosses).sum(axis=1) * np.where(wrong, -1, 1) / 6)
    for label in np.setdiff1d(np.flatnonzero(volumes < -_LEAST_VOLUME), sheets.labels[sheets.unpaired_edges // 3]):
        yield np.flatnonzero(sheets.labels == label)


def _is_a_room(area: AreaGeometry, faces: Array) -> bool:
    """Whether the character, an entrance or an object starts among these triangles."""
    starts = np.array([area.frame.player.position, *(spawn.position for spawn in area.frame.spawns)])
    low, high = area.box(faces)
    return bool(((starts > np.subtract(low, 1)) & (starts < np.add(high, 1))).all(axis=1).any())


def _rests_on_another(area: AreaGeometry, underside: int, point: tuple[float, ...]) -> bool:
    """Whether a triangle that was met from behind is only the bottom of a solid that the start is in."""
    above = area.terrain.ray_cast(point - area.normals[underside], -area.normals[underside])
    return bool(
        above and area.bodies[above.surface.index] == area.bodies[underside] and not area.model(underside).planetoid
    )


def flipped_faces(area: AreaGeometry, sheets: Sheets, wrong: Array) -> Iterator[Finding]:
    cause = "Faces are wound the wrong way, so they are not seen from outside, and smooth gravity bends at them."
    for faces in area.joined(np.flatnonzero(wrong)):
        yield _flipped_finding(area, faces, True, cause)
    for faces in _inward(area, sheets, wrong):
        yield _flipped_finding(area, faces, False, "A closed mesh faces inward, which is right only for a room.")


def _flipped_finding(area: AreaGeometry, faces: Array, error: bool, cause: str) -> Finding:
    low, high = area.box(faces)
    names = ", ".join(map(area.triangle_name, faces.tolist())) if len(faces) < 5 else "them"
    edits = [Replace(index, (tuple(map(vec, area.own[index, ::-1])),)) for index in faces.tolist()]
    return Finding(
        kind="flipped-face",
        error=error,
        position=vec(area.corners[faces[0]].mean(axis=0)),
        surfaces=tuple(faces.tolist()),
        low=low,
        high=high,
        size=counted(len(faces), "triangle"),
        cause=cause,
        mend=Mend(f"Reverse the winding of {names}, or recalculate the mesh's normals.", tuple(edits)),
    )


def holes(area: AreaGeometry, sheets: Sheets, wrong: Array) -> Iterator[Finding]:
    edges = sheets.open_edges
    # The rim of a hole runs against the edges beside it.
    ends = np.column_stack([topology.following(edges), edges])
    ends = np.where(wrong[edges // 3, None], ends[:, ::-1], ends)
    for loop in topology.loops(area.vertices.flat[ends].reshape(-1, 2)):
        if finding := _hole(area, sheets, ends[loop, 0]):
            yield finding


def _hole(area: AreaGeometry, sheets: Sheets, corners: Array) -> Finding | None:
    rim, beside = area.corners.reshape(-1, 3)[corners], corners // 3
    spanned = np.cross(rim - rim[0], np.roll(rim, -1, axis=0) - rim[0]).sum(axis=0) / 2
    opening, normal = float(np.linalg.norm(spanned)), matrices.normalized(spanned)
    width = 4 * opening / float(np.linalg.norm(rim - np.roll(rim, 1, axis=0), axis=1).sum())
    whole = sheets.sheet_areas[np.unique(sheets.labels[beside])].sum()
    # What would close a sheet's outer edge is its own back.
    outer = opening > _LARGEST_HOLE * whole or normal @ matrices.normalized(area.crosses[beside].sum(axis=0)) < -0.5
    if width < 1 or outer:
        return None
    patch = triangulate(rim, np.array([len(rim)]))[0]
    a, b, c = rim[patch.T]
    middle = ((a + b + c) / 3)[np.linalg.norm(np.cross(b - a, c - a), axis=1).argmax()]
    if _covered(area, middle, normal):
        return None
    first = int(beside[0])
    added = tuple(tuple(map(vec, each)) for each in (area.own[first], *area.own.reshape(-1, 3)[corners][patch]))
    return Finding(
        kind="hole",
        error=width > _BRIDGED and _is_a_slip(area, first, len(rim), width, middle, normal),
        position=vec(middle),
        surfaces=tuple(np.unique(beside).tolist()),
        low=vec(rim.min(axis=0)),
        high=vec(rim.max(axis=0)),
        size=f"{counted(len(rim), 'edge')}, {amount(width)} across",
        cause="The mesh is open here, and nothing covers the opening.",
        mend=Mend("Fill the hole, unless it is meant as a way in.", (Replace(first, added),)),
        marks=tuple(map(vec, rim[:64].tolist())),
    )


def _covered(area: AreaGeometry, middle: Array, normal: Array) -> bool:
    """Whether an opening lies against other triangles, or is sunk into them."""
    if area.terrain.ray_cast(middle - _TOUCHING * normal, normal, 2 * _TOUCHING):
        return True
    beyond = area.terrain.ray_cast(middle, normal)
    return bool(beyond and np.dot(beyond.surface.normal, normal) > 0)


def _is_a_slip(area: AreaGeometry, beside: int, sides: int, width: float, middle: Array, normal: Array) -> bool:
    """Whether a hole looks like a lost face or a tear, and not like a pit, a doorway or a bottom that was left off."""
    if sides == 3 or area.model(beside).planetoid:
        return True
    down = np.array(area.frame.gravity_at(middle + 80 * normal, up=normal).direction)
    if -down @ normal < _FACES_UP:
        return False
    below = area.terrain.ray_cast(middle, down)
    into_a_solid = below is not None and np.dot(below.surface.normal, down) > 0
    return into_a_solid or width < _TOO_NARROW_FOR_A_PIT or (sides == 4 and below is None)
