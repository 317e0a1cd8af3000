"""The sound effects, by name."""

from collections.abc import Callable, Sequence
from functools import partial

from quarterstep.numeric.records import Array
from quarterstep.sound.instruments import Instrument, bell, flute, harp, horn, marimba, reed, strings
from quarterstep.sound.score import held_words
from quarterstep.sound.synthesis import SINE, hertz, mixed, noise, note_number, peaking_at, shaped, tone

_ROUND, _BUZZ = (1, 0.25, 0.15), (1, 0.5, 0.4, 0.25, 0.15)
_CLANG = (1, 0, 0.6, 0, 0, 0.45, 0, 0.3)
_FAINT, _SOFT, _CLEAR, _LOUD = 0.14, 0.25, 0.38, 0.55  # Peaks. Several at once, over a tune, still do not clip.
_PENTATONIC = ("C5", "D5", "E5", "G5", "A5", "C6", "D6", "E6")

# The band of a footstep's scuff in hertz, its seconds, and how much thud goes with it.
_GROUNDS = {
    "grass": (700, 3200, 0.11, 0.5),
    "stone": (1100, 2400, 0.05, 0.9),
    "snow": (500, 1700, 0.17, 0.15),
    "sand": (1800, 6000, 0.15, 0.2),
    "spooky": (250, 800, 0.09, 1.3),
    "water": (900, 4800, 0.22, 0.1),
    "slide": (900, 2000, 0.06, 0.7),
    "ice": (3200, 7000, 0.06, 0.35),
    "quicksand": (200, 900, 0.22, 0.25),
}


def _glide(path: Sequence[float], seconds: float, harmonics: Sequence[float] = _ROUND) -> Array:
    return shaped(tone(path, seconds, harmonics), decay=2 / seconds)


def _thud(pitch: float, seconds: float) -> Array:
    return shaped(tone([pitch, pitch * 0.55, pitch * 0.4], seconds, _ROUND), attack=0.002, decay=4 / seconds)


def _burst(low: float, high: float, seconds: float) -> Array:
    return shaped(noise(low, high, seconds), decay=4 / seconds)


def _whoosh(low: float, high: float, seconds: float) -> Array:
    return shaped(noise(low, high, seconds), attack=seconds * 0.35, release=seconds * 0.65)


def _phrase(instrument: Instrument, line: str, step: float) -> Array:
    """A line of the tunes' notation, at `step` seconds a word. `+` joins the notes of a chord."""
    return mixed(
        *(
            (start * step, instrument(hertz(note_number(name)), length * step))
            for word, start, length in held_words(line)
            for name in word.split("+")
        )
    )


def _bubbles(*pitches: float) -> Array:
    return mixed(*((0.06 * place, _glide([pitch, 1.7 * pitch], 0.07, SINE)) for place, pitch in enumerate(pitches)))


def _step(ground: str, pitch: float) -> Array:
    low, high, seconds, weight = _GROUNDS[ground]
    return mixed(_burst(low * pitch, high * pitch, seconds), weight * _thud(170 * pitch, 0.07))


def _fanfare() -> Array:
    return mixed(
        _phrase(horn, "D5 G5 A5 B5 - G5 C6 - E6 - D6 - - - - - - -", 0.13),
        0.4 * _phrase(horn, "G3+B4 - - G3+D5 - - C4+E5 - A3+C5 - G3+B4+G5 - - - - - - -", 0.13),
        (1.3, 0.35 * _phrase(bell, "G5 B5 D6 G6 B6 D7 - - - -", 0.07)),
    )


_Recipe = Callable[[], Array]

