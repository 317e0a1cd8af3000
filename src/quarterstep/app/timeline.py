"""A world's past and future in play: rewinding, recording, and playing a replay back."""

from collections.abc import Sequence

from quarterstep.world.events import Event
from quarterstep.world.history import History
from quarterstep.world.inputs import Input
from quarterstep.world.replay import Replay
from quarterstep.world.world import World

REWIND_TICKS = 2 * 60 * 30


class Timeline:
    """Steps a world forward and back from its present state. The inputs of `playback` come before the player's."""

    def __init__(
        self, world: World, playback: Sequence[Input] = (), *, records: bool = False, reach: int = REWIND_TICKS
    ) -> None:
        self._world, self._playback, self._beginning = world, playback, world.snapshot()
        self._past = History(world, reach)
        self._ticks, self._handed_over = 0, False
        self.recording = Replay(self._beginning) if records else None

    @property
    def playing_back(self) -> bool:
        """Whether the next tick's input comes from the replay. A player who has taken over keeps control."""
        return not self._handed_over and self._ticks < len(self._playback)

    @property
    def has_playback(self) -> bool:
        return bool(self._playback)

    def step(self, held: Input) -> list[Event]:
        """Run a tick: the replay's next, or else one with this input. If it raises, it is undone."""
        if self.playing_back:
            held = self._playback[self._ticks]
        else:
            self._handed_over = True
        self._past.push()
        self._ticks += 1
        if self.recording:
            self.recording.inputs.append(held)
        try:
            return self._world.step(held)
        except Exception:
            self.rewind()
            raise

    def rewind(self) -> bool:
        """Undo a tick, and say whether there was one within reach."""
        if not self._past:
            return False
        self._past.pop()
        self._ticks -= 1
        if self.recording:
            self.recording.inputs.pop()
        return True

    def begin_here(self) -> None:
        """The world has changed in a way that no input explains, so the past, the replay and the recording end."""
        self._playback, self._beginning, self._ticks = (), self._world.snapshot(), 0
        self._past.clear()
        if self.recording:
            self.recording = Replay(self._beginning)

    def restart(self) -> None:
        """Go back to the beginning, of the replay too."""
        self._world.restore(self._beginning)
        self._past.clear()
        self._ticks, self._handed_over = 0, False
        if self.recording:
            self.recording.inputs.clear()
