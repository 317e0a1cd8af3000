"""`Worlds`: the whole worlds behind a batch that has objects."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from quarterstep.batch.event_log import EventLog, event_array
from quarterstep.batch.rolling import Job, Seat
from quarterstep.batch.stored_world import Settings, StoredWorld
from quarterstep.batch.worker import Worker
from quarterstep.character.tuning import Tuning
from quarterstep.collision.layout import name_key
from quarterstep.errors import QuarterstepError, suggest
from quarterstep.level.content import StartPoint
from quarterstep.numeric.records import Array, address_of
from quarterstep.objects.scripted import is_behavior
from quarterstep.state.objects import Active
from quarterstep.world import level_script, snapshot, tools
from quarterstep.world.compiled.program import Program, program_of
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.state import State
from quarterstep.world.world import World


class Worlds:
    """`bodies` is kept as a copy of each one's body, and `rollout` is the address of the batch's `Rollout`."""

    def __init__(
        self, world: World, bodies: Array, rollout: int, threads: int, tuning: Tuning | None, leave_out: Sequence[Any]
    ) -> None:
        count, states = len(bodies), [tools.state_of_twin(world) for _ in range(min(threads, len(bodies)))]
        self._program = _whole_program(states[0], leave_out)
        self._bodies = bodies
        self._seats, self._job_memory = Seat.zeros(count), Job.zeros(1)
        self._job = Job.view(self._job_memory)
        self._job.seats, self._job.rollout = address_of(self._seats), rollout
        self._worlds = [StoredWorld(Seat.view(self._seats, index)) for index in range(count)]
        self._settings = Settings()
        self._workers = [
            Worker(state, self._program, self._worlds, self._settings, address_of(self._job_memory)) for state in states
        ]
        self._start = self._stored(world.snapshot(), tuning)

    def forget_events(self) -> None:
        for worker in self._workers:
            worker.events = EventLog()

    def roll(self) -> None:
        """Run the ticks that the rollout names. Worlds in one area go together, since changing area is slow."""
        order = np.argsort(self._seats["setting"], kind="stable").astype(np.int32)
        self._job.ticket, self._job.stopped, self._job.order = 0, False, address_of(order)
        # Only the main thread is interrupted by Ctrl-C, so it runs no tick itself. It waits for these in any case.
        with ThreadPoolExecutor(len(self._workers), "quarterstep") as pool:
            for done in [pool.submit(self._work, worker, order) for worker in self._workers]:
                done.result()

    def reset(self, indices: Array) -> None:
        self._fill(indices, [self._start] * len(indices))

    def copy(self, sources: Array, indices: Array) -> None:
        """A world may be both a source and a target."""
        targets = set(indices.tolist())
        originals = {
            each: self._spare_copy(each) if each in targets else self._worlds[each] for each in set(sources.tolist())
        }
        self._fill(indices, [originals[each] for each in sources.tolist()])

    def snapshot(self, index: int) -> Snapshot:
        return snapshot.from_copy(self._worlds[index].copy())

    def restore(self, saved: Snapshot, indices: Array) -> None:
        if (name := snapshot.level_name(saved)) != self._program.level.name:
            raise QuarterstepError(f"this snapshot is of {name!r}, and the batch is of {self._program.level.name!r}")
        if snapshot.level_for(self._workers[0].state, saved).legacy != self._program.level.legacy:
            message = "only one of this snapshot and the batch has the level as the first release read it"
            raise QuarterstepError(message, hint="restore the snapshot in a World, and make the batch from that")
        self._fill(indices, [self._stored(saved, None)] * len(indices))

    def place(self, indices: Array, starts: Iterable[StartPoint]) -> None:
        for index, start in zip(indices.tolist(), starts, strict=True):
            with self._workers[0].visiting(self._worlds[index]) as state:
                state.character.place(start)
            self._copy_body(index)

    def take_camera_headings(self) -> None:
        """From the copies of the bodies."""
        for world, yaw in zip(self._worlds, self._bodies["camera_yaw"].tolist(), strict=True):
            world.block.head.player.body.camera_yaw = yaw

    def left(self) -> Array:
        return self._seats["left"] != 0

    def events(self) -> Array:
        return event_array([worker.events for worker in self._workers], self._settings.terrain_types)

    def progress(self, name: str, default: object) -> Array:
        values = [world.values.progress.get(name, default) for world in self._worlds]
        are_numbers = all(isinstance(value, int | float) for value in values)
        return np.array(values) if are_numbers else np.fromiter(values, object, len(values))

    def object_positions(self, name: str | None) -> Array:
        found = []
        for world in self._worlds:
            rows = world.block.rows[: world.block.head.table.used]
            wanted = rows["active_flags"] & Active.ACTIVE != 0
            if name is not None:
                wanted &= rows["name_key"] == name_key(name)
            found.append(rows["position"][wanted][np.argsort(rows["uid"][wanted])])
        positions = np.full((len(found), max(map(len, found)), 3), np.nan)
        for own, points in zip(positions, found, strict=True):
            own[: len(points)] = points.view(np.float32).reshape(-1, 3)
        return positions

    def _work(self, worker: Worker, _order: Array) -> None:
        """Its arguments keep the memory alive."""
        try:
            worker.roll()
        except BaseException:
            self._job.stopped = True
            raise

    def _stored(self, saved: Snapshot, tuning: Tuning | None) -> StoredWorld:
        world = StoredWorld(Seat.view(Seat.zeros(1)))
        with self._workers[0].filling(world) as state:
            snapshot.restore(state, saved, afresh=True)
            if tuning is not None:
                state.tune(tuning)
            if self._workers[0].remove_left_out():
                level_script.take_away_removed(state)
        return world

    def _spare_copy(self, index: int) -> StoredWorld:
        spare = StoredWorld(Seat.view(Seat.zeros(1)))
        spare.take(self._worlds[index])
        return spare

    def _fill(self, indices: Array, sources: Iterable[StoredWorld]) -> None:
        for index, source in zip(indices.tolist(), sources, strict=True):
            self._worlds[index].take(source)
            self._copy_body(index)

    def _copy_body(self, index: int) -> None:
        body = self._bodies[index : index + 1].view(np.uint8)
        body[:] = self._worlds[index].block.memory[: len(body)]


def _whole_program(state: State, leave_out: Sequence[Any]) -> Program:
    """Each of `leave_out` is a class or the name of one, since a level folder's own classes cannot be imported."""
    for each in leave_out:
        if not (isinstance(each, str) or is_behavior(each)):
            raise _not_a_behaviour(each, [])
    program = program_of(state, frozenset(leave_out))
    known = [behavior.__name__ for behavior in program.pools.classes]
    for each in leave_out:
        if isinstance(each, str) and each not in known:
            raise _not_a_behaviour(each, known)
    if refusals := list(program.refusals.values()):
        first, names = refusals[0], [each.name for each in refusals if is_behavior(each.subject)]
        others = "".join(f"\n{each}" for each in refusals[1:])
        hint = f"change it, or give leave_out={names!r}" if names else ""
        raise QuarterstepError(f"{first.name} does not compile: {first.reason}{others}", where=first.where, hint=hint)
    return program


def _not_a_behaviour(given: object, known: list[str]) -> QuarterstepError:
    return QuarterstepError(f"{given!r:.60} is not one of this level's behaviours", hint=suggest(str(given), known))
