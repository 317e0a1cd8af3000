"""The threads of a batch."""

import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np

from quarterstep.batch.kernels import Work
from quarterstep.character.body import Stage
from quarterstep.numeric.records import Array, address_of
from quarterstep.world.character_state import CharacterState

Loop = Callable[[int, int, int, int], None]  # An entry that takes the work, the runs to spare, a stage and a job.

# In ticks. Long runs can be put in a better order, and short ones end more evenly.
_LONGEST_RUN, _SHORTEST_RUN = 1024, 64
_WAKING_COST = 400  # A thread is not worth waking for fewer ticks than this.
_LAST_RUNS = 3  # Helpers leave these to the caller, which then need not sleep until they have finished.


class ThreadPool:
    """Shares out work between the calling thread and its helpers, each of which has a stage of its own.

    Inside `with crew:` no other caller, and no helper, is using the batch's memory.
    """

    def __init__(self, character: CharacterState, threads: int) -> None:
        self._character, self._lock = character, threading.Lock()
        self._pool = ThreadPoolExecutor(max(1, threads - 1), "quarterstep")
        self._helpers: list[Future[None]] = []
        self._work = Work.view(memory := Work.zeros(1))
        self._work_memory, self._work_address = memory, address_of(memory)
        self._stages = [_own_stage(character) for _ in range(threads - 1)]

    def __enter__(self) -> None:
        self._lock.acquire()
        try:
            self._wait()  # The last caller may have been interrupted.
        except BaseException:
            self._lock.release()
            raise

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def share(self, loop: Loop, count: int, cost: int, job: int, used: object) -> None:
        """Run a loop over `count` items that each cost about `cost` ticks. `used` holds what the job names."""
        work, stages = self._work, self._stages[: max(0, min(count, count * cost // _WAKING_COST) - 1)]
        self._starts = _starts_of_runs(count, cost, 1 + len(stages))
        work.ticket, work.runs, work.starts = 0, len(self._starts) - 1, address_of(self._starts)
        spared = _LAST_RUNS if cost <= _SHORTEST_RUN else 0
        try:
            for stage, address, _ in stages:
                stage.space.parts = self._character.stage.space.parts  # Under classic rules they are built on demand.
                self._helpers.append(self._pool.submit(self._help, loop, spared, address, job, used))
        finally:  # Work that has begun is finished, so that all the characters are on one tick.
            loop(self._work_address, 0, self._character.stage_address, job)
        self._wait()

    def _help(self, loop: Loop, spared: int, stage: int, job: int, _used: object) -> None:
        """Its arguments keep all the memory alive, even if the caller is interrupted while it waits."""
        loop(self._work_address, spared, stage, job)

    def _wait(self) -> None:
        # A helper that has not yet begun has nothing left to do. In a forked process it never will begin.
        while self._helpers:
            if not self._helpers[-1].cancel():
                self._helpers[-1].exception()
            if not (helper := self._helpers.pop()).cancelled():
                helper.result()


@functools.lru_cache(16)
def _starts_of_runs(count: int, cost: int, threads: int) -> Array:
    """Runs get shorter toward the end, so that the threads finish together."""
    starts, longest, shortest = [0], max(1, _LONGEST_RUN // cost), max(1, _SHORTEST_RUN // cost)
    while left := count - starts[-1]:
        share = left if threads == 1 else max(shortest, left // (2 * threads))
        starts.append(starts[-1] + min(share, longest, left))
    return np.array(starts, np.int32)


def _own_stage(character: CharacterState) -> tuple[Stage, int, tuple[Array, Array]]:
    """A copy of the character's stage with other scratch space, its address, and the memory of both."""
    memory, scratch = Stage.zeros(1), character.layout.scratch()
    memory[:] = character.layout.memory
    stage = Stage.view(memory)
    stage.nearby.rows = address_of(scratch)
    return stage, address_of(memory), (memory, scratch)
