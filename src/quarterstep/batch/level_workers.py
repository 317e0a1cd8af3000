"""`LevelWorkers`: all that runs one level's worlds in a batch."""

from collections.abc import Sequence
from typing import Any

from quarterstep.batch.rolling import Seat
from quarterstep.batch.stored_world import StoredWorld
from quarterstep.batch.worker import Worker
from quarterstep.character.tuning import Tuning
from quarterstep.errors import QuarterstepError, suggest
from quarterstep.objects.scripted import is_behavior
from quarterstep.world import level_script, snapshot
from quarterstep.world.compiled.program import Program, program_of
from quarterstep.world.snapshot import Snapshot
from quarterstep.world.state import State


class LevelWorkers:
    """There is a worker for each thread. `number` is the level's among the batch's."""

    def __init__(self, number: int, workers: Sequence[Worker], start: Snapshot, tuning: Tuning | None) -> None:
        self.number = number
        self.workers = workers
        self.start = self._stored(start, tuning)

    def stored(self, saved: Snapshot) -> StoredWorld:
        """A world that the batch's own can copy."""
        level = self.workers[0].program.level
        if (name := snapshot.level_name(saved)) != level.name:
            raise QuarterstepError(f"this snapshot is of {name!r}, and the batch is of {level.name!r}")
        theirs = snapshot.level_for(self.workers[0].state, saved)
        if (theirs.legacy, theirs.resolver.retired) != (level.legacy, level.resolver.retired):
            message = "only one of this snapshot and the batch has the level as an earlier release read it"
            raise QuarterstepError(message, hint="restore the snapshot in a World, and make the batch from that")
        return self._stored(saved, None)

    def _stored(self, saved: Snapshot, tuning: Tuning | None) -> StoredWorld:
        world = StoredWorld(Seat.view(Seat.zeros(1)))
        world.seat.level = self.number
        with self.workers[0].filling(world) as state:
            snapshot.restore(state, saved, afresh=True)
            if tuning is not None:
                state.tune(tuning)
            if self.workers[0].remove_left_out():
                level_script.take_away_removed(state)
        return world


def whole_programs(states: Sequence[State], leave_out: Sequence[Any]) -> list[Program]:
    """Each of `leave_out` is a class or the name of one, since a level folder's own classes cannot be imported."""
    for each in leave_out:
        if not (isinstance(each, str) or is_behavior(each)):
            raise _not_a_behaviour(each, [])
    programs = [program_of(state, frozenset(leave_out)) for state in states]
    known = list(dict.fromkeys(behavior.__name__ for program in programs for behavior in program.pools.classes))
    for each in leave_out:
        if isinstance(each, str) and each not in known:
            raise _not_a_behaviour(each, known)
    if refusals := list({subject: why for each in programs for subject, why in each.refusals.items()}.values()):
        first, names = refusals[0], [each.name for each in refusals if is_behavior(each.subject)]
        others = "".join(f"\n{each}" for each in refusals[1:])
        hint = f"change it, or give leave_out={names!r}" if names else ""
        raise QuarterstepError(f"{first.name} does not compile: {first.reason}{others}", where=first.where, hint=hint)
    return programs


def _not_a_behaviour(given: object, known: list[str]) -> QuarterstepError:
    return QuarterstepError(f"{given!r:.60} is not one of this level's behaviours", hint=suggest(str(given), known))
