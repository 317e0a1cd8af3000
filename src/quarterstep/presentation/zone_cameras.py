"""The cameras of zones, and the first-person look. Unlike the follow camera, they pay no heed to walls."""

import math
from typing import Protocol

import numpy as np

from quarterstep.level.camera_zones import NO_ZONE, CameraZones, place_on_rail, point_on_rail
from quarterstep.level.cameras import Fixed, Follow, Rail, SideOn, TopDown
from quarterstep.numeric.matrices import normalized
from quarterstep.numeric.records import Array
from quarterstep.numeric.vectors import read_vector
from quarterstep.presentation.camera_subject import CHEST, Subject
from quarterstep.presentation.camera_views import Viewpoint, Wishes, backward, half_view
from quarterstep.presentation.easing import Spring, smoothstep, wrapped
from quarterstep.presentation.follow_camera import FollowCamera

_STEEPEST = 89  # Straight down, a picture would have no top.
_EYES = 140  # Above the feet.
_LOOK_RANGE = 80


class CameraOperator(Protocol):
    def update(self, subject: Subject, wishes: Wishes) -> Viewpoint:
        """Follow one tick. The first call finds a view at once."""


def operator_of(zones: CameraZones, number: int) -> CameraOperator:
    match view := Follow() if number == NO_ZONE else zones[number].view:
        case Fixed():
            return _FixedCamera(view, np.array(read_vector(zones.row(number).up)))
        case SideOn() | TopDown():
            return _TravellingCamera(view)
        case Rail():
            return _RailCamera(view, zones, number)
    assert isinstance(view, Follow)
    return FollowCamera(view)


class _Yaw:
    """The yaw of a direction in the subject's axes. It eases through the sharp turn as that passes up or down."""

    def __init__(self) -> None:
        self._spring: Spring[float] | None = None

    def follow(self, subject: Subject, way: Array, otherwise: float, ticks: float) -> float:
        left, _, ahead = normalized(way) @ subject.axes
        yaw = math.degrees(math.atan2(left, ahead)) if math.hypot(left, ahead) > 0.02 else None
        if self._spring is None:
            self._spring = Spring(otherwise if yaw is None else yaw)
        now = self._spring.value
        return self._spring.pull(now if yaw is None else now + wrapped(yaw - now), ticks)


class _TravellingCamera:
    def __init__(self, view: SideOn | TopDown) -> None:
        self._view = view
        self._yaw = _Yaw()

    def update(self, subject: Subject, wishes: Wishes) -> Viewpoint:
        view, yaw = self._view, wishes.heading
        if view.toward is not None:
            yaw = self._yaw.follow(subject, np.array(view.toward), yaw, 6)
        fov = view.fov or wishes.fov
        focus = subject.chest + subject.aim(half_view(fov, view.distance))
        back = backward(subject.axes, yaw, min(view.pitch, _STEEPEST))
        return Viewpoint(focus + back * view.distance, focus, subject.up, fov)


class _Watcher:
    """Turns to watch the character from wherever its eye is."""

    def __init__(self) -> None:
        self._yaw = _Yaw()

    def watch(self, subject: Subject, eye: Array, fov: float, heading: float) -> Viewpoint:
        focus = subject.chest + subject.aim(max(half_view(fov, math.dist(eye, subject.chest)), 1))
        sight = normalized(focus - eye)
        # As the character passes underneath, the picture turns over in its own time.
        ahead = -backward(subject.axes, self._yaw.follow(subject, sight, heading, 10), 0)
        down = -float(sight @ subject.up)
        leaning = math.copysign(0.5 * smoothstep((abs(down) - 0.85) / 0.13), down)
        return Viewpoint(eye, focus, normalized(subject.up + leaning * ahead), fov)


class _FixedCamera(_Watcher):
    def __init__(self, view: Fixed, picture_up: Array) -> None:
        super().__init__()
        self._view = view
        self._up = normalized(np.array(view.up or (0, 1, 0)) + 0.001 * picture_up)

    def update(self, subject: Subject, wishes: Wishes) -> Viewpoint:
        view = self._view
        eye, fov = np.array(view.eye), view.fov or wishes.fov
        if view.focus is not None:
            return Viewpoint(eye, np.array(view.focus), self._up, fov)
        watching = self.watch(subject, eye, fov, wishes.heading)
        return watching if view.up is None else watching._replace(up=self._up)


class _RailCamera(_Watcher):
    def __init__(self, view: Rail, zones: CameraZones, number: int) -> None:
        super().__init__()
        self._view = view
        self._zones = zones
        self._number = number
        self._place: Spring[float] | None = None

    def update(self, subject: Subject, wishes: Wishes) -> Viewpoint:
        address, number = self._zones.address, self._number
        place = place_on_rail.call(address, number, tuple(subject.chest.tolist()))
        self._place = self._place or Spring(place)
        eye = np.array(point_on_rail.call(address, number, self._place.pull(place, 6)))
        return self.watch(subject, eye, self._view.fov or wishes.fov, wishes.heading)


class FirstPerson:
    """Looks out of the character's eyes, along a `yaw` in its axes and up by a `pitch`."""

    def __init__(self, yaw: float) -> None:
        self.yaw = yaw
        self.pitch = 0.0

    def turn(self, left: float, up: float) -> None:
        self.yaw += left
        self.pitch = min(max(self.pitch + up, -_LOOK_RANGE), _LOOK_RANGE)

    def update(self, subject: Subject, wishes: Wishes) -> Viewpoint:
        eye = subject.chest + subject.own_axes[:, 1] * (_EYES - CHEST)
        return Viewpoint(eye, eye - 300 * backward(subject.axes, self.yaw, -self.pitch), subject.up, wishes.fov)
