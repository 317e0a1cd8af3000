"""What is seen of a world: the drawn body and the camera's eye, which follow the simulation smoothly.

This only reads the world, so a run is the same with or without it.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from quarterstep.character.catalog import Action, Does
from quarterstep.collision.surface_types import TYPE_IDS
from quarterstep.numeric import matrices
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import read_affine
from quarterstep.world.events import Event, Warped
from quarterstep.world.frame import Frame

BODY_TURN, CAMERA_TURN = 12, 6  # The most degrees in one tick by which each follows up.
PITCH_RANGE = (-25.0, 80.0)
ZOOM_RANGE = (0.4, 4.0)

_DISTANCES = {"follow": 1000, "close": 600, "free_roam": 1250, "boss": 1600, "eight_directions": 1300}
_CLEARANCE = 28.0  # Kept between the eye and any surface; more than the near plane's corners need.
_JUMP_CUT = 1500  # A longer move in one tick is a warp.


class Shot(NamedTuple):
    """One tick's picture. Rotations are 3 x 3, with the columns left, up and forward."""

    feet: Array
    body: Array
    eye: Array
    focus: Array
    up: Array

    def toward(self, later: "Shot", share: float) -> "Shot":
        """The picture part of the way to the next tick's."""
        feet, _, eye, focus, up = (a + (b - a) * share for a, b in zip(self, later, strict=True))
        axis, degrees = _difference(self.body, later.body)
        return Shot(
            feet, matrices.rotation(axis, degrees * share, portable=False) @ self.body, eye, focus, normalized(up)
        )


def _difference(start: Array, end: Array) -> tuple[Array, float]:
    """The axis and degrees of the rotation between two."""
    turn = end @ start.T
    axis = np.array([turn[2, 1] - turn[1, 2], turn[0, 2] - turn[2, 0], turn[1, 0] - turn[0, 1]])
    degrees = math.degrees(math.atan2(math.hypot(*axis), np.trace(turn) - 1))
    if degrees > 179.9:
        axis = (turn + np.eye(3))[np.argmax(np.diag(turn))]
    return axis, degrees


def _yawed(degrees: float) -> Array:
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    return np.array([(cosine, 0, sine), (0, 1, 0), (-sine, 0, cosine)])


def _ease(start: Array, end: Array, most: float, share: float = 0.25) -> Array:
    if (start == end).all():
        return end
    axis, degrees = _difference(start, end)
    return end if degrees < 1e-4 else matrices.rotation(axis, min(most, degrees * share), portable=False) @ start


