"""The paintings in the hub, which lead to the courses."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

import quarterstep as qs
from quarterstep import Mesh, geo, library
from quarterstep.demo.courses import Course
from quarterstep.demo.land import Point, add_solid
from quarterstep.demo.palette import BRASS, CREAM, GOLD, INK, PAVING
from quarterstep.demo.props import X, Y, drum, joined, stood

PICTURES = Path(__file__).parent / "paintings"

_WIDTH, _HEIGHT, _DEPTH, _SILL = 720, 540, 340, 110
_FLOORS = "painting_warp_d3", "painting_warp_d6", "painting_warp_d9"


def _star(radius: float, color: str) -> Mesh:
    points = [(math.tau * n / 10, radius * (0.48 if n % 2 else 1)) for n in range(10)]
    return (
        Mesh.prism([(out * math.sin(a), out * math.cos(a)) for a, out in points], 0, 14).rotated(X, -90).colored(color)
    )


class Badge(library.Scenery):
    """A star's outline, which is filled in once the star is won."""

    title = qs.field("")
    model = geo.switch(_star(52, INK), _star(62, GOLD).glowing())

    def start(self, world: qs.World) -> None:
        self.look = self.title in world.progress.get("stars", ())


class Ripple(library.Thing):
    """A ring that spreads over a canvas."""

    model = Mesh.torus(100, 2, detail=6).rotated(X, 90).colored((1, 1, 1, 0.7)).glowing()

    def update(self, world: qs.World) -> None:
        self.scale = 0.3 + 0.11 * self.timer
        if self.timer > 20:
            self.remove()


class Canvas(library.Thing):
    """Holds whoever has jumped through it, and ripples, while the floor behind it does the warping."""

    entry = qs.field((0, 0, 0))
    wake_range = 1500

    def update(self, world: qs.World) -> None:
        x, y, z = self.to_own(world.player.position)
        if not self.action and abs(x) < _WIDTH / 2 and -_DEPTH < z < 0 and -10 < y < _HEIGHT:
            self.action, self.holds_player, self.entry = 1, True, (x, y + 80, 12)
            world.emit("warp", self.to_world(self.entry))
        elif self.action:
            world.player.move_to(self.to_world((self.entry[0], y, max(z - 30, -_DEPTH / 2))))
            world.player.speed = 0
            if self.timer % 7 == 0:
                self.spawn(Ripple, self.entry)


def _alcove() -> Mesh:
    """The room behind a canvas, which faces +z from the origin."""
    top, middle = _SILL + _HEIGHT, -_DEPTH / 2
    sides = (Mesh.box((110, top, _DEPTH), (side * (_WIDTH / 2 + 55), top / 2, middle)) for side in (-1, 1))
    back = Mesh.box((_WIDTH + 220, top, 60), (0, top / 2, -_DEPTH - 30))
    return joined([*sides, back, Mesh.box((_WIDTH + 220, 170, _DEPTH + 60), (0, top + 85, middle - 30))])


def _trimmings(color: str) -> Mesh:
    top, centre = _SILL + _HEIGHT, _SILL + _HEIGHT / 2
    rails = [Mesh.box((_WIDTH + 90, 50, 40), (0, y, 10)) for y in (_SILL - 20, top + 20)]
    rails += [Mesh.box((50, _HEIGHT, 40), (side * (_WIDTH / 2 + 20), centre, 10)) for side in (-1, 1)]
    knobs = [
        drum(52, 0, 44, BRASS, sides=4, narrowing=0.4).rotated(Y, 45).rotated(X, 90).moved((x, y, 20))
        for x in (-_WIDTH / 2 - 20, _WIDTH / 2 + 20)
        for y in (_SILL - 20, top + 20)
    ]
    return joined([joined(rails).colored(GOLD), *knobs, _roof().colored(color)])


def _roof() -> Mesh:
    gable = Mesh.prism([(-_WIDTH / 2 - 190, 0), (_WIDTH / 2 + 190, 0), (0, 230)], -50, _DEPTH + 110)
    return gable.rotated(X, -90).moved((0, _SILL + _HEIGHT + 170, 0))


def add_painting(level: qs.Level, number: int, course: Course, at: Point, yaw: float, color: str) -> None:
    """Add a pavilion with a course's painting, and the entrance in front of it to which the course leads back."""

    def placed(offset: Point) -> list[int]:
        turn, (x, y, z) = math.radians(yaw), offset
        turned = x * math.cos(turn) + z * math.sin(turn), y, z * math.cos(turn) - x * math.sin(turn)
        return [round(part) for part in np.add(at, turned)]

    sill = Mesh.box((_WIDTH, _SILL, _DEPTH), (0, _SILL / 2, -_DEPTH / 2))
    step = Mesh.box((_WIDTH + 220, 36, 240), (0, 18, 120))
    canvas = Mesh.box((_WIDTH, _HEIGHT, 4), (0, _SILL + _HEIGHT / 2, 0))
    with Image.open(PICTURES / f"{course.key}.jpg") as picture:
        seen = canvas.textured(picture).glowing() + (_alcove() + sill).colored(CREAM) + step.colored(PAVING[1])
    level.add(stood(seen + _trimmings(color), at, yaw=yaw), solid=False)
    add_solid(level, stood(_alcove() + step + _roof(), at, yaw=yaw))
    add_solid(level, stood(sill, at, yaw=yaw), surface=_FLOORS[number])

    level.add_level(course.name, lambda: qs.load(f"demo:{course.key}"))
    level.add_painting(number, (course.name, ""))
    level.add_object(Canvas, placed((0, _SILL, 0)), yaw=yaw)
    level.add_entrance(course.key, placed((0, 0, 520)), yaw=yaw + 180)
    for place, title in enumerate(course.stars):
        across = 150 * (place - (len(course.stars) - 1) / 2)
        level.add_object(Badge, placed((across, _SILL + _HEIGHT + 105, 16)), yaw=yaw, title=title)
