"""Draws the README's opening picture, and the paintings that hang in the game's hub."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageEnhance

import quarterstep as qs
from quarterstep.demo.gallery import PICTURES
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.presentation.effects import Effects
from quarterstep.render.screenshot import take_picture
from quarterstep.world.frame import Frame

ROOT = Path(__file__).parents[2]
CELL, GUTTER = (800, 450), 6

# The eye and the focus of each painting.
PAINTINGS = {
    "mountain": ((2600, 2500, -5600), (-700, 1300, 1000)),
    "planets": ((-900, 2000, -2900), (700, -300, 4000)),
    "foundry": ((-900, 800, 12000), (100, 650, 16000)),
}
# A tick of each replay.
MOMENTS = {"hub": 9, "mountain": 1700, "planets": 22, "foundry": 940}


def picture(world, shot, size, effects=None):
    """Drawn at twice the size, for smoother edges."""
    return take_picture(Frame(world), shot, (2 * size[0], 2 * size[1]), effects=effects).resize(
        size, Image.Resampling.LANCZOS
    )


def painting(course):
    world = qs.World(qs.load(f"demo:{course}"))
    world.step()
    eye, focus = np.array(PAINTINGS[course], float)
    seen = picture(world, CameraRig(Frame(world)).now._replace(eye=eye, focus=focus), (640, 480))
    return ImageEnhance.Contrast(seen).enhance(1.15)


def moment(name):
    """What the player sees at one tick of a replay."""
    replay = qs.Replay.load(ROOT / "replays" / f"{name}.json")
    world = qs.World(qs.load("demo" if name == "hub" else f"demo:{name}"))
    world.restore(replay.start)
    camera_rig, effects = CameraRig(Frame(world)), Effects(Frame(world))
    for held in replay.inputs[: MOMENTS[name]]:
        happened = world.step(held)
        camera_rig.update(happened)
        effects.tick(happened)
    return picture(world, camera_rig.between(1), CELL, effects)


def front_page():
    page = Image.new("RGB", [2 * side + GUTTER for side in CELL], "white")
    for number, name in enumerate(MOMENTS):
        page.paste(moment(name), (number % 2 * (CELL[0] + GUTTER), number // 2 * (CELL[1] + GUTTER)))
    return page


if __name__ == "__main__":
    for course in PAINTINGS:
        painting(course).save(PICTURES / f"{course}.jpg", quality=88)
    front_page().save(ROOT / "docs" / "images" / "front.png", optimize=True)
