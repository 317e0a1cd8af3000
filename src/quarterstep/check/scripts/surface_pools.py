"""`pool-overflow` for the surfaces of solid objects, by the limits that the project's own files set."""

import collections
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.classic.samples import spread
from quarterstep.check.findings import Finding, Line, Mend, at_point
from quarterstep.check.scripts.level_script import COLLISION_HEADER, LevelScript
from quarterstep.check.wording import counted, some
from quarterstep.collision.classic.grid import REFERENCE_BOUNDS
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.rules import Family, Rules, Switch
from quarterstep.formats.decomp.dialects import HACKER
from quarterstep.numeric.records import Array
from quarterstep.script.instructions import Symbol
from quarterstep.script.names import CONSTANTS

_DYNAMIC_BYTES, _TRIANGLE_BYTES, _ENTRY_BYTES = 0x8000, 48, 8
_CELL_MARGIN = 50
_USUAL_DISTANCE = 1000
_AUTO_MARGIN = 100  # HackerSM64 loads an object from this far beyond its farthest vertex,
_AUTO_HEIGHT = 2000  # and from this much higher still,
_OWN_DISTANCE = 1 << 16  # unless the object has this flag.
_MOST_TRIED = 300


class _Pool(NamedTuple):
    unit: str
    setting: str
    size: int
    costs: Array  # Of each triangle of the area.
    holds_scenery: bool


class _Loading(NamedTuple):
    """How an object loads its collision. That is `certain` if its own script does so on every frame."""

    distance: float
    certain: bool


class _Crowd(NamedTuple):
    """The solid objects that are loaded while the character is at a spot, and how much of a pool they need."""

    spot: Array
    members: list[int]
    need: int
    certain: bool


