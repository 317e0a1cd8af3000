"""The built-in game's title and its ending."""

import math

import quarterstep as qs
from quarterstep.demo.courses import STARS

ENDING = """
The lamp is lit, and the ships can find their way home.
Thank you for playing!

Now make a game of your own:
quarterstep new FOLDER
"""


def add_screens(level: qs.Level) -> None:
    level.set_game("Lantern Isle")
    level.add_screen(
        "title",
        "Lantern Isle",
        "Find ten stars to light the lighthouse",
        items={"Play": "resume", "Moves": "moves", "Settings": "settings", "Quit": "quit"},
    )
    level.add_screen("ending", "The End", ENDING, items={"Keep playing": "back", "Quit": "quit"}, draw=draw_stars)
    level.add_pause_item("Title screen", "title")


def draw_stars(hud: qs.Hud, world: qs.World) -> None:
    """They pop up one after another, and then bob."""
    for number in range(len(STARS)):
        place = 60 * (number - (len(STARS) - 1) / 2), 95 + 8 * math.sin(3 * hud.seconds - 0.7 * number)
        hud.picture("star", "centre", offset=place, height=56, scale=min(max(6 * hud.seconds - number, 0), 1))
