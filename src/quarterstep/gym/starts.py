"""Where episodes in whole worlds begin."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from quarterstep.batch.batch import Batch
from quarterstep.batch.level_workers import LevelWorkers
from quarterstep.batch.stored_world import StoredWorld
from quarterstep.errors import QuarterstepError, choice
from quarterstep.gym.goals import given_points, wandered_places
from quarterstep.numeric.records import Array
from quarterstep.script.names import Interact
from quarterstep.world import snapshot, tools
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.world import World

_WANDERERS, _STRETCHES = 64, 6
_KEPT = 64
_RESTING_TICKS, _LARGEST_DRIFT = 4, 20
_CLEARANCE = 250  # From any object that can be touched.
_NO_POINTS = np.zeros((0, 3))


class Starts(NamedTuple):
    """One level's. An episode copies one of the worlds, and if there are points its character is put at one."""

    worlds: Sequence[StoredWorld]
    points: Array = _NO_POINTS


def level_starts(start: Any, worlds: Sequence[World], levels: Sequence[LevelWorkers]) -> list[Starts]:
    """`start` is the user's. With snapshots, a level that none is of has no worlds."""
    if start is None:
        return [Starts([level.start]) for level in levels]
    if isinstance(start, str):
        choice("start", start, ["random"])
        return [Starts([level.start], _safe_places(world)) for world, level in zip(worlds, levels, strict=True)]
    given = list(start) if isinstance(start, list | tuple) else [start]
    if not (given and all(isinstance(each, Snapshot) for each in given)):
        points = given_points("start", start)
        return [Starts([level.start], points) for level in levels]
    stored: list[list[StoredWorld]] = [[] for _ in levels]
    for saved in given:
        number = level_number(saved, worlds)
        stored[number].append(levels[number].stored(saved))
    return list(map(Starts, stored))


def level_number(saved: Snapshot, worlds: Sequence[World]) -> int:
    """The first of the worlds whose level a snapshot is of."""
    name = snapshot.level_name(saved)
    named = [number for number, world in enumerate(worlds) if world.level_name == name]
    if not named:
        raise QuarterstepError(f"this was saved in {name!r}, which is not among the environment's levels")
    return next((each for each in named if tools.is_in_level(worlds[each], snapshot.level_hash(saved))), named[0])


def _safe_places(world: World) -> Array:
    """Places where a character can stay, and that random play reaches from the start or from a pickup.

    A level's pickups show where its player is meant to go, also beyond what chance would find. Its start is always one.
    """
    touchable = [thing for thing in world.objects if thing.tangible and thing["oInteractType"]]
    pickups = [thing.position for thing in touchable if thing["oInteractType"] & Interact.COIN]
    origins = _spread(np.array([world.player.position, *pickups]), _WANDERERS)
    found = _restful(world, wandered_places(world, _WANDERERS, _STRETCHES, origins))
    places, things = np.concatenate([origins[:1], found]), np.reshape([each.position for each in touchable], (-1, 3))
    is_clear = (np.linalg.norm(places[:, None] - things, axis=2) > _CLEARANCE).all(axis=1)
    is_clear[0] = True
    return _spread(places[is_clear], _KEPT)


def _restful(world: World, places: Array) -> Array:
    """Those where a character that is put there stays, unhurt."""
    if not len(places):
        return places
    batch = Batch(world, len(places))
    batch.place(places)
    batch.rollout((0, 0), ticks=_RESTING_TICKS)
    stays = np.linalg.norm(batch.positions - places, axis=1) < _LARGEST_DRIFT
    return places[stays & ~batch.died & ~batch.airborne & (batch.health >= world.player.health)]


def _spread(places: Array, count: int) -> Array:
    """The first, and then each time the one that is furthest from all those taken, up to `count`."""
    taken, gaps = [0], np.full(len(places), np.inf)
    for _ in range(min(count, len(places)) - 1):
        gaps = np.minimum(gaps, np.linalg.norm(places - places[taken[-1]], axis=1))
        taken.append(int(gaps.argmax()))
    return places[taken]
