"""`no-gravity`: start points and ground that no field or planetoid reaches."""

from collections.abc import Iterator

import numpy as np

from quarterstep.check.area_geometry import LEAST_GROUND_NORMAL, AreaGeometry, vec
from quarterstep.check.findings import Finding, Mend
from quarterstep.check.wording import counted
from quarterstep.collision.surface_types import Trait
from quarterstep.gravity.fields import type_mask
from quarterstep.gravity.pull import Pull, pull_at
from quarterstep.level.baked import PLAIN_GRAVITY
from quarterstep.numeric.records import Array, address_of
from quarterstep.numeric.vectors import Vec

_CENTRE = 80  # Gravity is taken this far above the feet.
_SPOTS = np.array([(4, 4, 4), (10, 1, 1), (1, 10, 1), (1, 1, 10)]) / 12  # A triangle's middle, and near its corners.
_SMALL = 200**2  # Only the middle of a triangle with less area is tried.
_ADVICE = "Add a gravity field that reaches it, or widen the range of one."


def weightless_starts(site: AreaGeometry) -> Iterator[Finding]:
    world = site.world
    director, starts = world._director, {"The start": world.player.position}
    nodes = {node: name for name, (area, node) in director.linked.entrances.items() if area == site.area}
    for spawn in director.area.spawns:
        if (name := nodes.pop(spawn.params >> 16 & 0xFF, None)) is not None:
            starts[f"The entrance {name!r}"] = spawn.position
    for name, position in starts.items():
        if world.gravity.at(np.add(position, np.multiply(world.player.up, _CENTRE))).source is None:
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


def weightless_ground(site: AreaGeometry, wrong: Array) -> Iterator[Finding]:
    """`wrong` tells which triangles face the wrong way."""
    if any(field.priority == PLAIN_GRAVITY.priority for field in site.world.gravity._fields):
        return  # The level has plain gravity, which is everywhere.
    normals = np.where(wrong[:, None], -site.normals, site.normals)
    triangles = np.flatnonzero(site.real & (site.traits & Trait.FALL_OUT == 0))
    downs, lost = _pulls(site, triangles, normals)
    walked = (downs * normals).sum(axis=1) <= -LEAST_GROUND_NORMAL
    for patch in site.joined(np.array(list(lost), int)):
        body = site.bodies == site.bodies[patch[0]]
        # It is ground if it lies as the ground beside it does; or, if none of its mesh has gravity, if it faces +y.
        beside = np.flatnonzero(walked & np.isin(site.vertices, site.vertices[patch]).any(axis=1))
        ups = -downs[beside[:64]] if downs[body].any() else np.array([[0.0, 1.0, 0.0]])
        level = (normals[patch] @ ups.T).max(axis=1, initial=-1)
        low, high = site.box(patch)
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


def _pulls(site: AreaGeometry, triangles: Array, normals: Array) -> tuple[Array, dict[int, Vec]]:
    """Down over each triangle, or zero; and for those that have one, a point over it where there is no gravity."""
    memory, engine = Pull.zeros(1), site.world._engine
    pull, addresses = Pull.view(memory), (address_of(memory), engine.sources_address, site.layout.address)
    downs, types = np.zeros((len(normals), 3)), type_mask("normal")
    lost: dict[int, Vec] = {}
    large = np.linalg.norm(site.crosses, axis=1) > 2 * _SMALL
    for index in triangles.tolist():
        up = vec(normals[index])
        for spot in (_SPOTS[: None if large[index] else 1] @ site.corners[index] + _CENTRE * normals[index]).tolist():
            pull_at.call(*addresses, vec(spot), up, -1, types, -1)
            if site.world.gravity._describe(pull).source is None:
                lost.setdefault(index, vec(spot))
            else:
                downs[index] = pull.down.x, pull.down.y, pull.down.z
    return downs, lost
