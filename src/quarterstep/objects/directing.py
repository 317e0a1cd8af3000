"""The steps by which a script directs the camera, and the checks of what they are given."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from quarterstep.errors import QuarterstepError, integer, number, triple
from quarterstep.numeric.vectors import Triple, Vec
from quarterstep.objects.object import Object

FOV_RANGE = (5, 150)

_MOST_TICKS = 0x7FFF
_STRONGEST_SHAKE = 1000


class _Camera(Protocol):
    def shot(self, eye: Vec, focus: Vec, *, by: Object, ticks: int, fov: float | None, track: bool) -> None: ...
    def end_shot(self, ticks: int) -> None: ...
    def shake(self, strength: float, ticks: int) -> None: ...


class _World(Protocol):
    camera: _Camera


Step = Callable[[Object, _World], None]


class AskedShot(NamedTuple):
    eye: Vec
    focus: Vec
    ticks: int
    hold: int | None
    fov: float | None


def checked_ticks(ticks: int) -> int:
    return integer("ticks", ticks, 0, _MOST_TICKS)


def checked_shot(eye: Triple, focus: Triple, ticks: int, hold: int | None, fov: float | None) -> AskedShot:
    asked = AskedShot(
        triple("eye", eye),
        triple("focus", focus),
        checked_ticks(ticks),
        None if hold is None else integer("hold", hold, 0, _MOST_TICKS),
        None if fov is None else number("fov", fov, *FOV_RANGE),
    )
    if asked.eye == asked.focus:
        raise QuarterstepError("a camera's eye and its focus must be apart")
    return asked


def checked_shake(strength: float, ticks: int) -> tuple[float, int]:
    return number("strength", strength, 0, _STRONGEST_SHAKE), integer("ticks", ticks, 1, _MOST_TICKS)


def shot_step(asked: AskedShot, track: bool) -> Step:
    def shot(thing: Object, world: _World) -> None:
        world.camera.shot(asked.eye, asked.focus, by=thing, ticks=asked.ticks, fov=asked.fov, track=track)

    return shot


def end_shot_step(ticks: int) -> Step:
    def end_shot(thing: Object, world: _World) -> None:
        world.camera.end_shot(ticks)

    return end_shot


def shake_step(strength: float, ticks: int) -> Step:
    def shake(thing: Object, world: _World) -> None:
        world.camera.shake(strength, ticks)

    return shake
