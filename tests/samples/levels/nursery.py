"""Behaviours that are only ever spawned. Saved samples depend on this file, so it must not change."""

import quarterstep as qs
from quarterstep import Mesh, library, op


def walker(pace):
    class Walker(qs.Behavior):
        steps = qs.field(0)

        def go(self, world):
            self.move(forward=pace)
            self.steps += 1

        script = (op.loop(op.repeat(7, go), op.delay(3)),)

    return Walker


SLOW, FAST = walker(1), walker(5)
RAFT = library.TurningPlatform.of(Mesh.box((300, 40, 300)))
RISER = qs.Script("riser", op.raw("BEGIN", 8), op.loop(op.raw("ADD_FLOAT", "oPosY", 2)))


class Nest(qs.Behavior):
    def hatch(self, world):
        for number, kind in enumerate((SLOW, FAST, RAFT, RISER, library.Beetle, library.Flamethrower)):
            world.spawn(kind, (400 * number - 1000, 20, 600))
        world.spawn(library.Box, (0, 0, -900), name="parcel", contents=SLOW)
        world.progress["favourite"] = FAST, 2.5

    def open_parcel(self, world):
        world.object("parcel").burst(world)

    script = hatch, op.delay(150), open_parcel


level = qs.Level("nursery")
level.add(Mesh.box((6000, 200, 6000), (0, -100, 0)))
level.set_start((0, 0, 0))
level.add_object(Nest, (0, 0, -500))
