"""The loop of play: ticks at a steady 30 Hz, and frames drawn between them as fast as the screen shows them."""

import contextlib
import gc
import time
from collections.abc import Callable
from pathlib import Path

from quarterstep.app.audio import Audio, sounds_beside
from quarterstep.app.hot_reload import Watcher
from quarterstep.app.input.bindings import FULL_SCREEN
from quarterstep.app.input.camera_input import CameraInput
from quarterstep.app.input.controls import ControlReading, Controls, Presses
from quarterstep.app.recorder import Recorder
from quarterstep.app.session import Session
from quarterstep.app.settings import SettingsFile
from quarterstep.app.ui.dialogue_box import DialogueBox
from quarterstep.app.ui.hud import Hud
from quarterstep.app.ui.inspector import Inspector
from quarterstep.app.ui.menu import Menu
from quarterstep.app.ui.notices import Notices
from quarterstep.app.ui.overlay import Overlay
from quarterstep.app.ui.pages import Pages
from quarterstep.app.ui.pause_menu import PauseMenu
from quarterstep.app.ui.standard_hud import StandardHud
from quarterstep.app.window import Window
from quarterstep.files import PathLike
from quarterstep.level.screens import TITLE
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.render import fonts
from quarterstep.render.renderer import Renderer
from quarterstep.sound.cues import Listener, SoundCue
from quarterstep.world import events
from quarterstep.world.frame import Frame
from quarterstep.world.inputs import Input
from quarterstep.world.world import World

TICK_SECONDS = 1 / 30
_MOST_TICKS_A_FRAME = 5  # After a longer stall the game slows down and does not race to catch up.
_SHORTEST_FRAME = 1 / 144
_BRIEFLY = 0.4  # Seconds, for a notice that is renewed while it holds.


