"""Scenery and models that have the shape of their collision, and are scaled or shifted against it."""

import collections
import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from quarterstep.check import topology
from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.drawn.fitting import TOLERANCE, Fit, Fitter, Places
from quarterstep.check.drawn.scenery import Scenery, names_of
from quarterstep.check.findings import Finding, Line, Mend
from quarterstep.check.wording import amount, counted, point
from quarterstep.collision.surface_types import DEADLY
from quarterstep.level import placeholders
from quarterstep.level.definitions import Spawn
from quarterstep.numeric.records import Array
from quarterstep.scene.graph import NodeKind

_LEAST_MISS, _PLAIN_MISS = 10, 50  # How far apart the two must be for a note, and for an error.
_SAME_SCALE = 0.002
_MARGIN = 0.15  # One mesh's collision is often made this much larger or smaller on purpose.


def scenery_misfits(area: AreaGeometry, scenery: Scenery) -> Iterator[tuple[Finding, Array]]:
    """Each finding with its drawn triangles. The whole area is tried first, and then each display list."""
    solid = np.flatnonzero(area.real & (area.owners == 0) & (area.traits & DEADLY == 0))
    undrawn, loose = _unmatched(area, solid, scenery)
    if not (len(undrawn) and len(loose)):
        return
    fitter = Fitter(area.own[undrawn], len(solid) if scenery.has_own_lists else math.inf)
    parts = [loose[group] for group in topology.groups(scenery.part_numbers[loose])]
    whole = fitter.fit(scenery.corners[loose]) if len(parts) > 1 else None
    found = [(whole, loose)] if whole else [(fitter.fit(scenery.corners[part]), part) for part in parts]
    alike: dict[object, list[tuple[Fit, Array]]] = collections.defaultdict(list)
    for fit, triangles in found:
        if fit:
            alike[round(fit.scale, 2), *np.round(fit.shift / _LEAST_MISS).tolist()].append((fit, triangles))
    for group in alike.values():
        fit, triangles = group[0][0], np.concatenate([triangles for _, triangles in group])
        subject = f"The scenery of {names_of(scenery.parts_of(triangles))}"
        if finding := _finding(area, undrawn, scenery, triangles, fit, subject):
            if 2 * len(finding.surfaces) < len(solid) and _SAME_SCALE < abs(fit.scale - 1) < _MARGIN:
                finding = replace(finding, error=False, cause=f"{finding.cause} So small a margin may be meant.")
            yield _with_outline(finding, area, scenery, triangles, fit), triangles


def model_misfits(area: AreaGeometry) -> Iterator[Finding]:
    """One for each pair of a model and a collision.

    The library's behaviours have shapes and scales of their own, and a model with joints is posed by its animation.
    """
    firsts: dict[object, tuple[int, Spawn]] = {}
    for owner, (mover, spawn) in enumerate(zip(area.layout.movers, area.mover_spawns, strict=True), 1):
        if spawn and not spawn.behavior.routine.owner:
            firsts.setdefault((spawn.model, mover.solid), (owner, spawn))
    for owner, spawn in firsts.values():
        graph = area.frame.model(spawn.model)
        if not graph or any(node.kind == NodeKind.JOINT for node in graph.walk()):
            continue
        scenery, solid = Scenery(graph), np.flatnonzero(area.real & (area.owners == owner))
        undrawn, loose = _unmatched(area, solid, scenery)
        fit = Fitter(area.own[undrawn], len(solid)).fit(scenery.corners[loose]) if len(undrawn) and len(loose) else None
        finding = fit and _finding(area, undrawn, scenery, loose, fit, f"The model of {spawn.name}")
        if finding and finding.error:  # An object's collision is often a little larger than its model.
            yield _of_object(finding, spawn)


def _unmatched(area: AreaGeometry, solid: Array, scenery: Scenery) -> tuple[Array, Array]:
    """The solid triangles that nothing is drawn at, and the drawn ones that nothing is solid at."""
    same_model = area.own[np.isin(area.owners, area.owners[solid])]
    is_drawn = Places(scenery.corners).hold(area.own[solid]).all(axis=1)
    is_solid = Places(same_model).hold(scenery.corners).all(axis=1)
    return solid[~is_drawn], np.flatnonzero(~is_solid & scenery.normals.any(axis=1))


def _finding(
    area: AreaGeometry, undrawn: Array, scenery: Scenery, triangles: Array, fit: Fit, subject: str
) -> Finding | None:
    surfaces = undrawn[Places(fit.undone(scenery.corners[triangles])).hold(area.own[undrawn]).all(axis=1)]
    solid = area.own[surfaces].reshape(-1, 3)
    misses = np.linalg.norm(fit.scale * solid + fit.shift - solid, axis=1)
    changes, undoing = [], []
    if abs(fit.scale - 1) > _SAME_SCALE:
        changes.append(f"{fit.scale:.3g} times the size of")
        undoing.append(f"scale it by {1 / fit.scale:.3g} about the origin")
    if np.abs(fit.shift).max() > TOLERANCE * max(fit.scale, 1):
        changes.append(f"shifted by {point(np.round(fit.shift))} from")
        undoing.insert(0, f"move it by {point(np.round(-fit.shift))}")
    if not changes or misses.max(initial=0) < _LEAST_MISS:
        return None
    low, high = area.box(surfaces)
    return Finding(
        kind="drawn-not-solid",
        error=bool(misses.max() >= _PLAIN_MISS and area.ground[surfaces].any()),
        position=vec(area.corners[surfaces].reshape(-1, 3)[misses.argmax()]),
        surfaces=tuple(surfaces.tolist()),
        low=low,
        high=high,
        size=f"{counted(len(surfaces), 'triangle')}, up to {amount(misses.max())} off",
        cause=f"{subject} is {', and '.join(changes)} its collision.",
        mend=Mend(
            "Export the mesh and the collision together, with one scale and with the object's transform applied. "
            f"Or change the mesh in its geo layout: {', then '.join(undoing)}."
        ),
        lines=tuple(line for part in scenery.parts_of(triangles) for line in reversed(part.lines)),
    )


def _with_outline(finding: Finding, area: AreaGeometry, scenery: Scenery, triangles: Array, fit: Fit) -> Finding:
    solid = area.own[list(finding.surfaces)]
    matched = triangles[Places(solid).hold(fit.undone(scenery.corners[triangles])).all(axis=1)]
    both = np.concatenate([solid, scenery.corners[matched]])
    return replace(
        finding, low=vec(both.min(axis=(0, 1))), high=vec(both.max(axis=(0, 1))), drawn=scenery.outlines(matched)
    )


def _of_object(finding: Finding, spawn: Spawn) -> Finding:
    finding = replace(finding, lines=(*finding.lines, Line(spawn.source, f"the {spawn.name}")))
    if not placeholders.lacks(spawn.behavior.routine):
        return finding
    return replace(finding, error=False, cause=f"{finding.cause} Its code, which is not run, may make up for that.")
