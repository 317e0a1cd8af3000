"""`no-gravity`: start points and ground that no field or planetoid reaches."""

from collections.abc import Iterator

import numpy as np

from quarterstep.check.area_geometry import LEAST_GROUND_NORMAL, AreaGeometry, vec
from quarterstep.check.findings import Finding, Mend
from quarterstep.check.wording import counted
from quarterstep.collision.surface_types import Trait
from quarterstep.level.baked import PLAIN_GRAVITY
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec

_CENTRE = 80  # Gravity is taken this far above the feet.
_SPOTS = np.array([(4, 4, 4), (10, 1, 1), (1, 10, 1), (1, 1, 10)]) / 12  # A triangle's middle, and near its corners.
_SMALL = 200**2  # Only the middle of a triangle with less area is tried.
_ADVICE = "Add a gravity field that reaches it, or widen the range of one."


def weightless_starts(area: AreaGeometry) -> Iterator[Finding]:
    frame = area.frame
    starts = {"The start": frame.player.position}
    nodes = {node: name for name, (index, node) in frame.entrances.items() if index == area.index}
    for spawn in frame.spawns:
        if (name := nodes.pop(spawn.params >> 16 & 0xFF, None)) is not None:
            starts[f"The entrance {name!r}"] = spawn.position
    for name, position in starts.items():
        if frame.gravity_at(np.add(position, np.multiply(frame.player.up, _CENTRE))).source is None:
            yield Finding(
                kind="no-gravity",
                error=True,
                position=vec(position),
                surfaces=(),
                low=vec(position),
                high=vec(position),
                size="1 point",
                cause=f"{name} is where no gravity reaches.",
                mend=Mend(f"{_ADVICE} Or move the point."),
            )


def weightless_ground(area: AreaGeometry, wrong: Array) -> Iterator[Finding]:
    """`wrong` tells which triangles face the wrong way."""
    if any(field.priority == PLAIN_GRAVITY.priority for field in area.frame.baked.fields):
        return  # The level has plain gravity, which is everywhere.
    normals = np.where(wrong[:, None], -area.normals, area.normals)
    triangles = np.flatnonzero(area.real & (area.traits & Trait.FALL_OUT == 0))
    downs, lost = _pulls(area, triangles, normals)
    walked = (downs * normals).sum(axis=1) <= -LEAST_GROUND_NORMAL
    for patch in area.joined(np.array(list(lost), int)):
        body = area.bodies == area.bodies[patch[0]]
        # It is ground if it lies as the ground beside it does; or, if none of its mesh has gravity, if it faces +y.
        beside = np.flatnonzero(walked & np.isin(area.vertices, area.vertices[patch]).any(axis=1))
        ups = -downs[beside[:64]] if downs[body].any() else np.array([[0.0, 1.0, 0.0]])
        level = (normals[patch] @ ups.T).max(axis=1, initial=-1)
        low, high = area.box(patch)
        yield Finding(
            kind="no-gravity",
            error=bool(level.max() >= LEAST_GROUND_NORMAL),
            position=lost[int(patch[level.argmax()])],
            surfaces=tuple(patch[np.argsort(-level, kind="stable")].tolist()),
            low=low,
            high=high,
            size=counted(len(patch), "triangle"),
            cause="No gravity reaches this surface.",
            mend=Mend(_ADVICE),
        )


def _pulls(area: AreaGeometry, triangles: Array, normals: Array) -> tuple[Array, dict[int, Vec]]:
    """Down over each triangle, or zero; and for those that have one, a point over it where there is no gravity."""
    large = np.linalg.norm(area.crosses[triangles], axis=1) > 2 * _SMALL
    tried = large[:, None] | (np.arange(len(_SPOTS)) == 0)
    spots = _SPOTS @ area.corners[triangles] + _CENTRE * normals[triangles, None]
    owners = triangles[np.nonzero(tried)[0]]
    points = list(map(vec, spots[tried].tolist()))
    pulls = area.frame.gravity_at_each(points, map(vec, normals[owners].tolist()))
    downs = np.zeros((len(normals), 3))
    lost: dict[int, Vec] = {}
    for index, point, pull in zip(owners.tolist(), points, pulls, strict=True):
        if pull.source is None:
            lost.setdefault(index, point)
        else:
            downs[index] = pull.direction
    return downs, lost
