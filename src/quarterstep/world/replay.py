"""A run that can be saved and played again."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from quarterstep.errors import QuarterstepError, Source, instance, integer
from quarterstep.files import PathLike
from quarterstep.world.inputs import Input
from quarterstep.world.snapshot import Snapshot, load_document, save_document
from quarterstep.world.world import World

MAX_TICKS = 50_000_000  # Nineteen days.


@dataclass(init=False)
class Replay:
    """A start and the input of each tick. To play it, restore `start` and step through `inputs`."""

    start: Snapshot
    inputs: list[Input]

    def __init__(self, start: Snapshot, inputs: Iterable[Input] = ()) -> None:
        self.start = instance("a replay's start", start, Snapshot)
        self.inputs = [instance("a replay's input", held, Input) for held in inputs]

    def save(self, path: PathLike) -> None:
        """Write a file that every later release can open."""
        runs = [[len(list(run)), *held._raw] for held, run in itertools.groupby(self.inputs)]
        save_document(path, "replay", {"start": self.start._encode(), "inputs": runs})

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return load_document(path, "replay", cls._decode)

    @classmethod
    def _decode(cls, data: dict[str, Any]) -> Self:
        replay = cls(Snapshot._decode(data["start"]))
        for ticks, x, y, buttons, turn in data["inputs"]:
            if len(replay.inputs) + integer("a run of ticks", ticks, 1, MAX_TICKS) > MAX_TICKS:
                raise QuarterstepError(f"the replay is longer than {MAX_TICKS:,} ticks")
            raw = Input.raw(x, y, buttons)._raw
            replay.inputs += [Input._of((*raw[:3], integer("a turn", turn, -0x8000, 0x7FFF)))] * ticks
        return replay


def cue_replay(world: World, path: PathLike) -> list[Input]:
    """Take a world to the start of a saved replay, and give its inputs."""
    replay = Replay.load(path)
    try:
        world.restore(replay.start)
    except QuarterstepError as error:
        raise QuarterstepError(error.message, where=error.where or Source(str(path)), hint=error.hint) from None
    return replay.inputs
