"""A sitting of play, apart from the window: its timeline, its save, its restarts and reloads, and what went wrong."""

import contextlib
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from quarterstep.app.saves import Save, save_path
from quarterstep.app.storage import Report
from quarterstep.app.timeline import Timeline
from quarterstep.errors import QuarterstepError, Source, printable
from quarterstep.files import PathLike
from quarterstep.importers.python_file import blame
from quarterstep.level.area import draft_of
from quarterstep.level.level import Level
from quarterstep.script.linker import blame_native
from quarterstep.world import tools
from quarterstep.world.events import Event
from quarterstep.world.frame import Frame
from quarterstep.world.inputs import Input
from quarterstep.world.replay import cue_replay
from quarterstep.world.warps import Pending
from quarterstep.world.world import World


class _Arrival(NamedTuple):
    """How play came to a course."""

    warp: Pending
    act: int
    progress: dict[str, Any]


class Session:
    """`save` is a name or a path, None for the level's own choice, or False. With a `replay` nothing is saved."""

    def __init__(
        self,
        world: World,
        report: Report,
        *,
        save: PathLike | bool | None = None,
        replay: PathLike | None = None,
        records: bool = False,
        reloads: bool = False,
    ) -> None:
        self.world = world
        self.level: Level = tools.level_of(world)
        self.reloads = reloads and bool(draft_of(self.level).files())
        self._home, self._home_level, self._home_area = world.snapshot(), world.level_name, world.area
        self._home_act = world.act
        self._arrivals: dict[str, _Arrival] = {}
        chosen: Any = draft_of(self.level).save if save is None else save
        path = None if chosen is None or chosen is False else save_path(chosen)
        self.save = Save(path, report) if path and replay is None else None
        if self.save:
            world.progress.update(self.save.progress)
        self.timeline = Timeline(world, [] if replay is None else cue_replay(world, replay), records=records)
        self.fault = ""  # What the game's own code raised. Play stands still until it is cleared.
        self.new_warnings: list[str] = []  # Those that the last reload added.
        self.load_error = ""  # Why the level's files, as they now are, cannot be played.

    @property
    def away(self) -> bool:
        """Whether warps have led out of the level that play began in."""
        return self.world.level_name != self._home_level

    def step(self, held: Input) -> list[Event]:
        """Run a tick. One that raises is undone."""
        world, happened = self.world, []
        name, warp = world.level_name, tools.pending_warp(world)
        with self.catching():
            happened = self.timeline.step(held)
            if world.level_name != name and warp:
                self._arrivals[world.level_name] = _Arrival(warp, world.act, dict(world.progress))
            if self.save:
                self.save.follow(world.progress)
        return happened

    def rewind(self) -> bool:
        """Undo a tick, and say whether there was one within reach."""
        if not self.timeline.rewind():
            return False
        self.fault = ""
        if self.save:
            self.save.rewound(self.world.progress)
        return True

    def restart(self) -> None:
        """Go back to the start of the replay, or else to the way into this course. Saved progress is kept."""
        arrival = self._arrivals.get(self.world.level_name) if self.away else None
        if self.timeline.has_playback:
            self.timeline.restart()
            self.fault = ""
        elif self.save:
            self._start_over(self._won(), arrival)
        else:
            self._start_over(arrival.progress if arrival else None, arrival)

    def leave_course(self) -> None:
        self._start_over(self._won())

    def erase_progress(self) -> None:
        if self.save:
            self.save.erase()
        self._start_over(None)

    def run(self, function: Callable[..., object], *arguments: object) -> None:
        """Call a function of the game's with these and the world. An error is blamed on its line."""
        with self.catching():
            try:
                function(*arguments, self.world)
            except Exception as error:
                raise blame_native(error, function, _source_of(function)) from error

    def call(self, function: Callable[[World], object]) -> None:
        """Run a function of the game's between ticks. If it changes the world, no input explains the run any more."""
        before = self.world.snapshot()
        self.run(function)
        if self.world.snapshot() != before:
            self.timeline.begin_here()
            if self.save:
                self.save.follow(self.world.progress)

    def reload(self, outcome: Level | BaseException) -> bool:
        """Go on in a level that has been loaded again, and say whether that could be done."""
        if isinstance(outcome, Level):
            try:
                self._swap_in(outcome)
            except Exception as error:
                outcome = error
            else:
                self.fault = self.load_error = ""
                return True
        self.load_error = self._explain(outcome)
        return False

    def flush(self) -> None:
        if self.save:
            self.save.flush()

    @contextlib.contextmanager
    def catching(self) -> Iterator[None]:
        """Make an exception the `fault`, if a reload could mend it."""
        try:
            yield
        except Exception as error:
            if not self.reloads:
                raise
            self.fault = self.fault or self._explain(error)

    def _won(self) -> dict[str, Any]:
        return dict(self.world.progress) | (self.save.progress if self.save else {})

    def _start_over(self, progress: Mapping[str, Any] | None, arrival: _Arrival | None = None) -> None:
        world, follows = self.world, self.world.camera.follow
        world.restore(self._home)
        world.camera.follow, self.fault = follows, ""
        if progress is not None:
            world.progress.clear()
            world.progress.update(progress)
        home = world.snapshot()
        with self.catching():
            if arrival:
                tools.arrive_again(world, arrival.warp, arrival.act)
        if self.fault:
            world.restore(home)
        self.timeline.begin_here()

    def _swap_in(self, level: Level) -> None:
        world, home = self.world, World(level, act=self._home_act)
        if self._home_area != home.area and self._home_area in Frame(home).areas:
            home = World(level, area=self._home_area, act=self._home_act)
        if chosen := tools.chosen_start(world):
            tools.choose_start(home, chosen)
        start, tuning = home.snapshot(), Frame(world).common.tuning
        world.reload(level)
        if Frame(world).common.tuning != tuning:
            world.tuning = Frame(world).common.tuning
        self.new_warnings = [warning for warning in level.warnings if warning not in self.level.warnings]
        is_another_game = level.name != self.level.name
        self.level, self._home, self._home_level = level, start, home.level_name
        if is_another_game:
            self._start_over(dict(world.progress))
        self.timeline.begin_here()

    def _explain(self, error: BaseException) -> str:
        """Tell of an error on standard error, and give the text: at the line of the game's own code, if it has one."""
        own = {path.resolve() for path in draft_of(self.level).files()}
        files = [Path(frame.filename) for frame in traceback.extract_tb(error.__traceback__)]
        files = [file for file in files if file.resolve() in own]
        if isinstance(error, QuarterstepError) and (error.where or not files):
            text = str(error)
        elif files and isinstance(error, Exception):
            text = str(blame(error, files[-1]))
        else:
            traceback.print_exception(error)
            text = f"{type(error).__name__}: {error}"
        print(f"error: {printable(text)}", file=sys.stderr)
        return text


def _source_of(function: object) -> Source:
    code = getattr(function, "__code__", None)
    return Source(code.co_filename, code.co_firstlineno) if code else Source(repr(function)[:80])