class CameraRig:
    """Call `update` with each tick's events, and draw `between(share)`.

    With `rolls` off the camera keeps the world's up and its own `orbit`, and `stick_turn` keeps the stick true to
    the screen.
    """

    def __init__(self, frame: Frame, *, rolls: bool = True) -> None:
        self._frame = frame
        self.rolls = rolls
        self.orbit = frame.camera_heading
        self._place = self._true_place()
        self._choose_pitch()
        self._stick_angle: float | None = None
        self.cut()

    def cut(self) -> None:
        """Show the world as it now is, with no easing."""
        if self._place != self._true_place() and self._curved != self._frame.body.pull.curved:
            self._choose_pitch()
        self._body_axes = self._camera_axes = self._true_axes()
        self._yaw = self._frame.player.yaw
        self._lag = 0.0
        self._lift = 0.0
        self._distance = _DISTANCES[self._frame.camera_mode] * self.zoom
        self._centre, self._place = self._true_centre(), self._true_place()
        self._warp_is_due = self._frame.instant_warp_is_due
        for _ in range(24):  # Long enough for the eye to rise over what is behind.
            self._before = self.now = self._shoot(self._centre)

    def update(self, happened: Iterable[Event] = ()) -> None:
        """Follow the world through one tick; or cut, if the character has warped."""
        centre, axes, player = self._true_centre(), self._true_axes(), self._frame.player
        warped = self._warp_is_due or any(isinstance(event, Warped) for event in happened)
        if warped or self._place != self._true_place() or not np.linalg.norm(centre - self._centre) < _JUMP_CUT:
            self.cut()
            return
        self._warp_is_due = self._frame.instant_warp_is_due
        self._body_axes = _ease(self._body_axes, axes, BODY_TURN)
        self._camera_axes = _ease(self._camera_axes, axes, CAMERA_TURN)
        self._yaw += ((player.yaw - self._yaw + 180) % 360 - 180) * 0.6
        # The focus lags behind rises and falls, so that a jump does not shake the whole picture.
        self._lag = min(max(self._lag + float((centre - self._centre) @ axes[:, 1]), -260), 260) * 0.82
        self._centre = centre
        self._before, self.now = self.now, self._shoot(centre)

    def between(self, share: float) -> Shot:
        """The picture at a fraction of the way from the last tick but one to the last."""
        shot = self._before.toward(self.now, share)
        span = shot.eye - shot.focus
        clear = self._clear_distance(shot.focus, normalized(span), float(np.linalg.norm(span)), probes=False)
        return shot._replace(eye=shot.focus + normalized(span) * clear)

    def stick_turn(self, stick: tuple[float, float]) -> float:
        """For a camera that does not roll: the `Input.turn` that makes the stick point where it does on the screen.

        While the stick is held steady its meaning is carried along, so that one can run right round a planet.
        """
        angle = math.degrees(math.atan2(*stick))
        held = self._stick_angle is not None and abs((angle - self._stick_angle + 180) % 360 - 180) <= 30
        if math.hypot(*stick) < 0.1:
            self._stick_angle = None
        if held or math.hypot(*stick) < 0.1:
            return 0.0
        self._stick_angle = angle
        axes, ahead = self._true_axes(), normalized(self.now.focus - self.now.eye)
        right = normalized(np.cross(ahead, self.now.up))
        wish = stick[0] * right + stick[1] * np.cross(right, ahead)
        # The way along the ground that looks like the stick's; where the ground is edge on, up is away.
        facing = float(ahead @ axes[:, 1])
        way = wish - ahead * (wish @ axes[:, 1]) / facing if abs(facing) > 0.15 else wish + stick[1] * ahead
        return math.degrees(math.atan2(way @ axes[:, 0], way @ axes[:, 2])) + angle - self._frame.camera_heading

    def _choose_pitch(self) -> None:
        """A planet's horizon is close, and is seen better from higher up."""
        self._curved = self._frame.body.pull.curved
        self.pitch, self.zoom = (24.0, 1.2) if self._curved else (11.0, 1.0)

    def _true_place(self) -> tuple[str, int]:
        return self._frame.level_name, self._frame.area

    def _true_axes(self) -> Array:
        return read_affine(self._frame.body.frame)[:3, :3]

    def _true_centre(self) -> Array:
        player = self._frame.player
        return np.array(player.position) + 80 * np.array(player.up)

    def _shoot(self, centre: Array) -> Shot:
        frame, body = self._frame, self._frame.body
        axes, heading = (self._camera_axes, frame.camera_heading) if self.rolls else (np.eye(3), self.orbit)
        up, ahead = axes[:, 1], axes @ _yawed(heading)[:, 2]
        rise = 80 - self._lag
        if abs(rise) > 1e-6:  # Keep the focus on the character's side of any floor or ceiling.
            rise = math.copysign(self._clear_distance(centre, up * np.sign(rise), abs(rise), probes=False), rise)
        focus = centre + up * rise
        wanted = _DISTANCES[frame.camera_mode] * self.zoom
        pitch = self.pitch
        if body.does & Does.SWIMS and body.action != Action.PLUNGE and body.y < body.water_level - 300:
            pitch -= 12 + body.pitch * 120 / 0x10000

        def back(lift: float) -> Array:
            radians = math.radians(min(pitch + lift, PITCH_RANGE[1]))
            return up * math.sin(radians) - ahead * math.cos(radians)

        # Rise to look over what is in the way, if that gives a much better view.
        hit = frame.terrain.ray_cast(focus, back(0), 0.6 * wanted, camera=True)
        lift = 0.0
        if hit and hit.surface.type != TYPE_IDS["wall_misc"]:
            rooms = {
                lift: self._clear_distance(focus, back(lift), wanted, probes=False) for lift in (0, 15, 30, 45, 60)
            }
            lift = max(rooms, key=lambda lift: min(rooms[lift], 0.6 * wanted) - 3 * lift)
        self._lift += min(max((lift - self._lift) * 0.2, -2), 4)
        room = self._clear_distance(focus, back(self._lift), max(wanted, self._distance), probes=True)
        self._distance = min(room, self._distance + (min(room, wanted) - self._distance) * 0.12)
        drawn = self._body_axes @ _yawed(self._yaw)
        return Shot(centre - 80 * drawn[:, 1], drawn, focus + back(self._lift) * self._distance, focus, up)

    def _clear_distance(self, start: Array, way: Array, distance: float, *, probes: bool) -> float:
        """How far the eye can go along a ray. With `probes`, it also keeps its clearance from surfaces beside it."""
        terrain = self._frame.terrain
        if not way.any():
            return 0.0
        if hit := terrain.ray_cast(start, way, distance + _CLEARANCE, camera=True):
            distance = max(hit.distance - _CLEARANCE, hit.distance / 2)
        for _ in range(6 if probes else 0):
            near = terrain.closest_point(start + way * distance, _CLEARANCE - 1, camera=True)
            if not near or distance < 2 * _CLEARANCE:
                break
            distance -= min((_CLEARANCE - near.distance) / max(-float(np.dot(near.normal, way)), 0.1), distance / 3)
        return distance
