"""Planets made from a seed, with coins, beetles, and towers that have lifts."""

import math
from collections.abc import Iterator

from quarterstep.assets.mesh import Mesh
from quarterstep.gravity import Point
from quarterstep.gym.behaviors import Beetle, Coin, Lift
from quarterstep.gym.courses import COIN_HEIGHT, GROUNDS, STONE, Dice
from quarterstep.level.level import Level
from quarterstep.library import Star
from quarterstep.numeric.vectors import Vec

_DETAIL = 6
_TOWER_RADIUS = 220
_SUNK = 150  # What stands on the planet goes this far into it.
_LIFT_DISTANCE = _TOWER_RADIUS + 230  # From the tower's axis.
_TOWER_ROOM, _ROOM = 850, 330  # That a tower with its lift keeps clear; and anything else.
_NORTH = (0.0, 1.0, 0.0)


def generate_planet(seed: int, *, difficulty: float = 0.5) -> Level:
    """A ball with its own gravity, coins, beetles and rocks. Lifts go up its towers, one of which has a star.

    The same arguments always give the same level. A `difficulty` from 0 to 1 adds to its size, towers and beetles.
    """
    dice = Dice("planet", seed, difficulty)
    level, radius = Level(f"planet {dice.seed}"), dice.between(1100, dice.scaled(1200, 1800))
    level.set_sky("space")
    level.add(Mesh.sphere(radius, detail=_DETAIL).colored(dice.pick(GROUNDS), chequer=True))
    level.add_gravity(Point(distant=radius))
    level.set_start((0, radius, 0), yaw=dice.between(0, 359))
    taken = [(_NORTH, _ROOM)]
    for place, up in enumerate(_spots(dice, radius, taken, dice.scaled(1, 3), _TOWER_ROOM)):
        _add_tower(level, dice, radius, up, Coin if place else Star)
    for up in _spots(dice, radius, taken, dice.scaled(1, 5), _ROOM):
        level.add_object(Beetle, _above(up, radius), yaw=dice.between(0, 359))
    for place, up in enumerate(_spots(dice, radius, taken, dice.between(16, 20), _ROOM)):
        height = dice.between(100, 180) if place < 3 else 0
        if height:
            level.add(_column(up, radius, height, 150))
        level.add_object(Coin, _above(up, radius + height + COIN_HEIGHT))
    return level


def _spots(dice: Dice, radius: int, taken: list[tuple[Vec, int]], count: int, room: int) -> Iterator[Vec]:
    """Directions from the middle, each clear of those that are taken. The start is kept well clear."""
    while count:
        x, y, z = (dice.between(-1000, 1000) for _ in range(3))
        size = math.sqrt(x * x + y * y + z * z)
        if not 200 < size <= 1000 or y > 0.85 * size:
            continue
        up = x / size, y / size, z / size
        if all(radius * _chord(up, other) > max(room, its_room) for other, its_room in taken):
            taken.append((up, room))
            count -= 1
            yield up


def _add_tower(level: Level, dice: Dice, radius: int, up: Vec, prize: type[Coin | Star]) -> None:
    height, (aside, _) = dice.between(600, 800), _across(up)
    level.add(_column(up, radius, height, _TOWER_RADIUS))
    level.add_object(prize, _above(up, radius + height + 60), name="Goal" if prize is Star else "")
    x, y, z = (radius * part + _LIFT_DISTANCE * side for part, side in zip(up, aside, strict=True))
    size = math.sqrt(x * x + y * y + z * z)
    foot = _above((x / size, y / size, z / size), radius + 30)
    top = [round(part + (height + 30) * rise) for part, rise in zip(foot, up, strict=True)]
    level.add_object(Lift, foot, to=tuple(top), clock=dice.between(0, 200))


def _column(up: Vec, radius: int, height: int, half: int) -> Mesh:
    """A square one, whose corners are whole numbers so that it is the same on every platform."""
    first, second = _across(up)
    box = Mesh.box((2, height + _SUNK, 2), (0, radius + (height - _SUNK) / 2, 0)).triangles.reshape(-1, 3)
    corners = box[:, :1] * half * first + box[:, 1:2] * up + box[:, 2:] * half * second
    return Mesh(corners.round(), [(corner, corner + 1, corner + 2) for corner in range(0, len(box), 3)]).colored(STONE)


def _across(up: Vec) -> tuple[Vec, Vec]:
    """The x and z of right-handed axes whose y is `up`."""
    x, y, z = up
    a, b, c = (y, -x, 0.0) if abs(z) < 0.9 else (0.0, z, -y)
    size = math.sqrt(a * a + b * b + c * c)
    a, b, c = a / size, b / size, c / size
    return (a, b, c), (b * z - c * y, c * x - a * z, a * y - b * x)


def _above(up: Vec, distance: float) -> Vec:
    return round(up[0] * distance), round(up[1] * distance), round(up[2] * distance)


def _chord(first: Vec, second: Vec) -> float:
    x, y, z = (a - b for a, b in zip(first, second, strict=True))
    return math.sqrt(x * x + y * y + z * z)
