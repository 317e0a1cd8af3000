"""Putting a character into the level."""

from quarterstep.character.actions.starts import fall
from quarterstep.character.actions.swimming import SLOWEST_STROKE
from quarterstep.character.body import Stage, Start, clear_contact, end_powers, heading, set_speed
from quarterstep.character.catalog import Action, switch_now
from quarterstep.character.steps.classic import classic_look_around
from quarterstep.character.steps.frames import feel_gravity, recentre, set_axes, swing_up
from quarterstep.character.steps.free import free_look_around
from quarterstep.character.steps.probes import CENTRE
from quarterstep.character.steps.riding import step_aboard
from quarterstep.collision.free.local_triangles import FAR, forget
from quarterstep.numeric.kernels import kernel, outlined, wide_kernel
from quarterstep.numeric.vectors import along, flatten, get, length, put
from quarterstep.state.body import FULL_HEALTH, Body


@wide_kernel
def _stand_upright(body: Body, stage: Stage, start: Start) -> None:
    """Build the frame at a start: the world's own, swung to the up there."""
    frame, here = body.frame, get(start.position)
    put(frame.origin, here)
    body.camera_yaw = 0
    # The first guess at up, from the feet, can be the wrong side of a surface that they are on.
    up = feel_gravity(body.pull, body, stage, here)
    for _ in range(3):
        body.pull.planetoid = -1
        set_axes(frame, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
        swing_up(body, up)
        up = feel_gravity(body.pull, body, stage, along(here, up, CENTRE))
    set_axes(frame, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    swing_up(body, up)
    if length(flatten(get(start.facing), up)) > 1e-6:
        set_axes(frame, up, get(start.facing))
    body.x = body.y = body.z = 0.0
    body.floor_height = -FAR
    forget(stage.nearby)


@kernel
def place(body: Body, stage: Stage, start: Start) -> None:
    """Put the character somewhere at rest: standing, treading water or falling. Its health and powers stay."""
    body.yaw = body.slide_yaw = body.wanted_yaw = start.yaw
    set_speed(body, 0.0)
    body.vx = body.vy = body.vz = body.drift_x = body.drift_z = body.sand_depth = 0.0
    body.pitch = body.yaw_rate = body.marks = body.death = body.respawn_timer = body.stalled = 0
    body.chain_timer = body.wall_kick_timer = body.squash_timer = body.boost_timer = 0
    body.load = body.throw_timer = body.coyote_timer = body.buffer_timer = 0
    body.pitch_rate = body.clip = 0
    body.stroke_limit, body.platform = SLOWEST_STROKE, -1
    body.pull.strength, body.pull.planetoid, body.pull.host, body.pull.dominant = 1.0, -1, -1, -1
    clear_contact(body.wall)
    switch_now(body, Action.IDLE, 0)
    set_axes(body.frame, (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))
    if stage.space.free:
        _stand_upright(body, stage, start)
        free_look_around(body, stage)
    else:
        body.x, body.y, body.z = start.position.x, start.position.y, start.position.z
        classic_look_around(body, stage)
    body.camera_yaw, body.floor_angle = start.camera_yaw, heading(body.floor)
    if body.floor.index >= 0 and body.y < body.floor_height:
        body.y = body.floor_height
    body.safe_x, body.safe_y, body.safe_z, body.peak_height = body.x, body.y, body.z, body.y
    if body.y <= body.water_level - 100.0:
        switch_now(body, Action.TREAD, 0)
    elif body.floor.index < 0 or body.y > body.floor_height + 4.0:
        fall(body)
    else:
        body.platform = body.floor.owner
    step_aboard(body, stage)
    if stage.space.free:
        recentre(body, stage)


@outlined
@kernel
def respawn(body: Body, stage: Stage) -> None:
    """Start again, in full health, at the level's start."""
    body.health, body.hurting, body.healing, body.invulnerable_timer = FULL_HEALTH, 0, 0, 0
    end_powers(body)
    place(body, stage, stage.start)
