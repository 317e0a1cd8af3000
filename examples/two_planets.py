"""Two planets to jump between. Run with `python examples/two_planets.py`; hold Space under the small one."""

import quarterstep as qs

level = qs.Level("two planets")

# A ball with a point field at its centre.
level.add(qs.Mesh.sphere(1000).colored("#6fcf7f", chequer=True))
level.add_gravity(qs.gravity.Point((0, 0, 0), distant=1000))

# A doughnut with a ring field, close enough for one jump.
level.add(qs.Mesh.torus(450, 200).colored("#ff8fab", chequer=True), at=(0, 1620, 750))
level.add_gravity(qs.gravity.Ring((0, 1620, 750), 450, distant=200))

level.set_start((0, 940, -342))

if __name__ == "__main__":
    qs.play(level)
