"""Every power and ride, on a planet with two moons. Run with `quarterstep play examples/powers.py`."""

import math

import quarterstep as qs
from quarterstep import Mesh, library, op

RADIUS = 2600
MOONS = {"Amber moon": ((0, 4300, 5200), 900, "#ffb86b"), "Blue moon": ((-5200, 3600, 8200), 700, "#8fb8ff")}


class Hoop(qs.Behavior):
    """Flying through it gives speed, and speed gives height."""

    model = Mesh.torus(260, 22, detail=4).rotated((1, 0, 0), 90).moved((0, 260, 0)).colored("gold").glowing()

    def on_touch(self, world):
        if world.player.action == "fly" and world.player.speed < 70:
            world.player.speed = 80
            world.emit("launch", world.player.position)

    script = op.hitbox(260, 520), op.sensor()


def over(across, along, height=0):
    """The point so many degrees across and along from the top of the planet, and so high above it."""
    a, b, distance = math.radians(across), math.radians(along), RADIUS + height
    return distance * math.sin(a), distance * math.cos(a) * math.cos(b), distance * math.cos(a) * math.sin(b)


def exhibit(behavior, across, along, text, **fields):
    level.add_object(behavior, over(across, along), **fields)
    level.add_object(library.Sign, over(across - 4.5, along + 3), yaw=180, text=text)


level = qs.Level("powers")
level.set_sky("space")
level.add(Mesh.sphere(RADIUS).colored("#7fcf7f", chequer=True))
level.add_gravity(qs.gravity.Point((0, 0, 0), distant=RADIUS))
level.set_start(over(0, -12))
for name, (centre, radius, color) in MOONS.items():
    level.add(Mesh.sphere(radius, centre, detail=8).colored(color, chequer=True))
    level.add_gravity(qs.gravity.Point(centre, distant=radius, range=2600))
    x, y, z = centre
    level.add_object(library.Star, (x, y + radius + 60, z), name=name)
    level.add_object(library.Cannon, (x + radius, y, z))
    level.add_object(library.WingCap, (x, y, z - radius))

exhibit(library.WingCap, 0, 0, "With wings, a third jump or a cannon shot is a flight. Dive for speed, and pull back.")
exhibit(library.Cannon, 0, 14, "Aim at the amber moon with {move}, and fire with {jump}.")
for along, height in ((58, 350), *((along, 700) for along in range(90, 330, 35))):
    level.add_object(Hoop, over(0, along, height))

exhibit(library.Shell, 13, -9, "A shell rides over water and lava. {crouch} gets off.")
exhibit(library.MetalCap, 12, 6, "Metal walks on the bed of the lake, and does not burn.")
level.add_water(over(70, 0, -2150), radius=2400)

exhibit(library.VanishCap, -22, -8, "Only the vanish cap gets into the cage.")
cage = Mesh.cylinder(650, 1000, over(0, 0, 300), sides=14).rotated((0, 0, 1), 44).rotated((1, 0, 0), -8)
level.add(cage.colored("#b99af570"), surface="vanish_cap_walls")
level.add_object(library.Star, over(-48, -8, 40), name="Caged")

exhibit(library.Whirligig, -20, 12, "Hold {jump} to come down slowly.")
level.add_object(library.ItemBox, over(-22, 24, 300), contents=library.WingCap)
level.add_object(library.Flame, over(10, -26), ignites=True)
level.add_object(library.Coil, over(-10, -26))
level.add_object(library.Thrower, over(0, -48), roam=300)
level.add_object(library.Tree, over(-14, 28))

if __name__ == "__main__":
    qs.play(level)
