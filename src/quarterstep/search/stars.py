"""The stars that a game has, and the levels that lead to each."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from quarterstep import library
from quarterstep.errors import QuarterstepError, suggest
from quarterstep.files import is_file, read_text
from quarterstep.level.area import draft_of
from quarterstep.level.definitions import EntranceName
from quarterstep.level.draft import Draft
from quarterstep.library.stars import SetStar
from quarterstep.library.thing import every
from quarterstep.objects.scripted import Scripted, blueprint_of
from quarterstep.script.names import WarpId
from quarterstep.search.goals import NOT_PLACED, LevelGoal, StarGoal
from quarterstep.search.sensing import is_own
from quarterstep.world import tools
from quarterstep.world.frame import Frame
from quarterstep.world.world import World

_SETTING_UP_TICKS = 2


class ListedStar(NamedTuple):
    goal: StarGoal
    way: tuple[LevelGoal, ...] = ()  # Into each of the levels that lead to its own.


class StarList:
    """Those of a world's level, in all its areas; and with `onward`, those of the game's levels that it leads on to.

    A hub, to which success leads and which leads back, is left out. So are the other levels of a modder's project.
    """

    def __init__(self, world: World, *, onward: bool) -> None:
        draft = draft_of(tools.level_of(world))
        self.doors: set[int] = set()  # How many stars each door wants.
        self._world = world
        self._stars: dict[str, ListedStar] = {}
        self._ways: dict[str, tuple[LevelGoal, ...]] = {world.level_name: ()}
        self._drafts = {world.level_name: draft} if onward else {}
        self._unseen = [world.level_name]
        self._sources = {path for path in draft.files() if path.suffix == ".py"}

    def find(self, title: str) -> ListedStar:
        """No more levels are opened than need be. Capitals do not matter."""
        while True:
            if known := [name for name in self._stars if name.casefold() == title.casefold()]:
                return self._stars[title if title in known else known[0]]
            if not self._unseen:
                break
            self._survey(self._unseen.pop(0))
        if title and self._is_in_the_code(title):
            return ListedStar(StarGoal(title))
        hint = suggest(title, self._stars) or ("--all-stars tells of each" if self._stars else "it places none")
        raise QuarterstepError(f"{self._world.level_name!r} has no star with the title {title!r}", hint=hint)

    def find_or_assume(self, title: str) -> ListedStar:
        """One that is known to be there."""
        return {star.goal.title: star for star in self.find_all()}.get(title, ListedStar(StarGoal(title)))

    def find_all(self) -> list[ListedStar]:
        while self._unseen:
            self._survey(self._unseen.pop(0))
        return list(self._stars.values())

    def _is_in_the_code(self, title: str) -> bool:
        """A game's own code may make a star during play."""
        texts = (read_text(path) for path in self._sources if is_file(path))
        return any(f"{quote}{title}{quote}" in text for text in texts for quote in "'\"")

    def _survey(self, name: str) -> None:
        stars, exits, successes = list[StarGoal](), dict[str, LevelGoal](), set[str]()
        for world in tools.worlds_in_each_area(self._world, name):
            for _ in range(_SETTING_UP_TICKS):
                world.step()
            self.doors |= {door.stars for door in every(world, library.Door) if door.stars}
            behaviors = {type(thing) for thing in every(world, Scripted)}
            self._sources |= {Path(blueprint_of(each).defined_at.path) for each in behaviors if is_own(each)}
            exits |= {goal.name: goal for goal in _exits_of(world)}
            successes.add(_level_after_success(world))
            stars += _stars_in(world)
        for goal in sorted(stars, key=lambda goal: goal.title):
            self._stars.setdefault(goal.title, ListedStar(goal, self._ways[name]))
        for other in _joined_to(self._drafts[name]) if self._drafts else ():
            is_hub = other.name in successes and name in (*other.builders, *(each.name for each in other.joined))
            if other.name not in self._ways and not is_hub:
                self._drafts[other.name] = other
                self._ways[other.name] = (*self._ways[name], exits.get(other.name, LevelGoal(other.name)))
                self._unseen.append(other.name)


def _joined_to(draft: Draft) -> list[Draft]:
    return [*draft.joined, *(build() for build in draft.builders.values())]


def _level_after_success(world: World) -> str:
    node = Frame(world).areas[world.area].nodes.get(WarpId.SUCCESS)
    level = node.level if node else None
    return level.level if isinstance(level, EntranceName) else str(level or "")


def _exits_of(world: World) -> Iterator[LevelGoal]:
    """The later of two ways to a level is the better."""
    for star in every(world, library.Star):
        if star.exits and not star.hidden:
            yield LevelGoal(_level_after_success(world), star.position, world.area)
    for warp in every(world, library.Warp):
        if isinstance(warp.to, tuple):
            yield LevelGoal(warp.to[0], warp.position, world.area)


def _stars_in(world: World) -> Iterator[StarGoal]:
    """This breaks its boxes, to see what is in them."""
    for star in every(world, library.Star):
        tokens = star._set if isinstance(star, SetStar) else ""
        origin = tools.origin_of(world, star)
        yield StarGoal(star.title, star.position, world.area, origin, tokens, is_made_in_play=origin == NOT_PLACED)
    for box in every(world, library.Box):
        if not box.alive or box.contents is None:
            continue
        known, position, origin = every(world, library.Star), box.position, tools.origin_of(world, box)
        box.burst(world)
        if released := [star for star in every(world, library.Star) if star not in known]:
            world.step()
            yield StarGoal(released[0].title, position, world.area, origin)
