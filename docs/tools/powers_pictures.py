"""Takes the picture of `examples/powers.py`: a few short scenes, as the window draws them."""

import runpy
import tempfile

from lantern_pictures import CELL, ROOT, Windowless, picture, sheet, without_a_window

import quarterstep as qs
from quarterstep.app import game

EXAMPLE = ROOT / "examples" / "powers.py"
FORWARD, REST = qs.Input(stick=(0, 1)), qs.Input()

# Where each begins, in the example's degrees; its yaw; any power; and inputs, each held for so many ticks.
SCENES = {
    "cannon": ((0, 9), 0, "wing", [(FORWARD, 22), (REST, 45)]),
    "flight": ((0, 9), 0, "wing", [(FORWARD, 22), (REST, 25), (FORWARD, 4), (qs.Input(jump=True), 40)]),
    "shell": ((17, -8), 90, None, [(FORWARD, 42)]),
    "metal": ((52, 8), 90, "metal", [(FORWARD, 30)]),
}


def scene(place, yaw, power, inputs):
    example = runpy.run_path(str(EXAMPLE))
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
