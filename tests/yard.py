"""A flat yard for trying objects in: under classic rules, under free rules, and on its side."""

import pytest
from support import REST, floor, hold

import quarterstep as qs

everywhere = pytest.mark.parametrize("yard", ["classic", "free", "sideways"], indirect=True)


class Yard:
    """Points are given and read as if +y were up."""

    def __init__(self, setting):
        self.sideways = setting == "sideways"
        self.level = qs.Level("yard", rules="classic" if setting == "classic" else "free")
        self.build(floor())
        self.level.set_start((0, 0, 0))
        if self.sideways:
            self.level.add_gravity(qs.gravity.Parallel((1, 0, 0)))

    def point(self, x, y, z):
        return (y, -x, z) if self.sideways else (x, y, z)

    def build(self, mesh):
        self.level.add(mesh.rotated((0, 0, 1), -90) if self.sideways else mesh)

    def add(self, behavior, at, **options):
        self.level.add_object(behavior, self.point(*at), **options)

    def open(self):
        """Make the world, and give the objects two ticks to start."""
        self.world = qs.World(self.level)
        self.world.camera.follow = False
        self.run(2)
        return self.world

    def put(self, at, yaw=0):
        self.world.player.place(self.point(*at), yaw)

    def where(self, thing=None):
        x, y, z = (thing or self.world.player).position
        return (-y, x, z) if self.sideways else (x, y, z)

    def run(self, ticks, held=REST):
        """Step, and give the name and value of each emitted event."""
        return [(e.name, e.value) for e in hold(self.world, held, ticks) if isinstance(e, qs.events.Emitted)]

    def all(self, kind):
        return [thing for thing in self.world.objects if isinstance(thing, kind)]
