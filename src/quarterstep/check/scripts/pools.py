"""`pool-overflow` for objects and for moving surfaces, by the limits that the project's own files set."""

import collections
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from quarterstep.check.area_geometry import AreaGeometry, vec
from quarterstep.check.findings import Finding, Line, Mend, at_point
from quarterstep.check.scripts.level_script import LevelScript, in_acts
from quarterstep.check.wording import counted, some
from quarterstep.collision.classic.surfaces import Kind
from quarterstep.collision.rules import Family, Rules, Switch
from quarterstep.files import read_header
from quarterstep.formats.decomp.dialects import HACKER
from quarterstep.numeric.records import Array
from quarterstep.script.instructions import Symbol
from quarterstep.script.names import CONSTANTS

_KIND = "pool-overflow"
_OBJECTS, _OBJECTS_IN_A_MOD = 240, 1200
_SPARE_OBJECTS = 20  # With fewer left, a few coins and sparkles fill the pool.
_TRIANGLES, _CELL_ENTRIES = 2300, 7000
_DYNAMIC_BYTES, _TRIANGLE_BYTES, _ENTRY_BYTES = 0x8000, 48, 8
_CELL_MARGIN = 50
_USUAL_DISTANCE = 1000
_AUTO_MARGIN = 100  # HackerSM64 loads an object from this far beyond its farthest vertex,
_AUTO_HEIGHT = 2000  # and from this much higher still.
_OWN_DISTANCE = 1 << 16  # The flag that turns that off.
_MOST = 1 << 30
_POOL_SIZE = re.compile(r"\bsSurfacePoolSize\s*=\s*(\d{1,9})\s*;")
_NODE_POOL_SIZE = re.compile(r"\bmain_pool_alloc\s*\(\s*(\d{1,9})\s*\*\s*sizeof\s*\(\s*struct\s+SurfaceNode\b")


class _Pool(NamedTuple):
    """`costs` has one for each triangle of the area."""

    unit: str
    setting: str
    size: int
    costs: Array
    holds_scenery: bool


class _Solid(NamedTuple):
    """How an object loads its collision. It is `certain` if its own script does so on every frame."""

    distance: float
    certain: bool


