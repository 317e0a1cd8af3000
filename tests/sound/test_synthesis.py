"""The effects and tunes, measured."""

import numpy as np
import pytest

from quarterstep.sound import instruments
from quarterstep.sound.effects import EFFECTS, effect
from quarterstep.sound.score import chord_classes, held_words, perform, words
from quarterstep.sound.synthesis import RATE, hertz, note_number
from quarterstep.sound.tunes import TUNES, tune_for

EMITTED = "coin red_coin star star_appears life heal explosion break switch tick door warp defeat launch bounce say"


def loudest_frequency(wave, lowest=0):
    spectrum = np.abs(np.fft.rfft(wave * np.hanning(len(wave)), 2 * RATE))
    return lowest + spectrum[2 * lowest :].argmax() / 2


def share_above(frequency, wave):
    power = np.abs(np.fft.rfft(wave)) ** 2
    return power[np.fft.rfftfreq(len(wave), 1 / RATE) > frequency].sum() / power.sum()


@pytest.mark.parametrize("name", ["flute", "reed", "horn", "bell", "marimba", "harp", "strings", "bass"])
def test_an_instrument_is_in_tune_and_does_not_click(name):
    for note, frequency in (("A3", 220), ("C#5", 554.37), ("Bb5", 932.33)):
        wave = getattr(instruments, name)(hertz(note_number(note)), 0.3)
        assert loudest_frequency(wave) == pytest.approx(frequency, rel=0.004)
        assert share_above(9000, np.pad(wave, 500)) < 1e-7


def test_every_effect_is_audible_has_headroom_and_starts_and_ends_in_silence():
    assert set(EMITTED.split()) <= set(EFFECTS)
    waves = [effect(name) for name in EFFECTS]
    assert len({wave.tobytes() for wave in waves}) >= len(waves) - 1  # A red coin's first note is the plain one.
    for name, wave in zip(EFFECTS, waves, strict=True):
        assert 0.1 < np.abs(wave).max() < 0.6, name
        assert np.abs(wave[[0, 1, -2, -1]]).max() < 0.002, name
        assert abs(wave.mean()) < 0.005, name


@pytest.mark.parametrize("name", TUNES)
def test_a_melody_fills_its_bars_and_fits_its_chords(name):
    tune = TUNES[name]
    bar, chords = len(words(tune.bass)), words(tune.chords)
    assert [len(words(line)) for line in (tune.figure, tune.drums, tune.melody)] == [bar, bar, bar * len(chords)]
    notes = list(held_words(tune.melody))
    fitting = sum(n for note, start, n in notes if note_number(note) % 12 in chord_classes(chords[start // bar]))
    assert fitting > 0.8 * sum(length for _, _, length in notes)


@pytest.mark.parametrize("name", TUNES)
def test_a_tune_loops_without_a_seam_and_its_melody_stands_out(name):
    tune = TUNES[name]
    loop = perform(tune)
    assert 0.4 < np.abs(loop).max() < 0.75
    mono, eighth = loop.mean(axis=1), 30 / tune.tempo * RATE
    seam = np.roll(mono, 64)[:128]
    assert np.abs(np.diff(seam, 2))[62:65].max() < 0.002
    assert seam.std() > 0.003  # The last notes ring on.
    long_notes = [(note, round(start * eighth)) for note, start, length in held_words(tune.melody) if length > 2]
    heard = [loudest_frequency(mono[start + 2000 : start + 14000], 290) for _, start in long_notes]
    assert heard == pytest.approx([hertz(note_number(note)) for note, _ in long_notes], rel=0.01)


def test_classic_sequences_get_a_tune_by_number_or_name():
    asked = [None, 0, "space", 3, 0x84, "SEQ_LEVEL_HOT", "SEQ_LEVEL_SLIDE", "SEQ_LEVEL_WATER", "SEQ_MY_OWN", 0x55]
    assert list(map(tune_for, asked)) == [
        None,
        None,
        "space",
        "meadow",
        "hub",
        "lava",
        "race",
        "space",
        *["meadow"] * 2,
    ]