_MOVES: dict[str, tuple[float, _Recipe]] = {
    "jump": (_SOFT, lambda: _glide([262, 440, 523], 0.15)),
    "double_jump": (_SOFT, lambda: _glide([330, 554, 659], 0.18)),
    "triple_jump": (_CLEAR, lambda: mixed(_glide([392, 659, 784], 0.2), (0.12, _glide([587, 988, 1175], 0.3)))),
    "backflip": (_SOFT, lambda: mixed(_glide([196, 392, 587, 784], 0.36), 0.4 * _whoosh(500, 1800, 0.4))),
    "side_flip": (_SOFT, lambda: mixed(_glide([440, 330, 587, 740], 0.28), 0.4 * _whoosh(600, 2200, 0.3))),
    "long_jump": (_SOFT, lambda: mixed(_glide([247, 494, 523, 440], 0.38), 0.6 * _whoosh(700, 2600, 0.45))),
    "wall_kick": (_CLEAR, lambda: mixed(_thud(260, 0.07), (0.02, _glide([392, 698, 784], 0.16)))),
    "land": (_SOFT, lambda: mixed(_thud(150, 0.12), 0.4 * _burst(400, 1800, 0.09))),
    "skid": (_FAINT, lambda: mixed(_burst(1500, 4200, 0.35), 0.35 * _glide([1250, 1050, 900], 0.28, SINE))),
    "slide": (_FAINT, lambda: _whoosh(500, 2600, 0.5)),
    "punch": (_SOFT, lambda: _whoosh(900, 2800, 0.11)),
    "kick": (_SOFT, lambda: mixed(_whoosh(500, 1900, 0.18), 0.3 * _glide([220, 330], 0.12))),
    "dive": (_SOFT, lambda: mixed(_whoosh(600, 2400, 0.28), 0.5 * _glide([523, 392, 294], 0.22))),
    "spin": (_SOFT, lambda: mixed(_whoosh(800, 2600, 0.14), (0.13, _whoosh(1100, 3400, 0.16)))),
    "pound": (_LOUD, lambda: mixed(_thud(120, 0.35), 0.6 * _burst(120, 900, 0.3))),
    "bonk": (_CLEAR, lambda: mixed(_thud(240, 0.14), 0.4 * _glide([620, 410], 0.1))),
    "grab": (_FAINT, lambda: mixed(_thud(300, 0.06), 0.6 * _burst(900, 2600, 0.06))),
    "splash": (_CLEAR, lambda: mixed(_burst(500, 5200, 0.6), (0.1, 0.3 * _bubbles(380, 560, 450, 700)))),
    "stroke": (_FAINT, lambda: mixed(_whoosh(250, 1100, 0.35), (0.08, 0.4 * _bubbles(320, 430)))),
    "burn": (_CLEAR, lambda: mixed(_burst(2500, 8000, 0.6), 0.7 * _glide([330, 880, 1100], 0.4, _BUZZ))),
    "soar": (_CLEAR, lambda: mixed(_whoosh(400, 2600, 0.9), 0.5 * _phrase(flute, "G4 D5 G5 B5 - -", 0.09))),
    "twirl": (_SOFT, lambda: mixed(*((0.11 * n, _whoosh(700 + 250 * n, 2600 + 300 * n, 0.13)) for n in range(5)))),
    "shock": (_CLEAR, lambda: mixed(*((0.09 * n, _glide([110, 1400, 90], 0.09, _BUZZ)) for n in range(8)))),
    "clank": (_CLEAR, lambda: mixed(_thud(140, 0.16), 0.5 * _glide([620, 610], 0.3, _CLANG))),
    "step_metal": (_FAINT, lambda: mixed(_thud(190, 0.07), 0.6 * _glide([880, 870], 0.11, _CLANG))),
    "power_ends": (_SOFT, lambda: _phrase(harp, "E6 B5 G5 E5 -", 0.07)),
    "hit": (_CLEAR, lambda: mixed(_thud(280, 0.12), 0.7 * _burst(800, 3500, 0.08))),
    "hurt": (_CLEAR, lambda: mixed(_glide([587, 415, 233], 0.26, _BUZZ), 0.5 * _burst(400, 2400, 0.1))),
    "death": (_CLEAR, lambda: _phrase(reed, "A4 - F4 D4 - E4 C#4 - D4+D3 - - - -", 0.11)),
}
# These are also the names of emitted events.
_HAPPENINGS: dict[str, tuple[float, _Recipe]] = {
    "coin": (_SOFT, lambda: _phrase(marimba, "A5 C#6 A6 - - -", 0.04)),
    "red_coin": (_CLEAR, lambda: _phrase(bell, "C5 C6 -", 0.06)),
    "star": (_LOUD, _fanfare),
    "star_appears": (_CLEAR, lambda: _phrase(bell, "D5 F#5 A5 C#6 E5 G#5 B5 D6 A5+C#6+E6 - - - - -", 0.085)),
    "life": (_CLEAR, lambda: _phrase(flute, "F5 A5 C6 A5 D6 - F6 - -", 0.075)),
    "checkpoint": (_CLEAR, lambda: _phrase(harp, "C5 G5 C6 E6 G6 -", 0.06)),
    "heal": (_SOFT, lambda: _phrase(harp, "F5 A5 C6 F6 -", 0.05)),
    "explosion": (_LOUD, lambda: mixed(_burst(40, 500, 1.0), 0.8 * _thud(95, 0.6), 0.45 * _burst(600, 3500, 0.3))),
    "break": (
        _CLEAR,
        lambda: mixed(_thud(210, 0.12), *((0.04 * n, _burst(1500 - 300 * n, 3800, 0.09)) for n in range(4))),
    ),
    "switch": (_CLEAR, lambda: mixed(_thud(330, 0.06), (0.07, 0.6 * _phrase(marimba, "G4 D5 -", 0.07)))),
    "tick": (_FAINT, lambda: _glide([1320, 1250], 0.04, SINE)),
    "door": (_SOFT, lambda: mixed(0.5 * _glide([150, 190, 175, 240], 0.35, _BUZZ), (0.32, _thud(140, 0.15)))),
    "warp": (_CLEAR, lambda: mixed(_phrase(bell, "C5 D5 E5 F#5 G#5 A#5 C6", 0.06), _phrase(strings, "C4+G4", 0.5))),
    "defeat": (_CLEAR, lambda: mixed(_glide([740, 370, 185], 0.16), 0.6 * _burst(500, 2200, 0.22))),
    "launch": (_LOUD, lambda: mixed(_thud(130, 0.2), _whoosh(500, 3500, 0.8), 0.7 * _glide([196, 587, 1175], 0.7))),
    "power": (_CLEAR, lambda: _phrase(horn, "E4 G#4 B4 E5 - B4 E5+G#5 - - -", 0.07)),
    "cannon": (_LOUD, lambda: mixed(_thud(85, 0.5), 0.7 * _burst(60, 900, 0.5), (0.1, 0.4 * _whoosh(700, 3200, 1.0)))),
    "bounce": (_CLEAR, lambda: _glide([165, 440, 330, 494, 415, 466], 0.32)),
    "say": (_FAINT, lambda: _phrase(marimba, "E5 A5", 0.06)),
}
_OTHERS: dict[str, tuple[float, _Recipe]] = {
    "collect": (_SOFT, lambda: _phrase(harp, "D5 A5 D6 -", 0.045)),
    "race_start": (_CLEAR, lambda: _phrase(reed, "A4 . A5 - - -", 0.07)),
    "race_end": (_CLEAR, lambda: _phrase(reed, "E5 C#5 E5 A5+C#5 - - -", 0.09)),
    "menu_open": (_SOFT, lambda: _phrase(marimba, "C5 G5", 0.06)),
    "menu_back": (_SOFT, lambda: _phrase(marimba, "G5 C5", 0.06)),
    "menu_move": (_FAINT, lambda: _phrase(marimba, "G5", 0.02)),
    "menu_choose": (_SOFT, lambda: _phrase(marimba, "G5 C6", 0.05)),
}
_SERIES: dict[str, tuple[float, _Recipe]] = {
    **{f"step_{ground}": (_FAINT, partial(_step, ground, 1)) for ground in _GROUNDS},
    **{f"step_{ground}_2": (_FAINT, partial(_step, ground, 0.85)) for ground in _GROUNDS},
    **{
        f"red_coin_{count}": (_CLEAR, partial(_phrase, bell, f"C5 {note} -", 0.06))
        for count, note in enumerate(_PENTATONIC, 1)
    },
}
_RECIPES = _MOVES | _HAPPENINGS | _OTHERS | _SERIES

EFFECTS = tuple(_RECIPES)


def effect(name: str) -> Array:
    """The mono samples of one of `EFFECTS`."""
    peak, make = _RECIPES[name]
    return peaking_at(peak, make())
