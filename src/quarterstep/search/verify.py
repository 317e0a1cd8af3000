"""Trying routes in a plain world, which has objects even if the scouts have none."""

import math
from typing import NamedTuple

import numpy as np

from quarterstep.character.catalog import Action, Does
from quarterstep.level.buttons import button_bits
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import Vec
from quarterstep.search.goals import Goal, OwnGoal, StarGoal
from quarterstep.search.input_tree import idle
from quarterstep.state.body import Button
from quarterstep.world.frame import Frame
from quarterstep.world.inputs import Input, from_bits, own_down, raw_of
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.tools import pending_warp
from quarterstep.world.world import World

_SNAPSHOT_TICKS = 32
_ASTRAY, _LOST = 20, 500  # How far from the expected position a run has left its route, and is given up.
_CULPRIT_RANGE = 600
_COLLECTING_TICKS = 2  # A star is won only after the tick that ends on it.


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
        self._own_bits = button_bits(self._frame.common.buttons)
        self.buttons = Button.JUMP | Button.ATTACK | Button.CROUCH | sum(self._own_bits.values())  # That scouts press.
        self.first_progress = dict(world.progress)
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

    def attempt(self, before: Array, inputs: Array, expected: Array, goal: Goal) -> Array | Mishap:
        """Play `inputs` after `before`. Gives them all as far as they meet the goal, or where they left their track."""
        self.seek(before)
        mishap, rows = None, np.concatenate([inputs, idle(_COLLECTING_TICKS * isinstance(goal, StarGoal))])
        for number, row in enumerate(rows.tolist()):
            self._step(row)
            if self.has_met(goal):
                return np.concatenate([before, rows[: number + 1]])
            position = expected[min(number, len(expected) - 1)]
            gap = math.dist(self.moments[-1].position, position) if self.moments[-1].alive else math.inf
            if gap > _ASTRAY:
                mishap = mishap or self._mishap()
            if gap > _LOST:
                break
        if isinstance(goal, OwnGoal) and not mishap:  # It has done what the scout did.
            return np.concatenate([before, inputs])
        return mishap or self._mishap()

    def has_met(self, goal: Goal) -> bool:
        return self.world.level_name == self._area[0] and goal.is_met_in(self.world)

    def input_of(self, row: list[int]) -> Input:
        x, y, buttons = row
        return from_bits(x, y, buttons, self._own_bits)

    def row_of(self, held: Input) -> list[int]:
        """Without what it does to the camera."""
        x, y, buttons, _ = raw_of(held)
        return [x, y, buttons & ~Button.LOOK_UP | sum(self._own_bits.get(name, 0) for name in own_down(held))]

    def _step(self, row: list[int]) -> None:
        self.world.step(self.input_of(row))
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
