"""A small level that has each of a game's own mechanics, all in the subset that compiles."""

from support import floor, level_of

import quarterstep as qs
from quarterstep import op


@qs.action(airborne=False, when=lambda body, world: body.pressed.spin and not body.airborne and world.tick > 1)
def spin(body, world):
    if body.ticks == 0:
        world.emit("whirl")
    body.hit(200, arc=360)
    if body.ticks >= 6:
        return body.switch_now("idle")
    return body.ground_step() == "left" and body.switch_next_tick("fall")


class Trader(qs.Behavior):
    deals = qs.field(0)
    idled = qs.field(0)

    def idle(self, world):
        self.idled += 1

    def give(self, world):
        self.deals += 1
        world.progress["apples"] = self.deals

    def sulk(self, world):
        world.music = "lava"

    def has_dealt(self, world):
        return self.deals > 0

    script = op.loop(
        op.talkable(idle),
        op.when(
            has_dealt, op.say(lambda self, world: f"Deals: {self.deals}"), otherwise=op.say("Hello", "Press {spin}")
        ),
        op.ask("Apple?", {"Yes": (give, op.say("Enjoy", speaker="")), "No": sulk, "Later": None}),
    )


class Dummy(qs.Behavior):
    script = op.hitbox(40, 100), op.enemy()


class Kite(qs.Behavior):
    """Homes in on the character for as long as the player holds its button."""

    def chase(self, world):
        if world.input.whistle:
            self.face(world.player.position, 20, pitch=True)
            self.move(15 + world.input.stick[1], pitch=True)
        if world.pressed.whistle:
            world.player.visible = not world.player.visible
            world.player.invulnerable = not world.player.invulnerable

    def is_near(self, world):
        return self.distance_to(world.player.position) < 150

    script = op.wait_until(is_near, chase), op.hold_player(op.delay(5), op.say("Caught"), op.delay(5)), op.remove()


def fair(rules="free"):
    level = level_of(floor(x=(-1500, 1500), z=(-1500, 1500)), (floor(-3000), {"surface": "death_plane"}), rules=rules)
    level.add_button("spin", key="L", pad="Y", help="{spin} on the ground")
    level.add_button("whistle", key="Tab")
    level.add_action(spin)
    level.add_object(Trader, (0, 0, 600), name="Mo")
    level.add_object(Dummy, (600, 0, 0))
    level.add_object(Kite, (-600, 500, 0))
    level.add_object(qs.library.Checkpoint, (0, 0, -600), yaw=90)

    @level.on(qs.events.Attacked, qs.events.Jumped, qs.events.Answered)
    def count(world, event):
        world.progress["events"] = world.progress.get("events", 0) + 1

    return level
