"""Small levels in which a camera has little room."""

import quarterstep as qs
from quarterstep import Mesh


def block(x, y, z):
    """A box between these pairs of coordinates."""
    size, centre = zip(*((high - low, (high + low) / 2) for low, high in (x, y, z)), strict=True)
    return Mesh.box(size, centre)


def room(width, height, depth):
    return Mesh.box((width, height, depth), (0, height / 2, 0)).inside_out()


def level_of(*meshes, start=(0, 0, 0), gravity=None):
    level = qs.Level()
    for mesh in meshes:
        level.add(mesh, gravity=gravity)
    level.set_start(start)
    return level


def yard(*meshes):
    """Ground with high walls far off, so that nobody falls."""
    return level_of(room(5000, 4000, 5000), *meshes)


def planet(mesh, height):
    return level_of(mesh, start=(0, height, 0), gravity="surface")


def doorways():
    """Two rooms with a door between."""
    sides = block((-1000, -130), (0, 600), (300, 360)), block((130, 1000), (0, 600), (300, 360))
    return level_of(room(2000, 600, 2400), *sides, block((-130, 130), (300, 600), (300, 360)))


def pillars(width):
    spots = [(x, z) for x in range(-1750, 2000, 700) for z in range(-1750, 2000, 700)]
    return yard(*(Mesh.box((width, 1200, width), (x, 600, z)) for x, z in spots))


PLACES = {
    "wall": lambda: yard(block((-2500, 2500), (0, 1500), (-500, -300))),
    "corner": lambda: yard(block((-2500, 2500), (0, 1500), (-500, -300)), block((300, 500), (0, 1500), (-300, 2500))),
    "outer corners": lambda: yard(block((-400, 400), (0, 1500), (-1000, -200))),
    "low roof": lambda: level_of(room(2400, 220, 2400)),
    "overhang": lambda: yard(block((-900, 900), (260, 400), (-1200, 300))),
    "dead end": lambda: level_of(room(320, 320, 3000)),
    "alley": lambda: level_of(room(300, 3000, 2400)),
    "shaft": lambda: level_of(room(400, 4000, 400)),
    "small room": lambda: level_of(room(700, 400, 700)),
    "doorways": doorways,
    "pillars": lambda: pillars(220),
    "posts": lambda: pillars(40),
    "tiny planet": lambda: planet(Mesh.sphere(300), 300),
    "small planet": lambda: planet(Mesh.sphere(700), 700),
    "cube planet": lambda: planet(Mesh.box(900), 450),
    "ring planet": lambda: level_of(Mesh.torus(800, 250), start=(800, 250, 0), gravity="surface"),
}
