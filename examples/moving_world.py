"""A spinning cube that orbits a planet with a sea. Both pull toward their own surface."""

import math

import quarterstep as qs

level = qs.Level("moving world")
level.add(qs.Mesh.sphere(1).scaled((1000, 1350, 1000)).colored("#e9c46a", chequer=True), gravity="surface")
level.add_water((0, 0, 0), radius=1230)
level.add(qs.Mesh.box(500).colored("#b388eb", chequer=True), gravity="surface", name="moon", at=(0, 1900, 900))
level.set_start((0, 1350, 0))


@level.every_tick
def orbit(world):
    turn = 0.44 - world.tick * 0.004
    moon = world.object("moon")
    moon.position = 0, 2100 * math.cos(turn), 2100 * math.sin(turn)
    moon.rotation = 0, world.tick * 0.6, 0


if __name__ == "__main__":
    qs.play(level)
