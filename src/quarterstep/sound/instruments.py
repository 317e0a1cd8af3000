"""Instruments, which give a note of a frequency and a length, and drums."""

from collections.abc import Callable

from quarterstep.numeric.records import Array
from quarterstep.sound.synthesis import mixed, noise, shaped, tone

Instrument = Callable[[float, float], Array]


def flute(hertz: float, seconds: float) -> Array:
    wave = tone([hertz], seconds + 0.05, (1, 0.3, 0.12, 0.04), vibrato=0.004)
    return shaped(wave, attack=0.03, decay=0.7, release=0.09)


def reed(hertz: float, seconds: float) -> Array:
    wave = tone([hertz], seconds + 0.02, (1, 0.1, 0.45, 0.06, 0.22, 0.03, 0.09), dulling=0.5, vibrato=0.003)
    return 1.3 * shaped(wave, attack=0.012, decay=1.2, release=0.06)


def horn(hertz: float, seconds: float) -> Array:
    wave = tone([hertz], seconds + 0.03, (1, 0.7, 0.45, 0.28, 0.15, 0.08), dulling=0.4, vibrato=0.003)
    return 1.5 * shaped(wave, attack=0.025, decay=0.8, release=0.08)


def bell(hertz: float, seconds: float) -> Array:
    wave = tone([hertz], seconds + 0.5, (1, 0.25, 0, 0.3, 0, 0.08), dulling=2.5)
    return 1.7 * shaped(wave, decay=2.8, release=0.4)


def marimba(hertz: float, seconds: float) -> Array:
    wave = tone([hertz], seconds + 0.15, (1, 0, 0, 0.45), dulling=9)
    return 1.8 * shaped(wave, attack=0.003, decay=6, release=0.1)


def harp(hertz: float, seconds: float) -> Array:
    wave = tone([hertz], seconds + 0.2, (1, 0.55, 0.3, 0.18, 0.1), dulling=4)
    return 1.6 * shaped(wave, decay=5, release=0.15)


def strings(hertz: float, seconds: float) -> Array:
    voices = (tone([hertz * detuning], seconds + 0.25, (1, 0.4, 0.2, 0.08)) for detuning in (0.998, 1.002))
    return 0.5 * shaped(mixed(*voices), attack=0.25, release=0.35)


def bass(hertz: float, seconds: float) -> Array:
    return 1.3 * shaped(tone([hertz], seconds, (1, 0.55, 0.25, 0.1), dulling=2), attack=0.008, decay=2, release=0.05)


def drums() -> dict[str, Array]:
    """By the letters of a drum pattern: kick, snare, hat and wood block."""
    snare = mixed(noise(1200, 6000, 0.16), 0.5 * tone([220, 170], 0.16))
    return {
        "k": shaped(tone([130, 60, 48, 45], 0.18), attack=0.002, decay=18),
        "s": 0.55 * shaped(snare, attack=0.002, decay=26),
        "h": 0.25 * shaped(noise(6000, 11000, 0.07), attack=0.003, decay=50),
        "w": 0.3 * shaped(tone([880, 830], 0.07), attack=0.001, decay=60),
    }
