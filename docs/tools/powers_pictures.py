"""Takes the picture of `examples/powers.py`: a few short scenes, as the window draws them."""

import runpy
import tempfile

from lantern_pictures import CELL, ROOT, Windowless, picture, sheet, without_a_window

import quarterstep as qs
from quarterstep.app import game

EXAMPLE = ROOT / "examples" / "powers.py"
FORWARD, DIVE, REST = qs.Input(stick=(0, 1)), qs.Input(stick=(0, 0.4)), qs.Input()

# Where each begins, in the example's degrees; its yaw; any power; and inputs, each held for so many ticks.
SCENES = {
    "cannon": ((0, 8), 0, "wing", [(FORWARD, 22), (REST, 25), (FORWARD, 9), (REST, 20)]),
    "flight": ((0, 8), 0, "wing", [(FORWARD, 22), (REST, 45), (qs.Input(jump=True), 27), (DIVE, 9)]),
    "shell": ((8, -9), 90, None, [(FORWARD, 24), (qs.Input(stick=(-0.7, 0.7)), 14)]),
    "thrower": ((0, -40), 180, "metal", [(FORWARD, 16), (REST, 25)]),
}


def scene(place, yaw, power, inputs):
    example = runpy.run_path(str(EXAMPLE))
    example["level"].hide_hud("banner", "signs", "hints")
    world = qs.World(example["level"])
    world.player.place(example["over"](*place), yaw)
    if power:
        world.player.give(power)
    played = game.Game(world)
    played._renderer.set_quality("high")
    for held, ticks in inputs:
        for _ in range(ticks):
            played._advance(held)
    taken = picture(played)
    played.close()
    return taken


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        without_a_window(folder)
        Windowless.size = 2 * CELL[0], 2 * CELL[1]
        cells = [scene(*each) for each in SCENES.values()]
        sheet(cells).save(ROOT / "docs" / "images" / "powers.jpg", quality=88, subsampling=0)
