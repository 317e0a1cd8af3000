"""Unusual ways to build on the library. Its hash of version 1 is pinned, so this file must not change."""

import quarterstep as qs
from quarterstep import Mesh, gravity, library, op

TAR = qs.SurfaceType("tar", lambda world: None, like="slow")


class Prickly:
    setup = library.Coin.setup, op.hurts(2)


class Burr(Prickly, library.Tree):
    pass


class Portal(library.Warp, library.Coin):
    pass


class Late(library.RedCoinStar):
    script = op.delay(5), *library.RedCoinStar.script


class Walker(qs.Behavior):
    def stride(self, world):
        pass

    script = op.pole(300), op.loop(*library.Beetle.setup, stride, op.raw("SPAWN_CHILD", 0, library.Bomb))


class Runner(Walker):
    def dash(self, world):
        pass

    stride = dash
    gravity = gravity.Point(centre=(0, 0, 0), range=100)


class Stiff(library.Beetle):
    animations = ()
    collision = Mesh.box(50)
    surface = TAR


def twin(frames):
    return type("Twin", (library.Thing,), {"script": op.delay(frames)})


level = qs.Level("odd")
level.add(Mesh.box((3000, 100, 3000)), surface=TAR)
level.add(Mesh.box(100), name="lift", at=(0, 500, 0))
level.add_model("crate", Mesh.box(80))
level.add_entrance("middle", (0, 100, 0))
level.add_warp((900, 50, 0), "middle", radius=77)
level.area(2).add(Mesh.sphere(500, detail=2), gravity="surface")
level.area(2).add_water((0, 0, 0), radius=600)
crate = qs.Script("crate (model)", op.raw("BEGIN", 8), library.Star.setup, op.raw("GOTO", "bhvStar + 2"))
bush = library.Pine.of(Mesh.box(70), collision=Mesh.box(60)).of(Mesh.box(40))
for kind in (Burr, Portal, Late, Walker, Runner, Stiff, twin(1), twin(2), crate, bush):
    level.add_object(kind, (0, 100, 0))
