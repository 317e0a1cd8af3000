"""The list of courses and their stars, and what they all have."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import quarterstep as qs
from quarterstep import library
from quarterstep.demo.land import Point, curve

HUB, SAVE = "lantern_isle", "demo"
HUB_STAR = "The Keeper's Climb"


class Course(NamedTuple):
    key: str  # It is loaded as `demo:key`, and the hub has an entrance of this name.
    name: str
    stars: tuple[str, ...]


MOUNTAIN = Course(
    "mountain",
    "mount_whirligig",
    ("Over the Sinking Sands", "Down in the Lagoon", "Where the Sails Turn", "The Helter-Skelter Race"),
)
PLANETS = Course("planets", "the_orrery", ("Red Sprinkles", "Heart of the Geode", "Catch the Moon"))
FOUNDRY = Course("foundry", "topsy_foundry", ("Against the Clock", "The Furnace Door"))
COURSES = MOUNTAIN, PLANETS, FOUNDRY
STARS = HUB_STAR, *(title for course in COURSES for title in course.stars)


def begin(course: Course, *, pipe: Point, **options: Any) -> qs.Level:
    """A course's level, with its ways back to the hub: a pipe, and any star that `exits`."""
    level = qs.Level(course.name, **options)
    level.keep_progress(SAVE)
    level.add_level(HUB, lambda: qs.load("demo"))
    level.on_success((HUB, course.key))
    level.add_object(library.Pipe, pipe, to=(HUB, course.key))
    return level


def add_coins(level: qs.Level, places: Iterable[Sequence[float]], kind: Any = library.Coin) -> None:
    for number, place in enumerate(places):
        level.add_object(kind, [round(part) for part in place], yaw=25 * number)


def add_trail(level: qs.Level, points: Sequence[Point], steps: int) -> None:
    """Add coins along a curve, with `steps` from each point to the next."""
    add_coins(level, curve(points, steps))


def add_sign(level: qs.Level, at: Point, text: str, yaw: float = 180) -> None:
    level.add_object(library.Sign, at, yaw=yaw, text=text, reach=330)
