"""Gives the stick the meaning that it has in the picture of a camera zone or a shot."""

from quarterstep.level.camera_zones import NO_ZONE, Aim, ZoneRow, way_ahead, zone_at, zone_way_ahead
from quarterstep.numeric.angles import angle_of
from quarterstep.numeric.kernels import Entry, f32, f64, wide_kernel
from quarterstep.numeric.scalars import wrap16
from quarterstep.numeric.vectors import Vec, along, get, length, sub
from quarterstep.objects.records import head_of
from quarterstep.state.body import HEIGHT
from quarterstep.state.objects import NO_OBJECT
from quarterstep.state.world import PlayerRow
from quarterstep.world.character_frame import direction_in_world, feet_of, yaw_toward
from quarterstep.world.tick_record import Tick, is_free

_DEAD_ZONE = 8  # Of each raw axis.
_SHARPEST_TURN = 0x0800  # 11 degrees. A heading that changes by more in one tick has cut.
_NEW_DIRECTION = 0x2AAB  # 60 degrees. A stick that has gone this far round counts as let go, and pushed anew.
_SHOT_CONE = f64(0.02)


@wide_kernel
def zone_aim(tick: Tick) -> int:
    zone = head_of(tick.pool).player.camera.zone
    return ZoneRow.at(tick.zones, zone - 1).aim if NO_ZONE < zone <= tick.zone_count else Aim.TRAILS


@wide_kernel
def is_directed(tick: Tick) -> bool:
    """Whether a zone or a shot has the heading, so that the player cannot turn it."""
    camera = head_of(tick.pool).player.camera
    return camera.follow != 0 and (camera.shot.goal.weight > 0.0 or zone_aim(tick) >= Aim.ALONG)


@wide_kernel
def latch_stick(player: PlayerRow) -> None:
    """Have a stick that was held on the last tick keep its meaning."""
    if player.body.stick_size > 0.0 and not player.camera.latched:
        player.camera.latched = True
        player.camera.latched_angle = wrap16(angle_of(player.body.stick_y, player.body.stick_x))


@wide_kernel
def _point_stick(tick: Tick, player: PlayerRow, way: Vec, has_cut: bool) -> None:
    """Turn the heading to a direction in the world, unless the stick has been held since before a cut."""
    body, camera = player.body, player.camera
    is_pushed = max(abs(tick.stick_x), abs(tick.stick_y)) >= _DEAD_ZONE
    stick_angle = angle_of(f32(tick.stick_y), f32(tick.stick_x))
    heading = wrap16(yaw_toward(tick.pool.head, is_free(tick), way)) if length(way) > 0.0 else body.camera_yaw
    has_cut = has_cut or abs(wrap16(heading - body.camera_yaw)) > _SHARPEST_TURN
    if has_cut:
        latch_stick(player)
    if not is_pushed or abs(wrap16(stick_angle - camera.latched_angle)) > _NEW_DIRECTION:
        camera.latched = False
    if not camera.latched:
        body.camera_yaw = heading


@Entry
@wide_kernel
def steer(address: int) -> None:
    """Just before the character reads the stick."""
    tick = Tick.at(address, 0)
    player, free = head_of(tick.pool).player, is_free(tick)
    camera, shot = player.camera, player.camera.shot
    up = direction_in_world(tick.pool.head, free, 0.0, 1.0, 0.0)
    middle = along(feet_of(tick.pool.head, free), up, f64(HEIGHT) / 2.0)
    last = camera.zone
    camera.zone = zone_at(tick.zones, tick.zone_count, middle, last)
    if not is_directed(tick):
        camera.latched = False
    elif shot.goal.weight == 0.0:
        _point_stick(tick, player, zone_way_ahead(tick.zones, camera.zone, middle, up), camera.zone != last)
    elif player.holder == NO_OBJECT and max(abs(tick.stick_x), abs(tick.stick_y)) >= _DEAD_ZONE:
        # Only a player who moves takes a shot's heading. One who watches gets the old view back.
        sight = sub(get(shot.goal.focus), get(shot.goal.eye))
        _point_stick(tick, player, way_ahead(sight, get(shot.goal.up), up, _SHOT_CONE), False)
    else:
        camera.latched = False