def object_pool(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    """All that an area places are made as it loads. What they spawn in turn is not counted."""
    size = int(
        script.defines.number("OBJECT_POOL_CAPACITY", 1, _MOST) or (_OBJECTS_IN_A_MOD if script.is_mod else _OBJECTS)
    )
    acts = script.areas(area.index)
    counts = {act: len(defined.spawns) + 1 for act, defined in acts.items()}
    most = max(counts.values())
    if most <= size - min(_SPARE_OBJECTS, size // 10):
        return
    fullest = [act for act, count in counts.items() if count == most]
    defined = acts[fullest[0]]
    kinds = collections.Counter(spawn.name for spawn in defined.spawns).most_common()
    cause = (
        f"The area starts with {most:,} objects{in_acts(fullest)}, counting the player, and the pool holds {size:,}. "
    )
    if most <= size:
        cause += "What they spawn in play may fill it."
    else:
        cause += "The rest are never made." if script.is_mod else "The game freezes as the area loads."
    mend = "Remove some objects, give them to different acts, or split the area"
    mend += "." if script.is_mod else "; or raise OBJECT_POOL_CAPACITY in src/game/object_list_processor.h."
    mend += f" The commonest are {some([f'{count:,} {name}' for name, count in kinds[:3]], 3, ', ')}."
    finding = at_point(_KIND, "objects", area.frame.player.position, cause, Mend(mend))
    amount = (
        f"{counted(most - size, 'object')} too many"
        if most > size
        else f"room for {counted(size - most, 'more object')}"
    )
    yield replace(finding, error=most > size, size=amount, lines=(Line(defined.source, "the area"),), placed=False)


def moving_surfaces(script: LevelScript, area: AreaGeometry) -> Iterator[Finding]:
    """The character is tried at each solid object and among each group of them, to find where most are loaded."""
    rules, movers = area.layout.geometry.rules, area.layout.movers
    if not movers or rules.free or rules.family is Family.COOP:
        return
    positions = np.array([pose.position for pose in area.layout.poses])
    solids = [_solid(script, area, number) for number in range(len(movers))]
    distances, certain = (np.array(column) for column in zip(*solids, strict=True))
    loaded = _loaded_from(rules, positions, positions, distances)
    spots = np.concatenate([positions, loaded @ positions / np.maximum(loaded.sum(axis=1, keepdims=True), 1)])
    loaded = _loaded_from(rules, spots, positions, distances)
    for pool in _pools(script, area):
        scenery, *costs = np.bincount(area.owners, pool.costs, len(movers) + 1).astype(int)
        room = pool.size - (scenery if pool.holds_scenery else 0)
        for chosen in (loaded & certain, loaded) if room >= 0 else ():
            needs = chosen @ np.array(costs)
            if needs.max() > room:
                worst = int(needs.argmax())
                sure = bool((certain | ~chosen[worst]).all())
                yield _overflow(
                    area, pool, spots[worst], np.flatnonzero(chosen[worst]), int(needs[worst]), room, sure=sure
                )
                break


def _solid(script: LevelScript, area: AreaGeometry, number: int) -> _Solid:
    mover, scale = area.layout.movers[number], area.layout.poses[number].scale
    distance, flags, natives = _USUAL_DISTANCE, 0, set()
    for step in script.steps(Symbol(mover.name), "behavior", follows=("CALL", "GOTO")):
        if step.op == "SET_FLOAT" and step.args[0] == CONSTANTS["oCollisionDistance"]:
            distance = step.args[1]
        elif step.op in ("OR_INT", "OR_LONG") and step.args[0] == CONSTANTS["oFlags"]:
            flags |= step.args[1]
        elif step.op == "CALL_NATIVE" and step.args[0]:
            natives.add(step.args[0].name)
    if "load_object_static_model" in natives:
        return _Solid(0, False)
    is_set = (
        "AUTO_COLLISION_DISTANCE" in script.defines
        or "include/config/config_collision.h" not in script.defines.by_header
    )
    if script.folder.dialect == HACKER and is_set and not flags & _OWN_DISTANCE:
        distance = _AUTO_MARGIN + np.linalg.norm(mover.solid.corners * scale, axis=2).max(initial=0)
    return _Solid(distance, "load_object_collision_model" in natives)


def _loaded_from(rules: Rules, spots: Array, positions: Array, distances: Array) -> Array:
    """For each spot, which objects load their collision while the character is there."""
    offsets = spots[:, None] - positions
    if rules.family is not Family.HACKER or rules.origin.static_pools:
        return np.linalg.norm(offsets, axis=2) < distances
    rises = offsets[:, :, 1]
    return (
        (np.linalg.norm(offsets[:, :, ::2], axis=2) < distances)
        & (-distances < rises)
        & (rises < distances + _AUTO_HEIGHT)
    )


def _pools(script: LevelScript, area: AreaGeometry) -> list[_Pool]:
    rules, defines = area.layout.geometry.rules, script.defines
    assert rules.bounds
    triangles = (area.kinds != Kind.DEGENERATE).astype(int)
    entries = triangles * _cells_of(area.corners, rules)
    if rules.family is Family.HACKER and not rules.origin.static_pools:
        size = int(defines.number("DYNAMIC_SURFACE_POOL_SIZE", 1, _MOST) or _DYNAMIC_BYTES)
        costs = _TRIANGLE_BYTES * triangles + _ENTRY_BYTES * entries
        return [_Pool("bytes", "DYNAMIC_SURFACE_POOL_SIZE in src/engine/surface_load.h", size, costs, False)]
    code = read_header(script.project.root, "src/engine/surface_load.c") or ""

    def size_of(name: str, written: re.Pattern[str], usual: int) -> int:
        return int(defines.number(name, 1, _MOST) or next(iter(written.findall(code)), usual))

    usual = (rules.bounds // 2, 2 * rules.bounds) if rules.family is Family.HACKER else (_TRIANGLES, _CELL_ENTRIES)
    return [
        _Pool("triangles", "the surface pool", size_of("SURFACE_POOL_SIZE", _POOL_SIZE, usual[0]), triangles, True),
        _Pool(
            "cell entries", "the node pool", size_of("SURFACE_NODE_POOL_SIZE", _NODE_POOL_SIZE, usual[1]), entries, True
        ),
    ]


def _cells_of(corners: Array, rules: Rules) -> Array:
    """How many cells list each triangle."""
    assert rules.bounds
    side, plan = rules.numbers.cell_size, corners[:, :, ::2] + rules.bounds
    before, after = (0, 0) if rules.has(Switch.NO_CELL_MARGIN) else (_CELL_MARGIN, _CELL_MARGIN - 1)
    first = np.maximum(plan.min(axis=1) - before, 0) // side
    last = np.minimum(np.maximum(plan.max(axis=1) + after, 0) // side, 2 * rules.bounds // side - 1)
    return np.maximum(last + 1 - first, 0).prod(axis=1).astype(int)


def _overflow(
    area: AreaGeometry, pool: _Pool, spot: Array, chosen: Array, need: int, room: int, *, sure: bool
) -> Finding:
    triangles = np.flatnonzero(np.isin(area.owners, chosen + 1))
    names = collections.Counter(area.layout.movers[number].name for number in chosen.tolist())
    has = (
        f"The scenery leaves room for {room:,} of {pool.size:,}"
        if pool.holds_scenery
        else f"The pool has {pool.size:,}"
    )
    cause = (
        f"From here {counted(len(chosen), 'solid object')} load at once "
        f"({some([f'{count} {name}' for name, count in names.most_common()], 3, ', ')}). "
        f"Their {counted(len(triangles), 'triangle')} need {need:,} {pool.unit}. "
        f"{has}, and the game writes past its end."
    )
    if not sure:
        cause += " The code of some of them, which is not run, may load them less often."
    mend = "Simplify their collision, move them apart, make those that never move part of the area, "
    mend += f"or enlarge {pool.setting}."
    places = {tuple(area.layout.poses[number].position) for number in chosen.tolist()}
    lines = tuple(
        Line(spawn.source, f"the {spawn.name}")
        for spawn in area.frame.spawns
        if spawn.name in names and tuple(spawn.position) in places
    )
    low, high = area.box(triangles)
    finding = at_point(_KIND, f"moving {pool.unit}", vec(np.round(spot)), cause, Mend(mend))
    surfaces = () if lines else (int(triangles[0]),)
    return replace(
        finding,
        error=sure,
        size=f"{need - room:,} {pool.unit} too many",
        lines=lines,
        surfaces=surfaces,
        low=low,
        high=high,
    )
