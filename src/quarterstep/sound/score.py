"""A small notation for tunes, and its performance as a seamless loop.

A line of music has a word for each eighth note: `-` holds the note before, `.` is a rest, and `|` only marks a bar.
"""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from quarterstep.numeric.records import Array
from quarterstep.sound import instruments
from quarterstep.sound.instruments import Instrument
from quarterstep.sound.synthesis import RATE, hertz, note_number, pitch_class

_CHORDS = {"": (0, 4, 7), "m": (0, 3, 7), "7": (0, 4, 7, 10), "m7": (0, 3, 7, 10), "maj7": (0, 4, 7, 11)}
_LOWEST_BASS, _LOWEST_HARMONY = note_number("E2"), note_number("G3")
_ECHOES = ((0.043, 0.16), (0.097, 0.13), (0.173, 0.1), (0.281, 0.07), (0.419, 0.045))  # Seconds, and strength.
_LOUDNESS = 0.11  # The root mean square of every tune.


class Tune(NamedTuple):
    tempo: int  # Quarter notes a minute.
    chords: str  # One for each bar.
    melody: str
    leads: tuple[Instrument, ...]  # The melody is played once by each.
    figure: str  # A bar of accompaniment, as places in the chord from its lowest note, 0.
    accompanist: Instrument
    bass: str  # A bar of bass, as semitones above the chord's root.
    drums: str  # A bar of the letters of `instruments.drums`.
    swing: float = 0  # The share of an eighth by which off-beats are late.


class Note(NamedTuple):
    instrument: Instrument
    pitch: int
    start: int  # In eighths, as is the length.
    length: int
    volume: float
    pan: float  # From -1, left, to 1.


def words(line: str) -> list[str]:
    return line.replace("|", " ").split()


def held_words(line: str) -> Iterator[tuple[str, int, int]]:
    """Each word that sounds, with its start and length."""
    steps = [*words(line), "."]
    for start, word in enumerate(steps):
        if word not in ("-", "."):
            yield word, start, next(end for end in range(start + 1, len(steps)) if steps[end] != "-") - start


def chord_classes(name: str) -> list[int]:
    """The pitch classes of a chord such as `F#m7`, from its root."""
    _, root, kind = re.split(r"^([A-G][#b]?)", name)
    return [(pitch_class(root) + interval) % 12 for interval in _CHORDS[kind]]


def perform(tune: Tune) -> Array:
    """Stereo samples. What rings on past the end is heard at the start, so the loop has no seam."""
    eighth, bar = 30 / tune.tempo, len(words(tune.bass))
    verse = bar * len(words(tune.chords))
    loop = np.zeros((2, round(verse * len(tune.leads) * eighth * RATE)), np.float32)

    def seconds(step: int) -> float:
        return (step + tune.swing * (step % 2)) * eighth

    @functools.cache
    def played(instrument: Instrument, pitch: int, length: float) -> Array:
        return instrument(hertz(pitch), length)

    for number, lead in enumerate(tune.leads):
        for note in _verse(tune, lead):
            start = number * verse + note.start
            wave = played(note.instrument, note.pitch, round(seconds(start + note.length) - seconds(start), 3))
            _add(loop, note.volume * wave, seconds(start), note.pan)
    loop = _in_a_room(loop)
    kit = instruments.drums()
    for first in range(0, verse * len(tune.leads), bar):
        for letters, start, _ in held_words(tune.drums):
            for letter in letters:
                _add(loop, 0.55 * kit[letter], seconds(first + start), 0.3 if letter == "h" else 0)
    return np.ascontiguousarray(loop.T * (_LOUDNESS / loop.std()))


def _verse(tune: Tune, lead: Instrument) -> Iterator[Note]:
    bar = len(words(tune.bass))
    for word, start, length in held_words(tune.melody):
        yield Note(lead, note_number(word), start, length, 0.8, 0.1)
    for number, chord in enumerate(words(tune.chords)):
        classes, first = chord_classes(chord), number * bar
        # Every chord is voiced within one octave, so that its voices move by small steps.
        voices = sorted(_from(_LOWEST_HARMONY, each) for each in classes)
        for place, pitch in enumerate(voices):
            yield Note(instruments.strings, pitch, first, bar, 0.15, 0.6 if place % 2 else -0.2)
        for places, start, length in held_words(tune.figure):
            for octave, place in (divmod(int(digit), len(voices)) for digit in places):
                volume = 0.3 / len(places) ** 0.5
                yield Note(tune.accompanist, voices[place] + 12 * octave, first + start, length, volume, -0.5)
        for interval, start, length in held_words(tune.bass):
            yield Note(instruments.bass, _from(_LOWEST_BASS, classes[0]) + int(interval), first + start, length, 0.6, 0)


def _from(lowest: int, pitch: int) -> int:
    """The first note of this pitch class from `lowest` up."""
    return lowest + (pitch - lowest) % 12


def _add(loop: Array, wave: Array, seconds: float, pan: float) -> None:
    start = round(seconds * RATE)
    fits = min(len(wave), loop.shape[1] - start)
    for side, gain in zip(loop, (1 - pan, 1 + pan), strict=True):
        side[start : start + fits] += gain**0.5 * wave[:fits]
        side[: len(wave) - fits] += gain**0.5 * wave[fits:]


def _in_a_room(loop: Array) -> Array:
    """Add soft echoes, which cross from side to side."""
    room = loop.copy()
    for number, (seconds, strength) in enumerate(_ECHOES):
        room += strength * np.roll(loop if number % 2 else loop[::-1], round(seconds * RATE), axis=1)
    return room
