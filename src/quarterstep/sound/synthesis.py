"""What sounds are made of. A wave is float32 samples from -1 to 1 that begin and end in silence."""

import re
from collections.abc import Sequence

import numpy as np

from quarterstep.numeric.records import Array

RATE = 44_100
SINE = (1.0,)

_RELEASE_SECONDS = 0.03
_SEMITONES = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
_A4, _A4_HERTZ = 69, 440.0


def pitch_class(name: str) -> int:
    """The semitones above C of a name such as `F#` or `Bb`."""
    return _SEMITONES[name[0]] + name.count("#") - name.count("b")


def note_number(name: str) -> int:
    """The MIDI number of a note such as `F#4`."""
    letters, octave, _ = re.split(r"(\d)", name)
    return pitch_class(letters) + 12 * (int(octave) + 1)


def hertz(note: int) -> float:
    return _A4_HERTZ * 2 ** ((note - _A4) / 12)


def times(seconds: float) -> Array:
    return np.arange(round(seconds * RATE), dtype=np.float32) / RATE


def shaped(wave: Array, *, attack: float = 0.004, decay: float = 0, release: float = _RELEASE_SECONDS) -> Array:
    """Fade in and out over so many seconds, so that neither end clicks, and die away at `decay` nepers a second."""
    time = times(len(wave) / RATE)
    edges = np.minimum(time / attack, 1) * np.minimum(time[::-1] / release, 1)
    return (wave * np.sin(edges * np.pi / 2) ** 2 * np.exp(-decay * time)).astype(np.float32)


def tone(
    path: Sequence[float], seconds: float, harmonics: Sequence[float] = SINE, *, dulling: float = 0, vibrato: float = 0
) -> Array:
    """A pitch that glides through the frequencies of `path`.

    Each harmonic dies away faster than the one below by `dulling`. `vibrato` is a share of the frequency.
    """
    time = times(seconds)
    frequency = np.exp(np.interp(time, np.linspace(0, seconds, len(path)), np.log(path)))
    frequency *= 1 + vibrato * np.minimum(time * 4, 1) * np.sin(2 * np.pi * 5.5 * time)
    phase = (np.cumsum(frequency) / RATE % 1 * 2 * np.pi).astype(np.float32)
    wave = np.zeros_like(time)
    for index, strength in enumerate(harmonics):
        if strength and (index + 1) * max(path) < RATE / 2:
            wave += strength * np.sin((index + 1) * phase) * np.exp(-dulling * index * time)
    return wave / sum(harmonics)


def noise(low: float, high: float, seconds: float) -> Array:
    """Hiss between two frequencies. It is the same every time."""
    count = len(times(seconds))
    spectrum = np.fft.rfft(np.random.default_rng(round(low + high)).standard_normal(count))
    frequency = np.fft.rfftfreq(count, 1 / RATE) + 1
    return peaking_at(1, np.fft.irfft(spectrum / (1 + (low / frequency) ** 4) / (1 + (frequency / high) ** 4), count))


def mixed(*parts: Array | tuple[float, Array]) -> Array:
    """The sum of waves, any of which may be given with the second at which it starts."""
    timed = [(round(part[0] * RATE), part[1]) if isinstance(part, tuple) else (0, part) for part in parts]
    total = np.zeros(max(start + len(wave) for start, wave in timed), np.float32)
    for start, wave in timed:
        total[start : start + len(wave)] += wave
    return total


def peaking_at(peak: float, wave: Array) -> Array:
    return (wave * (peak / np.abs(wave).max())).astype(np.float32)
