"""A game with annotations. It is not run: mypy checks it, as a game maker's editor would."""

import quarterstep as qs
from quarterstep import library, op


class Crab(qs.Behavior):
    pace = qs.field(2.0)

    def walk(self, world: qs.World) -> None:
        self.face(world.player.position, 4)
        world.spawn(Gem, self.position).toss(1, 2)

    def on_stomp(self, world: qs.World) -> None:
        world.emit("pop", at=self.position)

    def on_touch(self, world: qs.World) -> None:
        player: qs.Player = world.player
        player.hurt(1)

    script = op.enemy(), op.loop(walk)


class Gem(library.Coin):
    def update(self, world: qs.World) -> None:
        super().update(world)

    def on_collect(self, world: qs.World) -> None:
        world.progress["gems"] = world.progress.get("gems", 0) + 1

    def on_switch(self, world: qs.World, on: bool) -> None:
        self.show(on)


class Plain(qs.Behavior):
    model = qs.Mesh.box(100)
    gravity = qs.gravity.Point(distant=300, range=400)
    wake_range = 300
    setup = op.hitbox(1, 2)
    script = (op.solid(),)


class Big(library.Beetle):
    setup = op.hitbox(80, 120), op.enemy(2)
    loot = Gem


level = qs.Level("x")
level.add_object(Crab, (0, 0, 0), pace=3)
area: qs.Area = level.area(2)
thing: qs.Object = qs.World(level).object("Crab")
