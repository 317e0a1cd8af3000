"""`Worlds`: the whole worlds behind a batch that has objects."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from quarterstep.batch.event_log import EventLog, event_array, event_counts
from quarterstep.batch.level_workers import LevelWorkers, whole_programs
from quarterstep.batch.looking import View
from quarterstep.batch.looking_in_worlds import look_in_worlds
from quarterstep.batch.packed_world import PackedWorld
from quarterstep.batch.rolling import Job, Seat, roll
from quarterstep.batch.rounds import NONE_FAILED, Stop, go_round
from quarterstep.batch.stored_world import Settings, StoredWorld
from quarterstep.batch.worker import Loop, Worker
from quarterstep.character.tuning import Tuning
from quarterstep.collision.layout import name_key
from quarterstep.level.content import StartPoint
from quarterstep.numeric.kernels import prepare
from quarterstep.numeric.records import Array, address_of
from quarterstep.state.objects import Active
from quarterstep.world import snapshot, tools
from quarterstep.world.events import Event
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.world import World


class Worlds:
    """They begin empty. Each can be in the level of any of `starts`, and those levels go by their places there.

    `bodies` is kept as a copy of each one's body, and `rollout` is the address of the batch's `Rollout`.
    """

    def __init__(
        self,
        starts: Sequence[World],
        bodies: Array,
        rollout: int,
        threads: int,
        tuning: Tuning | None,
        leave_out: Sequence[Any],
    ) -> None:
        count = len(bodies)
        self._bodies = bodies
        self._seats, self._jobs = Seat.zeros(count), Job.zeros(len(starts))
        self._jobs["seats"], self._jobs["rollout"] = address_of(self._seats), rollout
        self._order = np.zeros(count, np.int32)
        self._jobs["order"] = address_of(self._order)
        self._worlds = [StoredWorld(Seat.view(self._seats, index)) for index in range(count)]
        self.seats_address = address_of(self._seats)
        self.moving: Array | None = None  # For a search: the only ones that are to run when the batch rolls.
        self._settings = Settings()
        self._logs = [EventLog() for _ in range(min(threads, count))]
        self._rounds: dict[Loop, list[tuple[Array, int]]] = {}  # For each thread, its stops and their address.
        self.levels: list[LevelWorkers] = []
        states = [[tools.state_of_twin(start) for _ in self._logs] for start in starts]
        for number, program in enumerate(whole_programs([own[0] for own in states], leave_out)):
            job = address_of(self._jobs) + number * Job.dtype.itemsize
            workers = [
                Worker(state, program, self._worlds, self._settings, job, log)
                for state, log in zip(states[number], self._logs, strict=True)
            ]
            self.levels.append(LevelWorkers(number, workers, starts[number].snapshot(), tuning))

    def __getitem__(self, index: int) -> StoredWorld:
        return self._worlds[index]

    def forget_events(self) -> None:
        for log in self._logs:
            log.clear()

    def prepare(self, loop: Loop) -> None:
        """Compile a loop now, and not when it is first run."""
        if loop not in self._rounds:
            prepare(go_round)
            by_thread = zip(*(level.workers for level in self.levels), strict=True)
            rounds = [np.array([worker.stop_for(loop) for worker in workers], Stop.dtype) for workers in by_thread]
            self._rounds[loop] = [(stops, address_of(stops)) for stops in rounds]

    def run(self, loop: Loop, argument: int = 0, indices: Array | None = None, *, interruptible: bool = False) -> None:
        """Run a loop over all the worlds, or over some, of which none may be named twice.

        Only the main thread is interrupted by Ctrl-C, so it runs no tick itself, and waits for the others in any case.
        An `interruptible` loop saves the time that a thread takes to start, and Ctrl-C may leave a tick half done.
        """
        self.prepare(loop)
        chosen = np.arange(len(self._worlds)) if indices is None else indices
        self._share_out(chosen)
        self._jobs["argument"] = argument
        threads = range(min(len(self._logs), len(chosen)))
        if interruptible and len(threads) <= 1:
            self._work(loop, 0)
            return
        with ThreadPoolExecutor(len(self._logs), "quarterstep") as pool:
            for done in [pool.submit(self._work, loop, thread) for thread in threads]:
                done.result()

    def roll(self) -> None:
        """Run the ticks that the rollout names."""
        self.run(roll, indices=self.moving, interruptible=self.moving is not None)

    def look(self, view: View) -> None:
        self.run(look_in_worlds, view.address)

    def reset(self, indices: Array) -> None:
        self.fill(indices, [self.levels[0].start] * len(indices))

    def fill(self, indices: Array, sources: Iterable[StoredWorld]) -> None:
        for index, source in zip(indices.tolist(), sources, strict=True):
            self._worlds[index].take(source)
            self._copy_body(index)

    def copy(self, sources: Array, indices: Array) -> None:
        """A world may be both a source and a target."""
        targets = set(indices.tolist())
        originals = {
            each: self._spare_copy(each) if each in targets else self._worlds[each] for each in set(sources.tolist())
        }
        self.fill(indices, [originals[each] for each in sources.tolist()])

    def pack(self, index: int) -> PackedWorld:
        return PackedWorld(self._worlds[index], self.levels[0].start)

    def unpack(self, packed: PackedWorld, indices: Array) -> None:
        first = self._worlds[indices[0]]
        packed.unpack(first)
        self._copy_body(indices[0])
        self.fill(indices[1:], [first] * (len(indices) - 1))

    def snapshot(self, index: int) -> Snapshot:
        return snapshot.from_copy(self._worlds[index].copy())

    def restore(self, saved: Snapshot, indices: Array) -> None:
        self.fill(indices, [self.levels[0].stored(saved)] * len(indices))

    def place(self, indices: Array, starts: Iterable[StartPoint]) -> None:
        for index, start in zip(indices.tolist(), starts, strict=True):
            with self.levels[self._worlds[index].seat.level].workers[0].visiting(self._worlds[index]) as state:
                state.character.place(start)
            self._copy_body(index)

    def take_camera_headings(self) -> None:
        """From the copies of the bodies."""
        for world, yaw in zip(self._worlds, self._bodies["camera_yaw"].tolist(), strict=True):
            world.block.head.player.body.camera_yaw = yaw

    def level_numbers(self) -> Array:
        return self._seats["level"].copy()

    def left(self) -> Array:
        return self._seats["left"] != 0

    def events(self) -> Array:
        return event_array(self._logs, self._settings.terrain_types)

    def event_counts(self, kind: type[Event], name: str | None) -> Array:
        return event_counts(self._logs, self._settings.terrain_types, len(self._worlds), kind, name)

    def changes_of_progress(self) -> list[tuple[int, Mapping[str, Any], Mapping[str, Any]]]:
        """Each world whose progress has changed since events were forgotten, with what that was and what it is."""
        earlier = (item for log in self._logs for item in log.progress_before.items())
        return [(index, before, self._worlds[index].values.progress) for index, before in earlier]

    def all_progress(self) -> list[Mapping[str, Any]]:
        """A world's is replaced when it changes, and never edited."""
        return [world.values.progress for world in self._worlds]

    def progress(self, name: str, default: object) -> Array:
        values = [progress.get(name, default) for progress in self.all_progress()]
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

    def _share_out(self, indices: Array) -> None:
        """Give each level's job its worlds. Those in one area go together, since changing area is slow."""
        levels, jobs = self._seats["level"][indices], self._jobs
        self._order[: len(indices)] = indices[np.lexsort((self._seats["setting"][indices], levels))]
        counts = np.bincount(levels, minlength=len(jobs))
        jobs["end"] = ends = counts.cumsum()
        jobs["ticket"] = ends - counts
        jobs["stopped"] = False

    def _work(self, loop: Loop, thread: int) -> None:
        """Each thread begins at another level."""
        count, (_, stops) = len(self.levels), self._rounds[loop][thread]
        try:
            if (failed := go_round.call(stops, count, count * thread // len(self._logs))) != NONE_FAILED:
                self._jobs["stopped"] = True
                raise self.levels[failed].workers[thread].give_up()
        finally:
            self._logs[thread].collect()

    def _spare_copy(self, index: int) -> StoredWorld:
        spare = StoredWorld(Seat.view(Seat.zeros(1)))
        spare.take(self._worlds[index])
        return spare

    def _copy_body(self, index: int) -> None:
        body = self._bodies[index : index + 1].view(np.uint8)
        body[:] = self._worlds[index].block.memory[: len(body)]
