"""Plays effects and music. Each sound is made on another thread when first wanted, so play never waits for it."""

import contextlib
import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pygame

from quarterstep.app.settings import Settings
from quarterstep.app.storage import Report
from quarterstep.errors import suggest
from quarterstep.files import in_order
from quarterstep.level.area import draft_of
from quarterstep.level.level import Level
from quarterstep.sound.cues import SoundCue
from quarterstep.sound.effects import EFFECTS, effect
from quarterstep.sound.score import perform
from quarterstep.sound.synthesis import RATE
from quarterstep.sound.tunes import TUNES, tune_for

_SUFFIXES = (".wav", ".ogg", ".mp3", ".flac")
_CHANNELS, _BUFFER_SAMPLES = 16, 1024
_MUSIC_CHANNEL = 0
_HEADROOM = 0.8
_FADE_SECONDS = 0.4
_PATIENCE = 0.3  # An effect that is not ready within so many seconds is dropped.
_UNDER_MENU = 0.4  # The share of its volume that music keeps.


@dataclass
class _Waiting:
    name: str
    cue: SoundCue
    seconds: float = 0


class Audio:
    """With no audio device it does nothing."""

    def __init__(self, settings: Settings, report: Report) -> None:
        self._settings = settings
        self._report = report
        self._files: dict[str, Path] = {}
        self._sounds: dict[str, Future[pygame.Sound | None]] = {}
        self._waiting: list[_Waiting] = []
        self._makers = ThreadPoolExecutor(2, "sound")
        self._gain = self._jingle_seconds = 0.0
        self.tune: str | None = None  # The one that is playing.
        self._music: object = None  # What the area last asked for.
        self.works = _open_device()

    def use_files(self, folder: Path | None) -> None:
        """Let the sound files in a folder add to the built-in sounds, or replace them, by name."""
        files = in_order(folder.glob("*")) if folder else []
        found = {file.stem: file for file in files if file.suffix.lower() in _SUFFIXES}
        self._sounds = {name: sound for name, sound in self._sounds.items() if name not in self._files | found}
        self._files = found

    def play(self, cues: Iterable[SoundCue]) -> None:
        """They start at the next `update`."""
        for cue in cues if self.works else ():
            if name := next((name for name in cue.names if name in self._files or name in EFFECTS), None):
                self._waiting.append(_Waiting(name, cue))

    def update(self, seconds: float, music: object, *, paused: bool = False) -> None:
        """Call this on each frame, with what the area asks for as music."""
        if music != self._music:
            self._music = music
            self._report_unknown(music)
        if not self.works:
            return
        self._jingle_seconds -= seconds
        self._waiting = [each for each in self._waiting if not self._start(each) and each.seconds < _PATIENCE]
        for each in self._waiting:
            each.seconds += seconds
        self._follow(str(music) if str(music) in self._files else tune_for(music), seconds, paused)

    def close(self) -> None:
        self._makers.shutdown(cancel_futures=True)
        self._sounds.clear()
        pygame.mixer.quit()

    def _report_unknown(self, music: object) -> None:
        """A name in capitals is a classic sequence, for which the nearest tune in mood is right."""
        known = [*TUNES, *self._files]
        if isinstance(music, str) and music and not music.isupper() and music not in known:
            message = f"there is no tune or sound file named {music!r}, so {tune_for(music)} plays instead"
            self._report(f"{message}; {suggest(music, known)}".removesuffix("; "))

    def _start(self, waiting: _Waiting) -> bool:
        if not (sound := self._sound(waiting.name)):
            return False
        free = (pygame.Channel(index) for index in range(_MUSIC_CHANNEL + 1, _CHANNELS))
        if channel := next((channel for channel in free if not channel.get_busy()), None):
            sound.set_volume(_gain(self._settings.effects))
            volume, pan = waiting.cue.volume, waiting.cue.pan
            channel.play(sound)
            channel.set_volume(volume * min(1 - pan, 1), volume * min(1 + pan, 1))
        if waiting.name == "star":
            self._jingle_seconds = sound.get_length() - _FADE_SECONDS
        return True

    def _follow(self, tune: str | None, seconds: float, paused: bool) -> None:
        """Fade one tune out before the next begins, and out of the way of the star's jingle."""
        channel, sound = pygame.Channel(_MUSIC_CHANNEL), self._sound(tune) if tune else None
        wanted = 0 if tune != self.tune or self._jingle_seconds > 0 else _UNDER_MENU if paused else 1
        most = seconds / _FADE_SECONDS
        self._gain += min(max(wanted - self._gain, -most), most)
        if tune != self.tune and (self._gain <= 0 or self.tune is None):
            channel.stop()
            self.tune = tune if sound else None
            self._gain = 1
            if sound:
                sound.set_volume(0)
                channel.play(sound, loops=-1)
        if playing := channel.get_sound():
            playing.set_volume(self._gain * _gain(self._settings.music))

    def _sound(self, name: str) -> pygame.Sound | None:
        """None until it is ready, or if its file cannot be played."""
        if name not in self._sounds:
            self._sounds[name] = self._makers.submit(self._make, name, self._files.get(name))
        return self._sounds[name].result() if self._sounds[name].done() else None

    def _make(self, name: str, file: Path | None) -> pygame.Sound | None:
        if file is None:
            wave = perform(TUNES[name]) if name in TUNES else np.repeat(effect(name), 2)
            return pygame.Sound(buffer=(wave * np.iinfo(np.int16).max).astype(np.int16).tobytes())
        try:
            return pygame.Sound(file)
        except (pygame.error, OSError) as error:
            self._report(f"{file}: this sound cannot be played: {error}")
            return None


def sounds_beside(level: Level) -> Path | None:
    """The outermost folder named `sounds` that is beside one of the level's files."""
    folders = sorted(
        {file.parent / "sounds" for file in draft_of(level).files()}, key=lambda path: (len(path.parts), path.parts)
    )
    return next((folder for folder in folders if folder.is_dir()), None)


def _gain(percent: int) -> float:
    return _HEADROOM * (percent / 100) ** 1.5  # Nearer than a straight line to how loud it seems.


def _open_device() -> bool:
    try:
        with _hushed():
            pygame.mixer.init(RATE, -16, 2, _BUFFER_SAMPLES, allowedchanges=0)
    except (pygame.error, NotImplementedError):
        return False
    pygame.mixer.set_num_channels(_CHANNELS)
    return True


@contextlib.contextmanager
def _hushed() -> Iterator[None]:
    """ALSA writes a page to standard error when there is no sound card."""
    with contextlib.ExitStack() as undo:
        if sys.platform == "linux" and sys.stderr:
            kept = os.dup(2)
            undo.callback(os.close, kept)
            undo.callback(os.dup2, kept, 2)
            os.dup2(undo.enter_context(Path(os.devnull).open("wb")).fileno(), 2)
        yield
