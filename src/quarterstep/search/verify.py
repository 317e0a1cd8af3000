"""Trying routes in a real world, whose objects the scouts do not see."""

import math
from typing import NamedTuple

import numpy as np

from quarterstep.character.catalog import Action, Does
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.search.explore import Goal
from quarterstep.world.frame import Frame
from quarterstep.world.inputs import Input
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.tools import pending_warp
from quarterstep.world.world import World

_SNAPSHOT_TICKS = 32
_ASTRAY, _LOST = 20, 500  # How far from the expected position a run has left its route, and is given up.
_CULPRIT_RANGE = 600


class Moment(NamedTuple):
    position: Vec
    alive: bool  # And in the area of the start.
    steady: bool  # On the ground or in water, and in control.


class Mishap(NamedTuple):
    tick: int  # How many went as expected.
    position: Vec
    culprit: str  # The nearest object, if one is near.


class Verifier:
    """A world, and the inputs that it has had since its start. It goes back by snapshots, so no tick runs twice."""

    def __init__(self, world: World) -> None:
        self.world, self._area = world, (world.level_name, world.area)
        self._frame = Frame(world)
        self.start: Snapshot = world.snapshot()
        self._snapshots, self._inputs = [self.start], list[list[int]]()
        self.moments = [self._moment()]  # One for the start, and one after each input.

    def seek(self, inputs: Array, *, afresh: bool = False) -> None:
        """Put the world where these inputs take it."""
        rows, shared = inputs.tolist(), 0
        while not afresh and shared < min(len(rows), len(self._inputs)) and rows[shared] == self._inputs[shared]:
            shared += 1
        del self._snapshots[shared // _SNAPSHOT_TICKS + 1 :]
        tick = (len(self._snapshots) - 1) * _SNAPSHOT_TICKS
        del self._inputs[tick:], self.moments[tick + 1 :]
        self.world.restore(self._snapshots[-1])
        for row in rows[tick:]:
            self._step(row)

    def attempt(self, before: Array, inputs: Array, expected: Array, goal: Goal) -> int | Mishap:
        """Play `inputs` after `before`. Gives the tick on which they arrive, or where they left their track."""
        self.seek(before)
        mishap = None
        for row, position in zip(inputs.tolist(), expected.tolist(), strict=True):
            self._step(row)
            if self.has_arrived(goal):
                return len(self._inputs)
            gap = math.dist(self.moments[-1].position, position) if self.moments[-1].alive else math.inf
            if gap > _ASTRAY:
                mishap = mishap or self._mishap()
            if gap > _LOST:
                break
        return mishap or self._mishap()

    def has_arrived(self, goal: Goal) -> bool:
        return self.moments[-1].alive and math.dist(self.moments[-1].position, goal.point) <= goal.radius

    def state(self) -> Array:
        """The player's, as a batch takes it."""
        return np.frombuffer(bytes(self._frame.body), np.uint8).copy()  # type: ignore[call-overload]

    def _step(self, row: list[int]) -> None:
        self.world.step(Input.raw(*row))
        self._inputs.append(row)
        self.moments.append(self._moment())
        if len(self._inputs) % _SNAPSHOT_TICKS == 0:
            self._snapshots.append(self.world.snapshot())

    def _moment(self) -> Moment:
        world, body = self.world, self._frame.body
        alive = not body.death and (world.level_name, world.area) == self._area
        free = not (body.action == Action.CUSTOM or body.does & Does.INVULNERABLE or pending_warp(world))
        steady = alive and free and bool(body.does & (Does.GROUNDED | Does.SWIMS))
        return Moment(world.player.position, alive, steady)

    def _mishap(self) -> Mishap:
        tick = max(len(self._inputs) - 1, 0)
        position = self.moments[tick].position
        near = [(math.dist(thing.position, position), thing.name) for thing in self.world.objects]
        distance, name = min(near, default=(math.inf, ""))
        return Mishap(tick, position, name if distance < _CULPRIT_RANGE else "")
