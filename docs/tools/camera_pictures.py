"""Draws the pictures of the camera's page."""

import re
from pathlib import Path

from PIL import Image

import quarterstep as qs
from quarterstep import Mesh, op
from quarterstep.app.photograph import picture_after

DOCS = Path(__file__).resolve().parents[1]
CELL = (480, 270)
FORWARD, BACK = qs.Input(stick=(0, 1)), qs.Input(stick=(0, -1))


def picture(level, inputs, at=None):
    world = qs.World(level)
    world.camera.follow = True
    if at:
        world.player.place(at)
    return picture_after(world, inputs, CELL)


def zone_pictures():
    code = re.search(r"```python\n(.*?)qs\.play", (DOCS / "camera.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    exec(code, page := {})
    return [picture(page["level"], [FORWARD] * ticks) for ticks in (8, 62, 118, 172, 215, 292)]


def yard(*meshes):
    level = qs.Level()
    for mesh in (Mesh.box((6000, 200, 6000), (0, -100, 0)), *meshes):
        level.add(mesh)
    level.set_start((0, 0, 0))
    return level


class Crate(qs.Behavior):
    model = Mesh.box(320, (0, 160, 0)).colored("peru")
    script = (op.solid(),)


def following_pictures():
    yield picture(yard(Mesh.box((3000, 1200, 200), (0, 600, -1300)).colored("wheat")), [BACK] * 80)
    legs = [Mesh.box((160, 240, 160), (x, 120, z)).colored("wheat") for x in (-500, 500) for z in (300, 1300)]
    yield picture(yard(Mesh.box((1200, 120, 1200), (0, 300, 800)).colored("tomato"), *legs), [FORWARD] * 40)
    planet = qs.Level()
    planet.add(Mesh.sphere(800), gravity="surface")
    planet.set_start((0, 800, 0))
    for z in (550, 750):
        planet.add_object(qs.library.Coin, (0, (850**2 - z**2) ** 0.5, z))
    yield picture(planet, [FORWARD] * 16)
    crated = yard()
    crated.add_object(Crate, (40, 0, -380), yaw=25)
    yield picture(crated, [qs.Input()] * 4)
    hedge = yard()
    hedge.add(Mesh.sphere(190).colored("forestgreen"), at=(60, 130, -300), solid=False)
    yield picture(hedge, [qs.Input()] * 4)
    tower = yard(Mesh.cylinder(300, 2500).colored("wheat").moved((500, 0, 300)))
    yield picture(tower, [qs.Input()] * 34, at=(0, 2900, 0))


def save(name, pictures):
    sheet = Image.new("RGB", (3 * CELL[0], 2 * CELL[1]))
    for number, each in enumerate(pictures):
        sheet.paste(each, (number % 3 * CELL[0], number // 3 * CELL[1]))
    sheet.save(DOCS / "images" / f"{name}.jpg", quality=88, subsampling=0)


if __name__ == "__main__":
    save("camera-zones", zone_pictures())
    save("camera-following", following_pictures())