def moving_surfaces(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    rules, count = area.rules_in_force, len(area.layout.movers)
    if not count or rules.free or rules.family is Family.COOP:
        return
    loadings = [_loading(script, area, number) for number in range(count)]
    distances, certain = map(np.array, zip(*loadings, strict=True))
    spots, loaded = _tries(area, distances)
    for pool in _pools(script, area):
        costs = np.bincount(area.owners, pool.costs, count + 1).astype(int)
        room = pool.size - int(costs[0]) if pool.holds_scenery else pool.size
        crowds = _worst(spots, loaded & certain, costs[1:], True), _worst(spots, loaded, costs[1:], False)
        crowd = next((each for each in crowds if each.need > room), None)
        if crowd and room >= 0:  # Scenery that does not fit by itself has a finding of its own.
            yield _overflow(area, pool, crowd, room)


def _loading(script: LevelScript, area: AreaGeometry, number: int) -> _Loading:
    mover = area.layout.movers[number]
    distance, flags, natives = _USUAL_DISTANCE, 0, set()
    for step in script.steps(Symbol(mover.name), "behavior", follows=("CALL", "GOTO")):
        if step.op == "SET_FLOAT" and step.args[0] == CONSTANTS["oCollisionDistance"]:
            distance = step.args[1]
        elif step.op in ("OR_INT", "OR_LONG") and step.args[0] == CONSTANTS["oFlags"]:
            flags |= step.args[1]
        elif step.op == "CALL_NATIVE" and step.args[0]:
            natives.add(step.args[0].name)
    if "load_object_static_model" in natives:
        return _Loading(0, False)
    is_automatic = "AUTO_COLLISION_DISTANCE" in script.defines or COLLISION_HEADER not in script.defines.by_header
    if script.folder.dialect == HACKER and is_automatic and not flags & _OWN_DISTANCE:
        scaled = mover.solid.corners * area.layout.poses[number].scale
        distance = _AUTO_MARGIN + np.linalg.norm(scaled, axis=2).max(initial=0)
    return _Loading(distance, "load_object_collision_model" in natives)


def _tries(area: AreaGeometry, distances: Array) -> tuple[Array, Array]:
    """Spots at the objects and amid those that load together; and for each spot, which objects are loaded there."""
    positions = np.array([pose.position for pose in area.layout.poses])

    def loaded_at(spots: Array) -> Array:
        offsets = spots[:, None] - positions
        if not _has_a_dynamic_pool(area.rules_in_force):
            return np.linalg.norm(offsets, axis=2) < distances
        is_level = (-distances < offsets[:, :, 1]) & (offsets[:, :, 1] < distances + _AUTO_HEIGHT)
        return is_level & (np.linalg.norm(offsets[:, :, ::2], axis=2) < distances)

    spots = positions[spread(len(positions), _MOST_TRIED)]
    together = loaded_at(spots)
    spots = np.concatenate([spots, together @ positions / np.maximum(together.sum(axis=1, keepdims=True), 1)])
    return spots, loaded_at(spots)


def _worst(spots: Array, loaded: Array, costs: Array, certain: bool) -> _Crowd:
    needs = loaded @ costs
    worst = needs.argmax()
    return _Crowd(spots[worst], np.flatnonzero(loaded[worst]).tolist(), int(needs[worst]), certain)


def _has_a_dynamic_pool(rules: Rules) -> bool:
    return rules.family is Family.HACKER and not rules.static_pools


def _pools(script: LevelScript, area: AreaGeometry) -> list[_Pool]:
    rules = area.rules_in_force
    assert rules.bounds
    triangles = (area.kinds != Kind.DEGENERATE).astype(int)
    entries = triangles * _cells_of(area.corners, rules)
    if _has_a_dynamic_pool(rules):
        size = script.limit("DYNAMIC_SURFACE_POOL_SIZE", _DYNAMIC_BYTES)
        costs = _TRIANGLE_BYTES * triangles + _ENTRY_BYTES * entries
        return [_Pool("bytes", "DYNAMIC_SURFACE_POOL_SIZE in src/engine/surface_load.h", size, costs, False)]
    most_triangles, most_entries = rules.static_pools
    pools = [_Pool("triangles", "the surface pool", most_triangles, triangles, True)]
    if rules.family is Family.HACKER or rules.bounds == REFERENCE_BOUNDS:  # A patch for wider bounds has its own cells.
        pools.append(_Pool("cell entries", "the node pool", most_entries, entries, True))
    return pools


def _cells_of(corners: Array, rules: Rules) -> Array:
    """How many cells list each triangle."""
    assert rules.bounds
    side, plan = rules.numbers.cell_size, corners[:, :, ::2] + rules.bounds
    before, after = (0, 0) if rules.has(Switch.NO_CELL_MARGIN) else (_CELL_MARGIN, _CELL_MARGIN - 1)
    first = np.maximum(plan.min(axis=1) - before, 0) // side
    last = np.minimum(np.maximum(plan.max(axis=1) + after, 0) // side, 2 * rules.bounds // side - 1)
    return np.maximum(last + 1 - first, 0).prod(axis=1).astype(int)


def _overflow(area: AreaGeometry, pool: _Pool, crowd: _Crowd, room: int) -> Finding:
    triangles = np.flatnonzero(np.isin(area.owners - 1, crowd.members))
    counts = collections.Counter(area.layout.movers[number].name for number in crowd.members)
    names = some([f"{count} {name}" for name, count in counts.most_common()], 3, ", ")
    has = f"The scenery leaves room for {room:,} of" if pool.holds_scenery else "The pool has"
    cause = (
        f"From here, {counted(len(crowd.members), 'solid object')} can be loaded at once ({names}). "
        f"Their {counted(len(triangles), 'triangle')} need {crowd.need:,} {pool.unit}. "
        f"{has} {pool.size:,}, and the game writes past its end."
    )
    if not crowd.certain:
        cause += " The code of some of them, which is not run, may load them less often."
    mend = "Simplify their collision, move them apart, make those that never move part of the area, "
    mend += f"or enlarge {pool.setting}."
    spawns = filter(None, (area.mover_spawns[number] for number in crowd.members))
    lines = tuple(Line(spawn.source, f"the {spawn.name}") for spawn in spawns)
    low, high = area.box(triangles)
    return replace(
        at_point("pool-overflow", f"moving {pool.unit}", vec(np.round(crowd.spot)), cause, Mend(mend)),
        error=crowd.certain,
        size=f"{crowd.need - room:,} {pool.unit} too many",
        lines=lines,
        surfaces=() if lines else (int(triangles[0]),),
        low=low,
        high=high,
    )
