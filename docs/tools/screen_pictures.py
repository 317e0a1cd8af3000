"""Takes the picture of docs/screens.md: the title and the ending of the built-in game."""

import tempfile

from lantern_pictures import ROOT, picture, sheet, without_a_window

import quarterstep as qs
from quarterstep.app.game import Game
from quarterstep.demo.courses import STARS


def pictures():
    played = Game(qs.World(qs.load("demo")), save=False)
    played._renderer.set_quality("high")
    yield picture(played)
    played.menu.close()
    played.world.progress["stars"] = STARS
    while not played.menu.is_open:
        played._advance(qs.Input())
    yield picture(played)
    played.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        without_a_window(folder)
        sheet(list(pictures())).save(ROOT / "docs" / "images" / "screens.jpg", quality=85)
