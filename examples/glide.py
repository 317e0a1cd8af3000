"""An action and a surface type of a game's own. Bounce on the pink pad, then hold Space to glide."""

import quarterstep as qs

GLIDE_SINK = 6  # Units per tick.


@qs.action(airborne=True, when=lambda body: body.pressed.jump and body.vertical_speed < 0 and body.airborne)
def glide(body):
    """Sink slowly for as long as jump is held."""
    if not body.held.jump:
        return body.switch_now("fall")  # Nothing has moved yet, so the fall gets this tick.

    body.steer_in_air(turn=True)
    body.vertical_speed = max(body.vertical_speed, -GLIDE_SINK)

    if body.air_step() == "landed":
        return body.switch_next_tick("land")
    return None


def bounce(world):
    world.player.start("fall")
    world.player.vertical_speed = 90


level = qs.Level("glide")
level.add_action(glide)
level.add(qs.Mesh.box((2000, 200, 2000)), at=(0, -100, 0))
level.add(qs.Mesh.box((500, 20, 500)), at=(0, 10, 600), surface=qs.SurfaceType("bouncy", bounce))
level.add(qs.Mesh.box((2000, 200, 2000)), at=(0, -100, 5000))
level.set_start((0, 0, -400))

if __name__ == "__main__":
    qs.play(level)
