"""The threads of a batch."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

from quarterstep.batch.kernels import Work
from quarterstep.character.body import Stage
from quarterstep.numeric.records import Array, address_of
from quarterstep.world.engine import Engine

Loop = Callable[[int, int, int], None]  # An entry that takes the addresses of the work, a stage and a job.

_RUN_COST = 64  # In ticks. Shorter runs end more evenly, and longer ones ask for tickets less often.
_WAKING_COST = 400  # A thread is not worth waking for fewer ticks than this.


class Crew:
    """Shares out work between the calling thread and its helpers, each of which has a stage of its own."""

    def __init__(self, engine: Engine, threads: int) -> None:
        self.lock = threading.Lock()
        self._engine, self._pool = engine, ThreadPoolExecutor(max(1, threads - 1), "quarterstep")
        self._stages = [(Stage.zeros(1), engine.layout.scratch()) for _ in range(threads - 1)]

    def share(self, loop: Loop, count: int, cost: int, job: Array, used: Sequence[Array | None]) -> None:
        """Run a loop over `count` items that each cost about `cost` ticks. `used` is the memory that the job names."""
        work = Work.zeros(1)
        work[0] = 0, max(1, _RUN_COST // cost), count
        with self.lock:
            stages = self._stages[: max(0, min(count, count * cost // _WAKING_COST) - 1)]
            helpers = [self._pool.submit(self._help, loop, work, stage, job, used) for stage in map(self._set, stages)]
            try:
                loop(address_of(work), self._engine.stage_address, address_of(job))
            finally:
                # One that has not yet begun has nothing left to do. In a forked process it never will begin.
                begun = [helper for helper in helpers if not helper.cancel()]
                wait(begun)
            for helper in begun:
                helper.result()

    def _set(self, memory: tuple[Array, Array]) -> int:
        """Make a helper's stage the same as the engine's, but for its scratch space, and give its address."""
        stage, scratch = memory
        stage.view("u1")[:] = self._engine.layout.memory.view("u1")
        Stage.view(stage).nearby.rows = address_of(scratch)
        return address_of(stage)

    def _help(self, loop: Loop, work: Array, stage: int, job: Array, _used: object) -> None:
        """Its arguments keep all the memory alive, even if the caller is interrupted while it waits."""
        loop(address_of(work), stage, address_of(job))
