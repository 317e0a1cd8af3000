"""Takes the pictures of `examples/lantern`: frames of its replay, as the window draws them."""

import os
import sys
import tempfile
from pathlib import Path

from PIL import Image

import quarterstep as qs
from quarterstep.app import game
from quarterstep.render.context import windowless_context

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "benchmarks"))

from frames import Windowless  # noqa: E402

CELL, GUTTER = (800, 450), 6
TALK, MOMENTS = 190, (0, 655, 1030, 2190)  # Ticks of the replay. At 0 the title is shown.


def picture(played):
    played._draw(20)  # What fades in or out by the clock has had time to.
    played.frame(0)
    seen = Image.frombytes("RGB", Windowless.size, played.window.screen.read())
    return seen.transpose(Image.Transpose.FLIP_TOP_BOTTOM).resize(CELL, Image.Resampling.LANCZOS)


def opened(**options):
    played = game.Game(qs.World(qs.load(ROOT / "examples" / "lantern" / "game.py")), **options)
    played._renderer.set_quality("high")
    return played


def pictures(ticks):
    if 0 in ticks:
        played = opened()
        yield picture(played)
        played.close()
    played = opened(replay=ROOT / "replays" / "lantern.json")
    for tick in filter(None, ticks):
        while played.world.tick < tick:
            played._advance(qs.Input())
            if tick - played.world.tick < 10:
                played._draw(game.TICK_SECONDS)
        yield picture(played)
    played.close()


def sheet(cells, across=2):
    rows = -(-len(cells) // across)
    page = Image.new("RGB", (across * (CELL[0] + GUTTER) - GUTTER, rows * (CELL[1] + GUTTER) - GUTTER), "white")
    for number, cell in enumerate(cells):
        page.paste(cell, (number % across * (CELL[0] + GUTTER), number // across * (CELL[1] + GUTTER)))
    return page


def without_a_window(settings):
    os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", QUARTERSTEP_CONFIG=settings)
    Windowless.context, game.Window = windowless_context(), Windowless


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        without_a_window(folder)
        Windowless.size = 2 * CELL[0], 2 * CELL[1]
        next(pictures([TALK])).save(ROOT / "docs" / "images" / "lantern-talk.jpg", quality=88, subsampling=0)
        sheet(list(pictures(MOMENTS))).save(ROOT / "docs" / "images" / "lantern.jpg", quality=88, subsampling=0)
