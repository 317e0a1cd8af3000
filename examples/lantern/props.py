"""What the game is seen to be made of: meshes, models and particles. Nothing here has any rules."""

import functools
import operator

import quarterstep as qs
from quarterstep import Mesh, geo

X, Y, Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)
INK, CREAM, FLAME, GLOW, WOOD, CORAL = "#1b2145", "#fff3dc", "#ffc95e", "#7df3ff", "#8a5a3b", "#e2573a"

MINT = "#9fe0c8"
ICE, ROSE = (GLOW, "#3fb0e8"), ("#ff8fe0", "#c255d0")  # The two sides of a crystal.

GRUB = qs.load_model("grub.glb", height=135)
MOTHLING = qs.load_model("moth.glb", scale=0.55)
GREAT_MOTH = qs.load_model("moth.glb", scale=2.1)

SPARKS = qs.Particles(26, colors=(FLAME, CREAM), shape="sparkle", size=20, speed=20, life=20)
EMBERS = qs.Particles(7, colors=(FLAME, CORAL), shape="glow", size=12, speed=2, rise=4, life=45, drag=0.02)
FIREFLIES = qs.Particles(14, colors=(FLAME, GLOW), shape="glow", size=13, speed=2, spread=1100, life=90, drag=0)
DUST = qs.Particles(30, colors=("#b99af5", GLOW), shape="sparkle", size=16, speed=3, spread=60, life=24)


def speckled(*colors):
    """For `Mesh.colored`: each face in one of some colours."""
    return lambda at, normal: colors[int(abs(7 * at[0] + 3 * at[1] + 5 * at[2])) % len(colors)]


def joined(meshes):
    return functools.reduce(operator.add, meshes)


def isle(radius):
    """Its lawn is level with its origin."""
    lawn = Mesh.cylinder(radius, 70, (0, -35, 0), top=radius - 20, sides=7 + radius // 150)
    rock = Mesh.cylinder(radius / 2, radius * 0.7, (0, -70 - radius * 0.35, 0), top=radius - 40, sides=9)
    root = Mesh.cylinder(10, radius * 0.8, (0, -70 - radius * 1.1, 0), top=radius / 2, sides=9)
    cliffs = (rock + root).lumpy(radius / 16, radius / 2).colored(speckled("#a87f78", "#98717a", "#b88f7c"))
    return lawn.colored("#6dbb5c", chequer=True) + cliffs.moved((0, radius / 40, 0))


def tree(color):
    crown = Mesh.sphere(210, (0, 400, 0), detail=2) + Mesh.sphere(130, (140, 290, 60), detail=2)
    return Mesh.cylinder(42, 300, (0, 150, 0), top=26, sides=6).colored(WOOD) + crown.lumpy(30, 150).flat().colored(
        color
    )


def flowers(radius):
    """Scattered over a lawn, as the seeds of a sunflower are."""
    bloom = Mesh.cylinder(6, 14, (0, 44, 0), top=20, sides=5)
    stem = Mesh.cylinder(7, 40, (0, 20, 0), top=2, sides=3).colored("#3f9d58")
    kinds = [stem + bloom.colored(color).glowing() for color in (CREAM, "#ffa9c6", FLAME)]
    return joined(kinds[n % 3].moved((radius * (n / 40) ** 0.5, 0, 0)).rotated(Y, 137.5 * n) for n in range(8, 40))


def cottage():
    """Its door faces +z."""
    walls = Mesh.cylinder(280, 380, (0, 190, 0), sides=8).colored(CREAM)
    roof = Mesh.cylinder(390, 380, (0, 560, 0), top=0, sides=8).colored(CORAL)
    window = Mesh.box((80, 100, 40), (0, 230, 245)).colored(FLAME).glowing()
    return (
        walls
        + roof
        + Mesh.box((130, 220, 40), (0, 110, 250)).colored(WOOD)
        + window.rotated(Y, 45)
        + window.rotated(Y, -45)
    )


def crystals(light, dark):
    shard = Mesh.cylinder(28, 170, (0, 70, 0), top=46, sides=5) + Mesh.cylinder(46, 70, (0, 190, 0), top=0, sides=5)
    cluster = shard + shard.scaled(0.7).rotated(Z, 35) + shard.scaled(0.55).rotated(X, 40).rotated(Y, 100)
    return cluster.colored(lambda at, normal: CREAM if normal[1] > 0.4 else light if normal[0] > 0 else dark).glowing()


def lantern(*, size=1, radius=1300, brightness=1.2):
    """Dark, and then lit."""
    post = Mesh.cylinder(46, 30, (0, 15, 0), top=24, sides=6) + Mesh.cylinder(13, 190, (0, 110, 0), sides=6)
    cap = Mesh.cylinder(66, 46, (0, 303, 0), top=0, sides=6) + Mesh.cylinder(24, 16, (0, 202, 0), top=42, sides=6)
    iron, glass = (
        (post + cap).scaled(size).colored("#39406b"),
        Mesh.cylinder(34, 72, (0, 245, 0), top=48, sides=6).scaled(size),
    )
    halo = qs.Particles(6, colors="#ffc87828", shape="glow", size=150 * size, life=30)
    flame = geo.moved(
        (0, 260 * size, 0),
        geo.light(FLAME, radius=radius, brightness=brightness, flicker=0.15),
        geo.emitter(EMBERS),
        geo.emitter(halo),
    )
    return geo.switch(iron + glass.colored("#8790bd"), geo.group(iron, glass.colored("#ffe7a0").glowing(), flame))


def snail():
    ball, ring, limb = (functools.partial(shape, detail=4) for shape in (Mesh.sphere, Mesh.torus, Mesh.capsule))
    whorl = (ring(52, 13) + ring(22, 12).scaled((1, 1.9, 1))).scaled((1, 3, 1)).rotated(Z, 90).colored(FLAME)
    shell = (ball(78).scaled((0.7, 1, 1)).colored(CORAL) + whorl).moved((0, 100, -45))
    body = (limb(36, 170).rotated(X, 90).moved((0, 30, -25)) + limb(38, 90, (0, 90, 55))).colored(MINT)
    stalk = Mesh.cylinder(7, 60, (24, 190, 55), sides=5).colored(MINT)
    eye = stalk + ball(19, (24, 222, 58)).colored("white") + ball(9, (24, 222, 72)).colored(INK)
    side = eye + ball(17, (14, 128, 88)).scaled((1.3, 1, 1)).colored(CREAM)
    return geo.shadow(220, shell + body + side + side.scaled((-1, 1, 1)))


def planks(length):
    boards = [Mesh.box((420, 30, 104), (0, -15, z)) for z in range(-length // 2, length // 2 + 1, 110)]
    posts = [
        Mesh.box((34, 170, 34), (x, 35, z)) for x in (-215, 215) for z in range(-length // 2, length // 2 + 1, 440)
    ]
    return joined(boards).colored(speckled("#d9a566", "#cd9757")) + joined(posts).colored(WOOD)
