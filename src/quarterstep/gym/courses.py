"""Courses made from a seed: islands over lava, with coins, beetles, lifts and a star at the end."""

import random
from typing import NamedTuple

from quarterstep.assets.mesh import Mesh
from quarterstep.errors import integer, number
from quarterstep.gym.behaviors import Beetle, Coin, Lift
from quarterstep.level.level import Level
from quarterstep.library import Star
from quarterstep.numeric.vectors import Vec

GROUNDS = ("#7ccb58", "#8fd0a0", "#f2dfa6", "#c9b8e8", "#f4f8ff")
STONE, WOOD = "#b9aeb2", "#d9a566"
COIN_HEIGHT = 20

_LINKS = ("bridge", "bridge", "gap", "lift", "ferry")
_LAVA_DEPTH = 700  # Below the first island.
_LAVA_REACH = 20_000
_LIFT_GAP = 420  # A lift is 400 square.


class Dice:
    """Only `random.random` is promised to give the same numbers in every version of Python."""

    def __init__(self, what: str, seed: int, difficulty: float) -> None:
        self.seed = integer("seed", seed, 0, 2**63)
        self.difficulty = number("difficulty", difficulty, 0, 1)
        self.share = random.Random(f"{what} {self.seed}").random

    def between(self, low: float, high: float) -> int:
        """A whole number, which can be either end."""
        return round(low) + int(self.share() * (round(high) - round(low) + 1))

    def pick(self, choices: tuple[str, ...]) -> str:
        return choices[self.between(0, len(choices) - 1)]

    def scaled(self, easiest: float, hardest: float) -> int:
        return round(easiest + (hardest - easiest) * self.difficulty)


class _Island(NamedTuple):
    x: int
    top: int
    z: int
    half: int  # Of its side.

    def at(self, way: tuple[int, int], distance: float, rise: float = 0) -> Vec:
        return self.x + way[0] * distance, self.top + rise, self.z + way[1] * distance


def generate_course(seed: int, *, difficulty: float = 0.5) -> Level:
    """Islands over lava, joined by bridges, gaps, lifts and ferries. They have coins and beetles, and the last a star.

    The same arguments always give the same level. A `difficulty` from 0 to 1 adds islands and beetles, narrows the
    bridges and widens the gaps.
    """
    dice = Dice("course", seed, difficulty)
    level, color = Level(f"course {dice.seed}"), dice.pick(GROUNDS)
    level.set_sky(dice.pick(("day", "sunset")))
    links = [dice.pick(_LINKS) for _ in range(dice.scaled(2, 6))]
    links[dice.between(0, 1)] = "lift"
    islands, way = [_Island(0, 0, 0, dice.between(550, 750))], (0, 1)
    for link in links:
        # It never goes back along z, nor sideways twice running, and so cannot cross itself.
        way = (0, 1) if way[0] or dice.share() < 0.4 else (2 * dice.between(0, 1) - 1, 0)
        islands.append(_join(level, dice, islands[-1], way, link))
    for place, island in enumerate(islands):
        side, height = 2 * island.half, island.top + _LAVA_DEPTH
        level.add(Mesh.box((side, height, side), island.at(way, 0, -height / 2)).colored(color, chequer=True))
        _furnish(level, dice, island, beetles=dice.between(1, dice.scaled(1, 2)) if place % 2 else 0)
    level.add_object(Star, islands[-1].at(way, 0, 60), name="Goal")
    level.set_start((0, 0, 0), yaw=dice.between(0, 359))
    _add_lava(level, islands)
    return level


def _join(level: Level, dice: Dice, last: _Island, way: tuple[int, int], link: str) -> _Island:
    """Add a link from an island's edge, and give the island that it leads to."""
    gap, rise = {
        "bridge": (dice.between(500, 800), dice.between(-50, 200)),
        "gap": (dice.between(150, dice.scaled(200, 400)), dice.between(-50, 80)),
        "lift": (_LIFT_GAP, dice.between(400, 600)),
        "ferry": (dice.between(1000, 1300), 0),
    }[link]
    half, edge = dice.between(550, 750), last.half
    if link == "bridge":
        path = [last.at(way, edge), last.at(way, edge + gap, rise)]
        level.add(Mesh.ribbon(path, dice.scaled(500, 220), detail=1).colored(WOOD))
    elif link != "gap":
        ends = last.at(way, edge + _LIFT_GAP / 2), last.at(way, edge + gap - _LIFT_GAP / 2, rise)
        level.add_object(Lift, ends[0], to=ends[1], clock=dice.between(0, 200))
    level.add_object(Coin, last.at(way, edge + gap / 2, rise / 2 + (120 if link == "gap" else COIN_HEIGHT)))
    x, top, z = map(round, last.at(way, edge + gap + half, rise))
    return _Island(x, top, z, half)


def _furnish(level: Level, dice: Dice, island: _Island, beetles: int) -> None:
    """Things go in the eight cells round an island's middle, one to a cell. A block has a corner, out of the way."""
    cells = [(x, z) for x in (-1, 0, 1) for z in (-1, 0, 1) if x or z]
    cells.sort(key=lambda _: dice.share())
    spacing, coins = 0.6 * island.half, dice.between(3, 4)
    for place, (across, along) in enumerate(cells[: coins + beetles]):
        x = round(island.x + across * spacing) + dice.between(-60, 60)
        z = round(island.z + along * spacing) + dice.between(-60, 60)
        if place >= coins:
            level.add_object(Beetle, (x, island.top, z), yaw=dice.between(0, 359), roam=island.half / 2)
            continue
        height = dice.between(100, 180) if place == 0 and across and along else 0
        if height:
            level.add(Mesh.box((240, height, 240), (x, island.top + height / 2, z)).colored(STONE))
        level.add_object(Coin, (x, island.top + height + COIN_HEIGHT, z))


def _add_lava(level: Level, islands: list[_Island]) -> None:
    """It is only seen. A fall ends just under it, where a death plane takes the character."""
    xs, zs = [island.x for island in islands], [island.z for island in islands]
    outline = [
        (x, z)
        for x in (min(xs) - _LAVA_REACH, max(xs) + _LAVA_REACH)
        for z in (min(zs) - _LAVA_REACH, max(zs) + _LAVA_REACH)
    ]
    sheet = Mesh([(x, 0, z) for x, z in outline], [(0, 1, 2), (2, 1, 3)])
    level.add(sheet.colored("#e8581c", chequer=True).glowing(), at=(0, -_LAVA_DEPTH, 0), solid=False)
    level.add(sheet, at=(0, -_LAVA_DEPTH - 2048, 0), surface="death_plane", visible=False)
