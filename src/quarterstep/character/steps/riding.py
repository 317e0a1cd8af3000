"""How a moving solid carries the character under classic rules."""

from quarterstep.character.body import Stage, has
from quarterstep.character.catalog import Action, Does
from quarterstep.character.steps.contacts import floor_at
from quarterstep.collision.classic.dynamic import Platform, carry, carry_by_pose
from quarterstep.collision.classic.grid import surface_at
from quarterstep.collision.classic.shortcuts import NOT_PLAIN, plain_cell
from quarterstep.collision.rules import Switch
from quarterstep.numeric.kernels import f32, kernel, outlined
from quarterstep.numeric.scalars import wrap16
from quarterstep.state.body import Body, Riding

_INERTIA_KEPT = f32(0.97)  # In each tick.


@kernel
def _fasten(body: Body) -> None:
    """Note the place and the yaw that the platform is to carry in the next tick."""
    ride = body.ride
    ride.x, ride.y, ride.z = body.x, body.y, body.z
    ride.yaw = body.yaw
    ride.flags |= Riding.FASTENED


@outlined
@kernel
def _ride_by_pose(body: Body, stage: Stage) -> None:
    """What the character has done by itself since it was fastened is added afterwards, unturned."""
    ride, platform = body.ride, Platform.at(stage.space.grid.platforms, body.platform)
    x, y, z = body.x, body.y, body.z
    if ride.flags & Riding.FASTENED:
        offset, yaw = carry_by_pose(platform, (ride.x, ride.y, ride.z), ride.yaw)
        own_x, own_y, own_z = x - ride.x, y - ride.y, z - ride.z
        if has(stage, Switch.LATE_BOARDING):  # Those versions also add in another order.
            body.x, body.y, body.z = (
                offset[0] + own_x + platform.x,
                offset[1] + own_y + platform.y,
                offset[2] + own_z + platform.z,
            )
        else:
            body.x, body.y, body.z = (
                offset[0] + platform.x + own_x,
                offset[1] + platform.y + own_y,
                offset[2] + platform.z + own_z,
            )
        body.yaw = wrap16(yaw + body.yaw - ride.yaw)
    ride.carried_x, ride.carried_y, ride.carried_z = body.x - x, body.y - y, body.z - z
    ride.flags = Riding.COASTS | Riding.JUST_LEFT
    _fasten(body)


@outlined
@kernel
def _coast(body: Body, stage: Stage) -> None:
    """Keep some of a platform's motion after leaving it."""
    ride = body.ride
    lifts = has(stage, Switch.UPWARD_INERTIA if ride.carried_y > 0.0 else Switch.DOWNWARD_INERTIA)
    if lifts and ride.flags & Riding.JUST_LEFT:
        body.vy += ride.carried_y
    if has(stage, Switch.LATERAL_INERTIA):
        body.x += ride.carried_x
        body.z += ride.carried_z
        ride.carried_x *= _INERTIA_KEPT
        ride.carried_z *= _INERTIA_KEPT
    ride.flags = Riding.COASTS if body.does & Does.FLIES and body.action != Action.GROUND_POUND else 0


@kernel
def ride(body: Body, stage: Stage) -> None:
    """Move with the platform that the last tick ended on."""
    if body.platform < 0:
        if has(stage, Switch.MATRIX_PLATFORMS) and body.ride.flags:
            _coast(body, stage)
    elif has(stage, Switch.MATRIX_PLATFORMS):
        _ride_by_pose(body, stage)
    else:
        platform = Platform.at(stage.space.grid.platforms, body.platform)
        body.x, body.y, body.z = carry(platform, body.x, body.y, body.z)
        body.yaw = wrap16(body.yaw + platform.yaw_rate)


@kernel
def step_aboard(body: Body, stage: Stage) -> None:
    """Begin to ride the platform that the body names."""
    body.ride.flags = 0
    if body.platform >= 0 and has(stage, Switch.MATRIX_PLATFORMS) and not has(stage, Switch.LATE_BOARDING):
        _fasten(body)


@kernel
def board(body: Body, stage: Stage) -> None:
    """Note the platform underfoot at the end of a tick."""
    before, body.platform = body.platform, -1
    if stage.space.grid.platform_count and plain_cell(stage.space.grid, body.x, body.z) == NOT_PLAIN:
        floor, height = floor_at(body, stage, body.x, body.y, body.z)
        if floor >= 0 and abs(body.y - height) < 4.0:
            body.platform = surface_at(stage.space.grid, floor).owner
            if body.platform >= 0 and body.platform != before:
                step_aboard(body, stage)
