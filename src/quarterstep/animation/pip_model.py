"""Pip, the character: a small wind-up explorer built from balls and capsules."""

import functools
from collections.abc import Callable
from enum import IntEnum
from typing import Any

from quarterstep.assets.mesh import Mesh
from quarterstep.numeric.vectors import Vec
from quarterstep.scene import geo
from quarterstep.scene.traversal import PLAYER_SHADOW
from quarterstep.script.instructions import Script, make
from quarterstep.state.body import Power

MIDDLE = 76  # The height of the first joint, about which the whole body tumbles.
HIP_DROP, THIGH, SHIN, SOLE = 24, 20, 20, 12  # From there down to the ground.
_UPPER_ARM, _FOREARM = 22, 20
_SHELL, _COAT, _TRIM, _VISOR, _GLOW, _BOOT = "#fdf6e7", "#f4673a", "#ffc53d", "#1b2145", "#7df3ff", "#3b5aa6"
_X, _Y, _Z = (1, 0, 0), (0, 1, 0), (0, 0, 1)

Finish = Callable[[Mesh], Mesh]  # What a cap makes of each part.


class Joint(IntEnum):
    """A limb has four joints: one swings it forward, one outward, one bends it, and one turns its hand or foot."""

    HIPS = 0
    CHEST = 1
    HEAD = 2
    ANTENNA = 3
    KEY = 4
    LEFT_ARM = 5
    RIGHT_ARM = 9
    LEFT_LEG = 13
    RIGHT_LEG = 17


_NAMED_JOINTS = {joint.name.lower(): int(joint) for joint in Joint} | {
    "left_hand": Joint.LEFT_ARM + 3,
    "right_hand": Joint.RIGHT_ARM + 3,
    "left_foot": Joint.LEFT_LEG + 3,
    "right_foot": Joint.RIGHT_LEG + 3,
}
# The name of each joint, by which an object can be attached to it.
NODES = [next((name for name, at in _NAMED_JOINTS.items() if at == joint), "") for joint in range(Joint.RIGHT_LEG + 4)]


class Eyes(IntEnum):
    OPEN = 0
    SHUT = 1
    HAPPY = 2
    DAZED = 3


def _ball(color: str, radii: Vec, centre: Vec = (0, 0, 0), detail: int = 2) -> Mesh:
    return Mesh.sphere(1, detail=detail).scaled(radii).moved(centre).colored(color)


def _rod(color: str, radius: float, length: float) -> Mesh:
    """Hanging from the origin."""
    return Mesh.capsule(radius, length, (0, -length / 2, 0), detail=2).colored(color)


def _band(color: str, radius: float, height: float, centre: Vec, top: float | None = None) -> Mesh:
    return Mesh.cylinder(radius, height, centre, top=top, sides=12).smooth().colored(color)


def _pair(left: Mesh) -> Mesh:
    return left + left.scaled((-1, 1, 1))


def _eyes() -> geo.Part:
    def stroke(length: float, degrees: float, x: float = 0) -> Mesh:
        return _ball(_GLOW, (length, 2, 2), detail=1).rotated(_Z, degrees).moved((x, 0, 0))

    shapes = {
        Eyes.OPEN: _ball(_GLOW, (4.8, 8, 2.5)) + _ball("white", (2, 2.6, 1.5), (0.8, 3.2, 1.6), 1),
        Eyes.SHUT: stroke(7, 0),
        Eyes.HAPPY: stroke(6, 50, -3) + stroke(6, -50, 3),
        Eyes.DAZED: stroke(8, 45) + stroke(8, -45),
    }
    return geo.switch(*(_pair(eye.rotated(_Y, 11).moved((9.5, 27, 32.8))).glowing() for eye in shapes.values()))


def _head(finish: Finish) -> geo.Part:
    ear = (_band(_COAT, 12, 8, (0, 33, 0), 10) + _ball(_TRIM, (5.5, 3, 5.5), (0, 37, 0), 1)).rotated(_Z, -90)
    glass = Mesh.capsule(1, 0, detail=5).rotated(_X, 90).scaled((25, 17, 12)).colored(_VISOR)
    frame = Mesh.torus(1, 0.085, detail=5).rotated(_X, 90).scaled((25.5, 17.5, 60)).colored(_SHELL)
    visor = (glass + frame).moved((0, 26, 22))
    skull = _ball(_SHELL, (34, 28, 30), (0, 27, 0), 4)
    antenna = _rod(_BOOT, 1.8, 16).moved((0, 16, 0)) + _ball(_TRIM, (6, 6, 6), (0, 19, 0)).glowing()
    return geo.joint(
        (0, 32, 0),
        finish(skull + _pair(ear.moved((0, 26, 0)))) + visor,
        _eyes(),
        geo.joint((0, 53, -3), finish(antenna)),
    )


