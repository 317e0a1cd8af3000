"""The `shot` command."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from quarterstep.cli.inputs import INPUTS_HELP, cue_inputs
from quarterstep.cli.options import HeadingOption, Opening
from quarterstep.errors import QuarterstepError
from quarterstep.numeric.kernels import expecting
from quarterstep.render.quality import LARGEST_SIDE
from quarterstep.world.inputs import Input

_SETTLING_TICKS = 2  # Objects start on the first tick, and what they make on the second.


def shot(
    opening: Opening,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.png", help="The picture to write.")] = Path(
        "quarterstep.png"
    ),
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    overview: Annotated[bool, typer.Option("--overview", help="Show the whole level from above.")] = False,
    inputs: Annotated[Path | None, typer.Option(metavar="FILE", help=f"Play these first. {INPUTS_HELP}")] = None,
    camera_heading: HeadingOption = None,
) -> None:
    """Draw a picture without a window."""
    from quarterstep.app.photograph import FOR_SHOWING, picture_after
    from quarterstep.render.screenshot import picture_format, save_picture

    sides = re.fullmatch(r"(\d{1,5})[xX,](\d{1,5})", size)
    if not sides or not all(0 < int(side) <= LARGEST_SIDE for side in sides.groups()):
        raise QuarterstepError(
            f"--size cannot be {size!r}", hint=f"write it as 1280x720, with sides of up to {LARGEST_SIDE}"
        )
    pixels = int(sides[1]), int(sides[2])
    picture_format(output)
    with expecting(*FOR_SHOWING):
        world = opening.world()
    ticks = [Input()] * _SETTLING_TICKS if inputs is None else cue_inputs(world, inputs, camera_heading)
    if camera_heading is not None:
        world.camera.heading = camera_heading
    picture = picture_after(world, ticks, pixels, overview=overview)
    save_picture(picture, output)
    print(f"Wrote {output}", file=sys.stderr)
