"""The tunes, and which of them stands in for a classic level's music."""

from quarterstep.sound.instruments import bell, flute, harp, horn, marimba, reed
from quarterstep.sound.score import Tune

TUNES = {
    # A gentle waltz in F.
    "hub": Tune(
        tempo=112,
        chords="F Am Bb C | Dm Bb Gm C | F Am Bb Bbm | F Gm C7 F",
        melody="""
            A4 - C5 - F5 -  | E5 - - D5 C5 -  | D5 - F5 - Bb5 A5 | G5 - - - . .
            F5 - A5 - F5 E5 | D5 - - C5 Bb4 - | G4 A4 Bb4 - D5 - | C5 - - - . .
            A4 - C5 - F5 -  | E5 - - G5 A5 -  | Bb5 - A5 G5 F5 - | Db5 - - - F5 -
            C5 - F5 - A5 -  | G5 - - F5 D5 -  | C5 - E5 - G5 -   | F5 - - - . .
        """,
        leads=(flute, bell),
        figure=". . 012 - 123 -",
        accompanist=harp,
        bass="0 - - - 7 .",
        drums=". . h . h .",
    ),
    # A swung stroll in G.
    "meadow": Tune(
        tempo=126,
        chords="G Em C D | G Bm Am D | C D Bm Em | Am D G D7",
        melody="""
            D5 . B4 D5 G5 - . A5 | B5 - G5 E5 - - . .      | E5 . C5 E5 G5 - A5 G5 | F#5 - D5 A4 - - . .
            D5 . B4 D5 G5 - . A5 | B5 - D6 B5 F#5 - . .    | A5 G5 E5 C5 E5 - G5 - | F#5 - - - . D5 E5 F#5
            G5 - - E5 . G5 C6 -  | A5 - - F#5 . A5 D6 -    | B5 - A5 F#5 D5 - F#5 - | G5 - - - E5 - . .
            C5 . E5 A5 - G5 E5 - | D5 . F#5 A5 - B5 A5 F#5 | G5 - D5 B4 G5 - - -   | . . A4 B4 C5 - A4 -
        """,
        leads=(flute, marimba),
        figure=". . 012 . . 012 . 123",
        accompanist=harp,
        bass="0 - . 0 7 - 0 .",
        drums="k h sh h k h sh w",
        swing=0.25,
    ),
    # Slow and weightless, in D with a raised fourth.
    "space": Tune(
        tempo=88,
        chords="Dmaj7 E Dmaj7 E | Bm7 F#m7 Gmaj7 A | Dmaj7 E C#m7 F#m7 | Gmaj7 Em7 Bm7 A",
        melody="""
            F#5 - - A5 C#6 - - - | B5 - - G#5 E5 - - -  | F#5 - - A5 C#6 - D6 - | B5 - - - - - . .
            D6 - - C#6 B5 - F#5 - | A5 - - - E5 - C#5 - | D5 - F#5 - B5 - A5 -  | E5 - - - - - . .
            F#5 - - A5 C#6 - - - | E6 - - B5 G#5 - - -  | G#5 - - B5 E6 - C#6 - | C#6 - - - A5 - . .
            B5 - - A5 F#5 - D5 - | E5 - G5 - B5 - - -   | A5 - F#5 - D5 - B4 -  | C#5 - - - E5 - . .
        """,
        leads=(bell, flute),
        figure="0 2 3 4 5 4 3 2",
        accompanist=harp,
        bass="0 - - - - - 7 -",
        drums="k . . h . . h .",
    ),
    # A heavy tread in D minor.
    "lava": Tune(
        tempo=132,
        chords="Dm Dm Bb A | Dm F Gm A | Gm Dm Eb Bb | Gm Dm A7 A",
        melody="""
            D4 - . F4 A4 - G4 F4  | A4 - - D5 - - . .   | D5 - . C5 Bb4 - F4 -  | A4 - - - E4 - . .
            D4 - . F4 A4 - G4 F4  | C5 - - F5 - - E5 F5 | D5 - Bb4 - G4 - Bb4 - | C#5 - - - - - . .
            D5 - - G5 - - F5 E5   | F5 - - D5 - - A4 -  | Bb4 - - Eb5 - - G5 -  | F5 - - D5 - - . .
            G5 - F5 Eb5 D5 - Bb4 - | A4 - D5 - F5 - D5 - | E5 - C#5 - G4 - Bb4 - | A4 - - - . . E4 .
        """,
        leads=(horn, reed),
        figure="0 . 2 0 . 2 1 2",
        accompanist=marimba,
        bass="0 0 . 0 0 . 7 0",
        drums="k h . k s . h w",
    ),
    # A gallop in A.
    "race": Tune(
        tempo=168,
        chords="A A D E | A F#m B7 E | D E C#m F#m | D E A E7",
        melody="""
            E5 E5 . C#5 E5 . A5 - | A5 G#5 A5 B5 C#6 - A5 . | F#5 F#5 . D5 F#5 . A5 - | G#5 - E5 - B4 - . .
            E5 E5 . C#5 E5 . A5 - | C#6 B5 A5 G#5 F#5 - A5 . | B5 - A5 F#5 D#5 - F#5 - | E5 - - - . E5 F#5 G#5
            A5 - - F#5 - - D5 .   | B5 - - G#5 - - E5 .     | C#6 - B5 G#5 E5 - G#5 - | A5 - - - F#5 - . .
            D5 E5 F#5 A5 D6 - A5 . | B5 A5 G#5 F#5 E5 - G#5 . | A5 . E5 . A5 - - -     | . . B4 C#5 D5 - B4 -
        """,
        leads=(reed, marimba),
        figure=". 012 . 012 . 012 . 123",
        accompanist=harp,
        bass="0 . 7 . 0 . 7 .",
        drums="k h s h k kh s h",
    ),
}

# Each mood has the classic sequences' numbers, and words that their names and those of custom ones contain.
_MOODS = {
    "race": ((0x09, 0x0E, 0x0F, 0x14), ("SLIDE", "RACE", "POWERUP", "METAL")),
    "lava": ((0x06, 0x07, 0x11, 0x16, 0x18, 0x19), ("HOT", "LAVA", "FIRE", "BOSS", "KOOPA", "BOWSER", "ENDLESS")),
    "space": ((0x05, 0x0A, 0x0B, 0x0C), ("WATER", "SPOOKY", "PIRANHA", "UNDERGROUND", "CAVE", "SPACE", "NIGHT")),
    "hub": ((0x02, 0x04, 0x0D, 0x13, 0x1A, 0x21), ("CASTLE", "MENU", "MERRY", "CREDITS", "HUB", "TOWN")),
}
_SILENCE = (None, "", 0, "SEQ_SOUND_PLAYER")
_SEQUENCE_BITS = 0x7F  # The bit above asks for a variation.


def tune_for(music: object) -> str | None:
    """The tune for what an area asks for: a tune's name, or a classic sequence's number or name. None is silence."""
    if isinstance(music, int):
        music &= _SEQUENCE_BITS
    if music in _SILENCE:
        return None
    if music in TUNES:
        return str(music)
    for tune, (numbers, hints) in _MOODS.items():
        if music in numbers or any(hint in str(music).upper() for hint in hints):
            return tune
    return "meadow"
