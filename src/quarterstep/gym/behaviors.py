"""The objects of generated levels. They are the library's, but sleep until the character is near, and so cost less."""

from quarterstep import library


class Coin(library.Coin):
    wake_range, drawn_asleep = 500.0, True


class Beetle(library.Beetle):
    wake_range, drawn_asleep = 1200.0, True
    loot = Coin


class Lift(library.SlidingPlatform):
    wake_range = 2000.0
    pace = 12.0
    pause = 30