class Game:
    """A world in a window. The options are those of `play`, and a `window` that is already open."""

    def __init__(
        self,
        world: World,
        *,
        roll_camera: bool = True,
        record: Path | None = None,
        replay: PathLike | None = None,
        save: PathLike | bool | None = None,
        sounds: Path | None = None,
        reloads: bool = False,
        window: Window | None = None,
    ) -> None:
        self.world = world
        self.notices = Notices()
        self.running = True
        self._frame = frame = Frame(world)
        frame.looks.check_menus()
        world.camera.follow = roll_camera
        records = record is not None
        self.session = Session(world, self.notices.warn, save=save, replay=replay, records=records, reloads=reloads)
        self._recorder = Recorder(self.session.timeline, record, self.notices.warn) if record else None
        self._watcher = Watcher(self.session.level)
        self.window = window or Window(self._title())
        self._settings_file = SettingsFile(self.notices.warn)
        self.settings = settings = self._settings_file.settings
        self.camera_rig = CameraRig(frame, rolls=roll_camera)
        self.controls = Controls(settings, self.notices.announce)
        self._renderer = Renderer(self.window.context, frame, quality=settings.quality)
        self._quality = settings.quality
        self._overlay = Overlay(self.window.context)
        self._dialogue_box = DialogueBox(frame, self.controls.label)
        self.hud = StandardHud(frame, self.notices, self.controls.label)
        self.audio = Audio(settings, self.notices.warn)
        self._listener = Listener(frame)
        self._sounds = sounds
        self.menu = Menu(lambda name: self.audio.play([SoundCue((name,))]))
        pages = Pages(self.menu, self.session, settings, self.controls, start_over=self._start_over, stop=self.stop)
        self._pages = pages
        self._pause_menu = PauseMenu(self.menu, pages, settings, self.controls, self._overlay)
        self._camera_input = CameraInput(frame, self.camera_rig)
        self.inspector = Inspector(world, self.notices, lambda: self._start_over(self.session.timeline.begin_here))
        self._owed = 0.0
        self._moving_on = False
        self._apply_settings()
        self._take_files()
        if TITLE in frame.looks.screens and replay is None and world.tick == 0:
            self._advance(Input())  # Objects set themselves up on their first tick.
            pages.show(TITLE)
        if self.session.reloads:
            self._watcher.start()

    def run(self) -> None:
        gc.freeze()  # A full collection would stall play for several frames on what the libraries have made.
        before = time.perf_counter()
        while self.running:
            now = time.perf_counter()
            self.frame(now - before)
            before = now
            time.sleep(max(0, now + _SHORTEST_FRAME - time.perf_counter()))

    def frame(self, seconds: float) -> None:
        """Run the ticks that fall in this much time, and draw."""
        self.settings.bindings.use_own(self.session.level.name, self._frame.common.buttons)
        self._obey(self.controls.poll(seconds))
        self._reload()
        if not self._is_paused():
            self._owed = min(self._owed + seconds / TICK_SECONDS, _MOST_TICKS_A_FRAME)
            while self._owed >= 1 and self.running:
                self._owed -= 1
                if self.menu.is_open:
                    self._moving_on = False
                    self._renderer.idle()
                else:
                    self._tick(self.controls.read(in_dialogue=self._frame.dialogue is not None))
        if self._recorder:
            self._recorder.update(seconds)
        self.audio.update(seconds, self._frame.music, paused=self._is_paused())
        self._draw(min(seconds, _MOST_TICKS_A_FRAME * TICK_SECONDS))

    def stop(self) -> None:
        self.running = False

    def close(self) -> None:
        with contextlib.ExitStack() as closing:
            if self._recorder:
                closing.callback(self._recorder.close)
            for part in (self.window, self.controls, self.audio):
                closing.callback(part.close)
            closing.callback(gc.unfreeze)
            self._watcher.stop()
            self.session.flush()

    def _is_paused(self) -> bool:
        """Behind a game's own screen the world stands still too, but the music and the weather go on."""
        return self.menu.is_open and not self.menu.screen

    def _title(self) -> str:
        identity = self._frame.looks.identity
        return identity.title if identity else f"Quarterstep: {self.world.level_name}"

    def _take_files(self) -> None:
        """Use the game's sounds, icon and pictures, as they now are."""
        identity = self._frame.looks.identity
        self.audio.use_files(self._sounds or sounds_beside(self.session.level))
        self.window.set_icon(identity.icon if identity else None)
        self._hud = Hud(self._overlay, self.controls.label, lambda: self.hud.seconds)

    def _obey(self, presses: Presses) -> None:
        """Do what does not wait for a tick."""
        if presses.closed:
            self.stop()
        if FULL_SCREEN in presses.controls:
            self.settings.full_screen = not self.settings.full_screen
        if self._pause_menu.take(presses):
            self.controls.discard()
            self.session.flush()
        if presses.controls or presses.pointer or presses.repeated:
            self._apply_settings()

    def _apply_settings(self) -> None:
        self.window.fill_screen(self.settings.full_screen)
        if self._quality != self.settings.quality:
            self._quality = self.settings.quality
            self._renderer.set_quality(self._quality)
        self.camera_rig.suit(self.settings.field_of_view / 100, calm=self.settings.calm_camera)
        self._settings_file.flush()

    def _tick(self, reading: ControlReading) -> None:
        withheld = self._frame.looks.withheld
        reading = reading._replace(held=reading.held - withheld, pressed=reading.pressed - withheld)
        if "details" in reading.pressed:
            self.hud.shows_details = not self.hud.shows_details
        if "restart" in reading.pressed:
            self._start_over(self.session.restart)
        runs = self.inspector.obey(reading)
        self._moving_on = False
        held = self._camera_input.input_of(reading, waits=not runs)
        if "rewind" in reading.held:
            self._rewind()
        elif runs and not self.session.fault:
            self._advance(held)
        elif not runs:
            self.camera_rig.update()  # The camera can still be moved.

    def _advance(self, held: Input) -> None:
        timeline = self.session.timeline
        played_back = timeline.playing_back
        # A replay may have been made with a camera that does not follow. A recording could not hold the change.
        if not played_back and not timeline.recording:
            self.world.camera.follow = self.camera_rig.rolls
        happened = self.session.step(held)
        self._moving_on = True
        self.camera_rig.update(happened)
        self._renderer.tick(happened)
        self.hud.tick(happened)
        self.audio.play(self._listener.hear(happened, self.camera_rig.now))
        for event in happened:
            if isinstance(event, events.ScreenShown):
                self._pause_menu.break_in(event.name)
            elif isinstance(event, events.Quit):
                self.stop()
        if played_back and not timeline.playing_back:
            self.notices.announce("The replay is over: you have control")

    def _rewind(self) -> None:
        self.notices.announce("Rewinding" if self.session.rewind() else "Nothing more to rewind", _BRIEFLY)
        self.camera_rig.update()
        self._renderer.cut()
        self.hud.rewind()
        self.inspector.forget_steps()

    def _start_over(self, deed: Callable[[], None]) -> None:
        self.menu.close()
        deed()
        self._cut()

    def _reload(self) -> None:
        if self._watcher.loading:
            self.notices.announce("Loading…", _BRIEFLY)
        screen = self.menu.screen
        if (outcome := self._watcher.take()) is not None and self.session.reload(outcome):
            self.menu.close()  # Its rows may no longer be the same.
            if screen and screen.name in self._frame.looks.screens:
                self._pages.show(screen.name)
            self._take_files()
            self.notices.announce("Reloaded")
            for warning in self.session.new_warnings:
                self.notices.warn(warning)
            self._cut()

    def _cut(self) -> None:
        """Follow the world, which has jumped, and whose objects have started afresh."""
        self.camera_rig.cut()
        self._renderer.cut()
        self.hud.forget()
        self.inspector.forget_steps()
        self._moving_on = False
        if self.session.timeline.recording:
            self.notices.announce("The recording starts again from here")

    def _draw(self, seconds: float) -> None:
        session, overlay, size = self.session, self._overlay, self.window.size
        share = min(self._owed, 1) if not session.fault else 1
        self.window.name(self._title())
        self.window.begin()
        with session.catching():  # A geo layout can call the game's own code.
            # Objects remember only where they were a tick before, so in a rewind they are drawn where they are.
            shot, extras = self._camera_input.turned(self.camera_rig.between(share)), self.inspector.extras()
            self._renderer.draw(shot, size, share if self._moving_on else 1, extras=extras)
        self.window.begin()
        overlay.begin(size)
        identity = self._frame.looks.identity
        with fonts.using(identity.typeface if identity else None):
            self._draw_interface(seconds)
        if not self.menu.is_open:
            self.inspector.draw(overlay, self.controls.label)
        if not self._is_paused():
            self.hud.draw_problem(self._hud, load_error=session.load_error, fault=session.fault)
        self.window.show()

    def _draw_interface(self, seconds: float) -> None:
        menu = self.menu
        if not menu.is_open:
            for function in self._frame.looks.huds:
                self.session.run(function, self._hud)
        elif not menu.page.screen:
            self._overlay.veil()
        if not menu.screen:
            self.hud.draw(self._hud, seconds, paused=menu.is_open)
        if not menu.is_open:
            self._dialogue_box.draw(self._overlay, seconds)
        self._pause_menu.draw(seconds, self.session.run)
        self.notices.age(seconds)
        self.hud.draw_notices(self._hud)
