"""The `run` command."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from quarterstep.cli.inputs import INPUTS_HELP, cue_inputs
from quarterstep.cli.options import HeadingOption, Opening
from quarterstep.errors import printable
from quarterstep.formats.inputs_csv import own_column
from quarterstep.world.frame import Frame
from quarterstep.world.inputs import Input, own_down, own_names, raw_of
from quarterstep.world.world import World

HEADER = "frame,stick_x,stick_y,a,b,z,pos_x,pos_y,pos_z,forward_speed,vertical_speed,yaw,action,health,up_x,up_y,up_z"


def trace(world: World, inputs: Sequence[Input]) -> Iterator[str]:
    """The header, the start as frame 0, and then the state after each input. A game's own buttons come last."""
    frame, own = Frame(world), own_names(inputs)
    yield ",".join([HEADER, *map(own_column, own)])
    yield _row(frame, 0, Input(), own)
    for tick, held in enumerate(inputs, 1):
        world.step(held)
        yield _row(frame, tick, held, own)


def _cell(text: str) -> str:
    """A game's own action may have any name."""
    cell = printable(text)
    return '"' + cell.replace('"', '""') + '"' if any(mark in cell for mark in ',"\n') else cell


def _row(frame: Frame, tick: int, held: Input, own: list[str]) -> str:
    player, body = frame.player, frame.body
    digits = 12 if frame.layout.free else 9  # Nine give back a float32 exactly. Adding 0 turns -0 into 0.
    return ",".join(
        [
            *map(str, (tick, *raw_of(held)[:2], int(held.jump), int(held.attack), int(held.crouch))),
            *(f"{value + 0.0:.{digits}g}" for value in player.position),
            *(f"{value + 0.0:.9g}" for value in (body.speed, body.vy)),
            *map(str, (body.yaw & 0xFFFF, _cell(player.action), body.health)),
            *(f"{value + 0.0:.9g}" for value in player.up),
            *("1" if name in own_down(held) else "0" for name in own),
        ]
    )


def run(
    opening: Opening,
    inputs: Annotated[Path, typer.Option(metavar="FILE", help=INPUTS_HELP)],
    camera_heading: HeadingOption = None,
) -> None:
    """Step without a window, and print a CSV trace."""
    world = opening.world()
    sys.stdout.writelines(f"{row}\n" for row in trace(world, cue_inputs(world, inputs, camera_heading)))
    sys.stdout.flush()
