"""Draws the generated levels of the page on learning: `python docs/tools/generated_pictures.py`."""

import numpy as np
from game_pictures import GUTTER, ROOT, picture
from PIL import Image

import quarterstep as qs
from quarterstep.gym import generate_course, generate_planet
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.world.frame import Frame

CELL = (400, 260)
VIEWS = {generate_course: ((0, 1, 4), (-3800, 3200, -2600)), generate_planet: ((0, 2, 5), (1700, 3000, -3300))}


def overview(level, offset):
    world = qs.World(level)
    world.step()
    points = np.array([world.player.position, *(thing.position for thing in world.objects)])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return picture(world, CameraRig(Frame(world)).now._replace(eye=middle + offset, focus=middle), CELL)


if __name__ == "__main__":
    page = Image.new("RGB", (3 * CELL[0] + 2 * GUTTER, 2 * CELL[1] + GUTTER), "white")
    for row, (generate, (seeds, offset)) in enumerate(VIEWS.items()):
        for column, seed in enumerate(seeds):
            page.paste(overview(generate(seed), offset), (column * (CELL[0] + GUTTER), row * (CELL[1] + GUTTER)))
    page.save(ROOT / "docs" / "images" / "generated.png", optimize=True)
