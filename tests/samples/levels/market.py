"""A game's own button, blow, dialogue and checkpoint. Saved samples depend on this file, so it must not change."""

import quarterstep as qs
from quarterstep import Mesh, library, op


@qs.action(airborne=False, when=lambda body: body.pressed.spin)
def spin(body):
    body.hit(300, arc=360)
    return body.ticks == 4 and body.switch_now("idle")


class Jar(qs.Behavior):
    script = op.breakable()


class Grocer(qs.Behavior):
    def sell(self, world):
        world.progress["pears"] = 1

    def has_sold(self, world):
        return "pears" in world.progress

    script = (
        op.talkable(),
        op.hold_player(op.delay(2), op.say("Good day", "Fine weather"), op.ask("A pear?", {"No": None, "Yes": sell})),
        op.when(has_sold, op.say("Thank you"), otherwise=op.remove()),
        op.wait_until(lambda self, world: world.pressed.spin),
        op.say("Mind the jars"),
    )


level = qs.Level("market")
level.add(Mesh.box((3000, 200, 3000)), at=(0, -100, 0))
level.set_start((0, 0, 0))
level.add_button("spin", key="L")
level.add_action(spin)
level.add_object(Grocer, (0, 0, 200))
level.add_object(Jar, (-250, 0, 0))
level.add_object(library.Checkpoint, (100, 0, 0), yaw=90)
