"""The options that commands share, and the level and the world that they describe."""

import contextlib
import functools
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from quarterstep.errors import QuarterstepError, number, triple, warn
from quarterstep.importers.loading import load
from quarterstep.importers.python_file import blame
from quarterstep.importers.surface_mapping import names_a_surface
from quarterstep.level.content import StartPoint
from quarterstep.level.level import Level
from quarterstep.level.survey import inert_behaviors
from quarterstep.world import tools
from quarterstep.world.frame import Frame
from quarterstep.world.world import World

_MOST_WARNINGS = 20


class RulesOption(StrEnum):
    CLASSIC = "classic"
    HACKER = "hacker"
    COOP = "coop"
    FREE = "free"


class GravityOption(StrEnum):
    DOWN = "down"
    SURFACE = "surface"


def _shared(help: str, metavar: str | None = None) -> Any:
    return typer.Option(help=help, metavar=metavar, rich_help_panel="The level")


_LEVEL_HELP = "A folder; a collision.inc.c, .glb, .gltf, .obj or .py file; demo, demo:COURSE or playground."
HeadingOption = Annotated[
    float | None, typer.Option(metavar="DEG", help="Fix the camera in the character's frame; 0 looks along +z.")
]


@dataclass(frozen=True)
class Opening:
    """Which level, and how to open it."""

    level: Annotated[str, typer.Argument(metavar="LEVEL", help=_LEVEL_HELP)] = "demo"
    rules: Annotated[RulesOption | None, _shared("By default its project's own for C source, and free for meshes.")] = (
        None
    )
    bounds: Annotated[int | None, _shared("The classic bounds: 8192, 16384 or 32768.", "N")] = None
    scale: Annotated[float | None, _shared("Engine units per unit of the file. The character is 160 tall.", "N")] = None
    gravity: Annotated[GravityOption | None, _shared("With 'surface', the level pulls toward its own surface.")] = None
    start: Annotated[str | None, _shared("Where the feet start, in engine units.", "X,Y,Z")] = None
    yaw: Annotated[float | None, _shared("The facing at the start: 0 is +z and 90 is +x.", "DEG")] = None
    area: Annotated[int | None, _shared("By default the level's first; for info and check, all.", "N")] = None
    act: Annotated[int, _shared("From 1 to 6. It chooses the objects.", "N")] = 1
    base: Annotated[Path | None, _shared("A source tree of the game, for what a mod lacks.", "FOLDER")] = None
    surface: Annotated[list[str] | None, _shared("Play a project's own surface type as one of ours.", "NAME=TYPE")] = (
        None
    )
    terrain: Annotated[str | None, _shared("For a collision file or a mesh: snow, sand, slide...", "TYPE")] = None

    def load(self) -> Level:
        rules, gravity = self.rules and self.rules.value, self.gravity and self.gravity.value
        symbols = dict(map(_parse_surface, self.surface or ()))
        return load(
            self.level,
            rules=rules,
            bounds=self.bounds,
            scale=self.scale,
            gravity=gravity,
            symbols=symbols,
            base=self.base,
            terrain=self.terrain,
        )

    def world(self) -> World:
        """What is amiss in the level is told on standard error."""
        position = None if self.start is None else parse_point("--start", self.start)
        level = self.load()
        for warning in level.warnings[:_MOST_WARNINGS]:
            warn(warning)
        if len(level.warnings) > _MOST_WARNINGS:
            warn(f"and {len(level.warnings) - _MOST_WARNINGS} more")
        world = World(level, area=self.area, act=self.act)
        if inert := sum(each.objects for each in inert_behaviors(Frame(world).areas.values())):
            warn(f"{inert} objects have no working behaviour; `quarterstep info` lists them")
        if position is not None or self.yaw is not None:
            start = StartPoint(position or world.player.position, number("--yaw", self.yaw or 0))
            tools.choose_start(world, start)
        return world


def on_a_level(command: Callable[..., None], *, demo: bool = False, without: tuple[str, ...] = ()) -> Any:
    """Turn a command's first parameter, an `Opening`, into the argument and options that it stands for.

    With `demo` the level may be left out.
    """
    level, *shared = (each for name, each in inspect.signature(Opening).parameters.items() if name not in without)
    level = level if demo else level.replace(default=level.empty)
    own = list(inspect.signature(command).parameters.values())[1:]

    @functools.wraps(command)
    def call(**given: Any) -> None:
        opening = Opening(**{each.name: given.pop(each.name) for each in (level, *shared)})
        with _blaming(opening.level):
            command(opening, **given)

    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (level, *own, *shared)]
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in parameters}
    return call


def parse_point(option: str, text: str) -> tuple[float, float, float]:
    try:
        return triple(option, [float(part) for part in text.strip("()[] ").split(",")])
    except ValueError:
        raise QuarterstepError(
            f"{option} must be three numbers, not {text!r}", hint=f"write {option}=0,500,-200"
        ) from None


def _parse_surface(text: str) -> tuple[str, str]:
    name, _, ours = (part.strip() for part in text.partition("="))
    if not names_a_surface(name) or not ours:
        hint = "write --surface SURFACE_ACID=lava, or for a number --surface 0x06=ice"
        raise QuarterstepError(f"--surface must be a surface type and one of ours, not {text!r}", hint=hint)
    return name, ours


@contextlib.contextmanager
def _blaming(level: str) -> Iterator[None]:
    """Report an exception that passed through a Python level's own callbacks at the line of that file."""
    try:
        yield
    except Exception as error:
        blamed = blame(error, Path(level))
        if blamed.where and blamed.where.line:
            raise blamed from None
        raise