def _key(finish: Finish) -> geo.Part:
    bows = _pair(Mesh.torus(8.5, 3.4, (11, 0, -22), detail=3)).colored(_TRIM)
    return geo.joint((0, 12, -18), finish(_rod(_TRIM, 3.5, 22).rotated(_X, 90) + bows))


def _limb(root: Vec, upper: Mesh, length: float, lower: Mesh, rest: float, end: Mesh) -> geo.Part:
    bend = geo.joint((0, -length, 0), lower, geo.joint((0, -rest, 0), end))
    return geo.joint(root, geo.joint((0, 0, 0), upper, bend))


def _arm(side: int, finish: Finish) -> geo.Part:
    upper = _ball(_COAT, (9.5, 9.5, 9.5)) + _rod(_COAT, 6.5, _UPPER_ARM)
    lower = _rod(_COAT, 6, _FOREARM - 4) + _band(_TRIM, 8.2, 5, (0, 3 - _FOREARM, 0))
    mitten = _ball(_SHELL, (9.5, 11, 10.5), (0, -8, 0)) + _ball(_SHELL, (4.5, 5.5, 5), (-4 * side, -5, 9), 1)
    return _limb((27 * side, 21, 0), finish(upper), _UPPER_ARM, finish(lower), _FOREARM, finish(mitten))


def _leg(side: int, finish: Finish) -> geo.Part:
    shin = _rod(_BOOT, 7, SHIN) + _band(_SHELL, 9, 5, (0, 6 - SHIN, 0), 10)
    boot = _ball(_COAT, (11.5, 10, 17), (0, -1.5, 5)) + _band(_SHELL, 12, 4, (0, 2 - SOLE, 3.5)).scaled((1, 1, 1.45))
    return _limb((13 * side, -HIP_DROP, 0), finish(_rod(_BOOT, 8, THIGH)), THIGH, finish(shin), SHIN, finish(boot))


def _wings() -> Mesh:
    def feather(number: int) -> Mesh:
        length = 46 - 7 * number
        quill = _ball(_TRIM if number == 3 else "white", (length, 9, 3), (length, 0, 0))
        return quill.rotated(_Z, 30 - 19 * number)

    return _pair((feather(0) + feather(1) + feather(2) + feather(3)).rotated(_Y, 18).moved((10, 22, -20)))


def _finish_of(caps: int) -> Finish:
    if caps & Power.VANISH_CAP:
        return lambda mesh: mesh.colored("#aab4c866" if caps & Power.METAL else "#9be3ff66")
    if caps & Power.METAL:
        return lambda mesh: mesh.colored("#9aa6bd")
    return lambda mesh: mesh


@functools.cache
def layout(caps: int) -> Script:
    """Its joints are in the order of `Joint`, and its subject's `look` is one of `Eyes`. `caps` has bits of `Power`."""
    finish = _finish_of(caps)
    dial = (_band(_SHELL, 11, 6, (0, 20, 0), 10) + _ball(_GLOW, (5.5, 2.5, 5.5), (0, 23, 0)).glowing()).rotated(_X, 90)
    scarf = Mesh.torus(17, 6, (0, 31, 0), detail=3).colored(_TRIM)
    trunk = _ball(_COAT, (26, 25, 22), (0, 11, 0), 3) + dial.moved((0, 11, 0)) + scarf
    trunk = finish(trunk + _wings() if caps & Power.WING else trunk)
    chest = geo.joint((0, -12, 0), trunk, _head(finish), _key(finish), _arm(1, finish), _arm(-1, finish))
    hips = geo.joint(
        (0, MIDDLE, 0), finish(_ball(_BOOT, (23, 16, 20), (0, -17, 0), 3)), chest, _leg(1, finish), _leg(-1, finish)
    )
    return geo.layout(f"pip_geo_{caps}" if caps else "pip_geo", with_shadow_and_hands(hips))


def with_shadow_and_hands(*body: Any) -> geo.Part:
    """Any body as the character's: with its shadow, and a place for what it carries."""
    hands = make("GEO_HELD_OBJECT", 0, 0, 4 * 60, 4 * 72, None)
    return geo.group(make("GEO_SHADOW", PLAYER_SHADOW, 125, 104), *body, hands)
