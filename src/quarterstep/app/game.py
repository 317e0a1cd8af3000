"""The loop of play: ticks at a steady 30 Hz, and frames drawn between them as fast as the screen shows them."""

import time
from collections.abc import Sequence
from pathlib import Path

from quarterstep.app.controls import Controls, Reading
from quarterstep.app.hud import Hud
from quarterstep.app.timeline import Timeline
from quarterstep.app.window import Window
from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import PathLike
from quarterstep.level.level import Level
from quarterstep.render.renderer import Renderer
from quarterstep.world.inputs import Input
from quarterstep.world.replay import cue_replay
from quarterstep.world.view import PITCH_RANGE, ZOOM_RANGE, View
from quarterstep.world.world import World

TICK_SECONDS = 1 / 30
_MOST_TICKS_A_FRAME = 5  # After a longer stall the game slows down and does not race to catch up.
_SHORTEST_FRAME = 1 / 144
_CENTRING_RATE = 18


class Game:
    """A world in a window. `playback` is the inputs of a replay, at whose start the world is."""

    def __init__(
        self, world: World, *, roll_camera: bool = True, records: bool = False, playback: Sequence[Input] = ()
    ) -> None:
        self.window = Window(_title(world))
        if not playback:
            world.camera.follow = roll_camera
        self.world, self.view, self.controls = world, View(world, rolls=roll_camera), Controls()
        self._renderer = Renderer(self.window.context, world)
        self._hud = Hud(self._renderer, world)
        self._centring, self._owed, self._rewinding = 0.0, 0.0, False
        self.timeline = Timeline(world, playback, records=records)
        self.running = True

    def frame(self, seconds: float) -> None:
        """Run the ticks that fall in this much time, and draw."""
        self.controls.poll()
        self._owed = min(self._owed + seconds / TICK_SECONDS, _MOST_TICKS_A_FRAME)
        title = _title(self.world)
        while self._owed >= 1 and self.running:
            self._owed -= 1
            self._tick(self.controls.read())
        if title != _title(self.world):
            self.window.name(_title(self.world))
        share, size = min(self._owed, 1), self.window.size
        self.window.begin()
        self._renderer.draw(self.view.between(share), size, self._share_of_last_tick(share))
        self._hud.draw(size)
        self.window.show()

    def close(self) -> None:
        self.controls.close()
        self.window.close()

    def _share_of_last_tick(self, share: float) -> float:
        """Objects remember only where they were a tick before, so in a rewind they are drawn where they are."""
        return 1 if self._rewinding else share

    def _tick(self, reading: Reading) -> None:
        self.running = "quit" not in reading.pressed
        if "help" in reading.pressed:
            self._hud.toggle_help()
        if self.controls.notice:
            self._hud.announce(self.controls.notice)
            self.controls.notice = ""
        if "restart" in reading.pressed:
            self.timeline.restart()
            self.view.cut()
        jump, attack, crouch = (name in reading.held for name in ("jump", "attack", "crouch"))
        held = Input(stick=reading.stick, jump=jump, attack=attack, crouch=crouch, turn=self._steer_camera(reading))
        self._rewinding = "rewind" in reading.held
        if self._rewinding:
            self._hud.announce("Rewinding" if self.timeline.rewind() else "Nothing more to rewind", ticks=1)
            self.view.update()
        else:
            self._advance(held)

    def _advance(self, held: Input) -> None:
        played_back = self.timeline.playing_back
        # A replay may have been made with a camera that does not follow. A recording could not hold the change.
        if not played_back and not self.timeline.recording:
            self.world.camera.follow = self.view.rolls
        happened = self.timeline.step(held)
        self._hud.tick(happened)
        self.view.update(happened)
        if played_back and not self.timeline.playing_back:
            self._hud.announce("The replay is over: you have control")

    def _steer_camera(self, reading: Reading) -> float:
        """Apply what only changes the picture, and give the turn of the heading, which is part of the input."""
        view, world = self.view, self.world
        view.pitch = min(max(view.pitch + reading.pitch, PITCH_RANGE[0]), PITCH_RANGE[1])
        view.zoom = min(max(view.zoom * 1.12**reading.zoom, ZOOM_RANGE[0]), ZOOM_RANGE[1])
        if not view.rolls:
            view.orbit += reading.turn
            return view.stick_turn(reading.stick)
        if "centre" in reading.pressed:
            self._centring = (world.player.yaw - world.camera.heading + 180) % 360 - 180
        step = min(max(self._centring, -_CENTRING_RATE), _CENTRING_RATE)
        self._centring -= step
        return reading.turn + step


def _title(world: World) -> str:
    return f"Quarterstep: {world.level_name}"


def run_game(level: Level | World, *, roll_camera: bool, record: PathLike | None, replay: PathLike | None) -> None:
    if record is not None and (not Path(record).parent.is_dir() or Path(record).is_dir()):
        raise QuarterstepError(
            "the replay could not be saved here", where=Source(str(record)), hint="name a file in a folder that exists"
        )
    world = level if isinstance(level, World) else World(level)
    playback = [] if replay is None else cue_replay(world, replay)
    game = Game(world, roll_camera=roll_camera, records=record is not None, playback=playback)
    try:
        before = time.perf_counter()
        while game.running:
            now = time.perf_counter()
            game.frame(now - before)
            before = now
            time.sleep(max(0, now + _SHORTEST_FRAME - time.perf_counter()))
    finally:
        game.close()
        if game.timeline.recording and record is not None:
            game.timeline.recording.save(record)
