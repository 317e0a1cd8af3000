"""The loop of play: ticks at a steady 30 Hz, and frames drawn between them as fast as the screen shows them."""

import time
from pathlib import Path

from quarterstep.app.controls import Controls, Reading
from quarterstep.app.hud import Hud
from quarterstep.app.window import Window
from quarterstep.errors import QuarterstepError, Source
from quarterstep.files import PathLike
from quarterstep.level.level import Level
from quarterstep.render.renderer import Renderer
from quarterstep.world.inputs import Input
from quarterstep.world.replay import Replay
from quarterstep.world.view import PITCH_RANGE, ZOOM_RANGE, View
from quarterstep.world.world import World

TICK_SECONDS = 1 / 30
_MOST_TICKS_A_FRAME = 5  # After a longer stall the game slows down and does not race to catch up.
_SHORTEST_FRAME = 1 / 144
_CENTRING_RATE = 18


class Game:
    """A world in a window."""

    def __init__(self, world: World, *, roll_camera: bool = True, records: bool = False) -> None:
        self.window = Window(f"Quarterstep: {world._engine.baked.content.name}")
        world.camera.follow = roll_camera
        self.world, self.view, self.controls = world, View(world, rolls=roll_camera), Controls()
        self._renderer = Renderer(self.window.context, world)
        self._hud = Hud(self._renderer, world)
        self._beginning, self._centring, self._owed = world.snapshot(), 0.0, 0.0
        self.replay = Replay(self._beginning) if records else None
        self.running = True

    def frame(self, seconds: float) -> None:
        """Run the ticks that fall in this much time, and draw."""
        self.controls.poll()
        self._owed = min(self._owed + seconds / TICK_SECONDS, _MOST_TICKS_A_FRAME)
        while self._owed >= 1 and self.running:
            self._owed -= 1
            self._tick(self.controls.read())
        share, size = min(self._owed, 1), self.window.size
        self.window.begin()
        self._renderer.draw(self.view.between(share), size, share)
        self._hud.draw(size)
        self.window.show()

    def close(self) -> None:
        self.controls.close()
        self.window.close()

    def _tick(self, reading: Reading) -> None:
        self.running = "quit" not in reading.pressed
        if "help" in reading.pressed:
            self._hud.toggle_help()
        if self.controls.notice:
            self._hud.announce(self.controls.notice)
            self.controls.notice = ""
        if "restart" in reading.pressed:
            self.world.restore(self._beginning)
            self.view.cut()
            self.replay = self.replay and Replay(self._beginning)
        jump, attack, crouch = (name in reading.held for name in ("jump", "attack", "crouch"))
        held = Input(stick=reading.stick, jump=jump, attack=attack, crouch=crouch, turn=self._steer_camera(reading))
        if self.replay:
            self.replay.inputs.append(held)
        self._hud.tick(self.world.step(held))
        self.view.update()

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


def run_game(level: Level | World, *, roll_camera: bool, record: PathLike | None) -> None:
    if record is not None and (not Path(record).parent.is_dir() or Path(record).is_dir()):
        raise QuarterstepError(
            "the replay could not be saved here", where=Source(str(record)), hint="name a file in a folder that exists"
        )
    game = Game(
        level if isinstance(level, World) else World(level), roll_camera=roll_camera, records=record is not None
    )
    try:
        before = time.perf_counter()
        while game.running:
            now = time.perf_counter()
            game.frame(now - before)
            before = now
            time.sleep(max(0, now + _SHORTEST_FRAME - time.perf_counter()))
    finally:
        game.close()
        if game.replay and record is not None:
            game.replay.save(record)
