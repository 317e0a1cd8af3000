"""This game's own kinds of object."""

import math

import quarterstep as qs
from quarterstep import Mesh, geo, op


class Balloon(qs.Behavior):
    """Pops at a touch and throws the character up. It soon comes back."""

    # A field is something that it remembers. The level can give each balloon its own value.
    lift = qs.field(75.0)  # Units a tick.

    model = geo.shadow(
        110,
        Mesh.sphere(60, (0, 110, 0), detail=4).scaled((1, 1.15, 1)).colored("#ff5c8a"),
        Mesh.cylinder(12, 16, (0, 54, 0), top=4).colored("#ff5c8a"),
        Mesh.cylinder(2, 50, (0, 25, 0), sides=4).colored("white"),
    )

    def bob(self, world):
        self.move(up=math.cos(world.tick / 12))
        if not self.visible and self.timer > 45:  # There are 30 ticks in a second.
            self.visible = self.tangible = True

    def on_touch(self, world):
        world.player.start("fall")
        world.player.speed, world.player.vertical_speed = 0, self.lift
        world.emit("bounce", self.position)  # A sound and a puff.
        self.visible = self.tangible = False
        self.timer = 0

    # Its size to the touch, what a touch does, and what it does on every tick.
    script = op.hitbox(70, 190), op.sensor(), op.loop(bob)
