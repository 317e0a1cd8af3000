"""The options that commands share, and the world that they describe."""

import contextlib
import sys
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from quarterstep.errors import QuarterstepError, number, triple
from quarterstep.level.content import StartPoint
from quarterstep.level.loading import load
from quarterstep.level.python_file import blame
from quarterstep.level.survey import inert_behaviors
from quarterstep.world.world import World


class Rules(StrEnum):
    CLASSIC = "classic"
    FREE = "free"


class Gravity(StrEnum):
    DOWN = "down"
    SURFACE = "surface"


LevelArgument = Annotated[
    str,
    typer.Argument(
        metavar="LEVEL",
        help="A folder; a collision.inc.c, .glb, .gltf, .obj or .py file; demo, demo:COURSE or playground.",
    ),
]
RulesOption = Annotated[Rules | None, typer.Option(help="By default classic for collision files, and free for meshes.")]
BoundsOption = Annotated[int | None, typer.Option(help="The classic bounds: 8192, 16384 or 32768.")]
ScaleOption = Annotated[
    float | None, typer.Option(help="Engine units per unit of the file. The character is 160 tall.")
]
GravityOption = Annotated[Gravity | None, typer.Option(help="With 'surface', the level pulls toward its own surface.")]
StartOption = Annotated[str | None, typer.Option(metavar="X,Y,Z", help="Where the feet start, in engine units.")]
YawOption = Annotated[float | None, typer.Option(metavar="DEG", help="The facing at the start: 0 is +z and 90 is +x.")]
AreaOption = Annotated[int | None, typer.Option(metavar="N", help="The area to start in; by default the level's own.")]
ActOption = Annotated[int, typer.Option(metavar="N", help="The act, from 1 to 6, which chooses the objects.")]
HeadingOption = Annotated[
    float | None, typer.Option(metavar="DEG", help="Fix the camera in the character's frame; 0 looks along +z.")
]


def open_world(
    path: str,
    rules: Rules | None = None,
    bounds: int | None = None,
    scale: float | None = None,
    gravity: Gravity | None = None,
    start: str | None = None,
    yaw: float | None = None,
    area: int | None = None,
    act: int = 1,
) -> World:
    position = None if start is None else parse_point("--start", start)
    level = load(path, rules=rules and rules.value, bounds=bounds, scale=scale, gravity=gravity and gravity.value)
    for warning in level.warnings[:20]:
        print(f"warning: {warning}", file=sys.stderr)
    if len(level.warnings) > 20:
        print(f"warning: and {len(level.warnings) - 20} more", file=sys.stderr)
    world = World(level, area=area, act=act)
    if inert := sum(each.objects for each in inert_behaviors(world._director.definitions.areas.values())):
        print(f"warning: {inert} objects have no working behaviour; `quarterstep info` lists them", file=sys.stderr)
    if position is not None or yaw is not None:
        world._chosen_start = StartPoint(position or world.player.position, number("--yaw", yaw or 0))
        world._director.put_player(world._chosen_start)
    return world


def parse_point(option: str, text: str) -> tuple[float, float, float]:
    try:
        return triple(option, [float(part) for part in text.strip("()[] ").split(",")])
    except ValueError:
        raise QuarterstepError(
            f"{option} must be three numbers, not {text!r}", hint=f"write {option}=0,500,-200"
        ) from None


@contextlib.contextmanager
def blaming(level: str) -> Iterator[None]:
    """Report an exception that passed through a Python level's own callbacks at the line of that file."""
    try:
        yield
    except Exception as error:
        blamed = blame(error, Path(level))
        if blamed.where and blamed.where.line:
            raise blamed from None
        raise
