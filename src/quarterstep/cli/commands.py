"""The commands."""

import itertools
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

import quarterstep
from quarterstep.cli.inputs import INPUTS_HELP, cue_inputs
from quarterstep.cli.options import (
    ActOption,
    AreaOption,
    BoundsOption,
    GravityOption,
    HeadingOption,
    LevelArgument,
    RulesOption,
    ScaleOption,
    StartOption,
    YawOption,
    blaming,
    open_world,
)
from quarterstep.cli.trace import trace
from quarterstep.errors import QuarterstepError
from quarterstep.level.loading import DEMO_FOLDER
from quarterstep.world.inputs import Input

_SETTLING_TICKS = 2  # Objects start on the first tick, and what they make on the second.

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)


@app.callback(invoke_without_command=True)
def start(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False
) -> None:
    """A 3D platformer engine. With no command, it plays the built-in game."""
    if version:
        from importlib.metadata import version as installed

        print(f"quarterstep {installed('quarterstep')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from quarterstep.app.window import has_display

        if has_display():
            play()
        else:
            _tour()


@app.command()
def play(
    level: LevelArgument = "demo",
    rules: RulesOption = None,
    bounds: BoundsOption = None,
    scale: ScaleOption = None,
    gravity: GravityOption = None,
    start: StartOption = None,
    yaw: YawOption = None,
    area: AreaOption = None,
    act: ActOption = 1,
    roll_camera: Annotated[bool, typer.Option(help="Whether the camera rolls with gravity.")] = True,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the run as a replay.")] = None,
    replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Play a replay back, then take over.")] = None,
    save: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="Keep progress here between runs.")] = None,
    no_save: Annotated[bool, typer.Option("--no-save", help="Neither read nor write saved progress.")] = False,
) -> None:
    """Play a level in a window, and reload it when its files change.

    Esc opens the menu, which shows the controls. Hold Backspace, or the gamepad's Y, to rewind up to two minutes.
    """
    with blaming(level):
        world = open_world(level, rules, bounds, scale, gravity, start, yaw, area, act)
        quarterstep.play(
            world, roll_camera=roll_camera, record=record, replay=replay, save=False if no_save else save, reload=True
        )


@app.command()
def run(
    level: LevelArgument,
    inputs: Annotated[Path, typer.Option(metavar="FILE", help=INPUTS_HELP)],
    camera_heading: HeadingOption = None,
    rules: RulesOption = None,
    bounds: BoundsOption = None,
    scale: ScaleOption = None,
    gravity: GravityOption = None,
    start: StartOption = None,
    yaw: YawOption = None,
    area: AreaOption = None,
    act: ActOption = 1,
) -> None:
    """Step without a window, and print a CSV trace."""
    with blaming(level):
        world = open_world(level, rules, bounds, scale, gravity, start, yaw, area, act)
        sys.stdout.writelines(f"{row}\n" for row in trace(world, cue_inputs(world, inputs, camera_heading)))
        sys.stdout.flush()


@app.command()
def shot(
    level: LevelArgument = "demo",
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.png", help="The picture to write.")] = Path(
        "quarterstep.png"
    ),
    size: Annotated[str, typer.Option(metavar="WxH", help="In pixels.")] = "1280x720",
    overview: Annotated[bool, typer.Option("--overview", help="Show the whole level from above.")] = False,
    inputs: Annotated[Path | None, typer.Option(metavar="FILE", help=f"Play these first. {INPUTS_HELP}")] = None,
    camera_heading: HeadingOption = None,
    rules: RulesOption = None,
    bounds: BoundsOption = None,
    scale: ScaleOption = None,
    gravity: GravityOption = None,
    start: StartOption = None,
    yaw: YawOption = None,
    area: AreaOption = None,
    act: ActOption = 1,
) -> None:
    """Draw a picture without a window."""
    from quarterstep.render.picture import LARGEST_SIDE, picture_after, picture_format, save_picture

    sides = re.fullmatch(r"(\d{1,5})[xX,](\d{1,5})", size)
    if not sides or not all(0 < int(side) <= LARGEST_SIDE for side in sides.groups()):
        raise QuarterstepError(
            f"--size cannot be {size!r}", hint=f"write it as 1280x720, with sides of up to {LARGEST_SIDE}"
        )
    pixels = int(sides[1]), int(sides[2])
    picture_format(output)
    with blaming(level):
        world = open_world(level, rules, bounds, scale, gravity, start, yaw, area, act)
        ticks = [Input()] * _SETTLING_TICKS if inputs is None else cue_inputs(world, inputs, camera_heading)
        if camera_heading is not None:
            world.camera.heading = camera_heading
        picture = picture_after(world, ticks, pixels, overview=overview)
    save_picture(picture, output)
    print(f"Wrote {output}", file=sys.stderr)


def _tour() -> None:
    """What plain `quarterstep` does where it cannot open a window."""
    from quarterstep.render.picture import picture_after, save_picture

    print("There is no display, so here is a short recorded run without a window.", file=sys.stderr)
    world = open_world("demo")
    actions = []

    def noting_actions() -> Iterator[Input]:
        for held in cue_inputs(world, DEMO_FOLDER / "tour.csv", None):
            yield held
            actions.append(world.player.action)

    picture = picture_after(world, noting_actions(), (1280, 720))
    print(f"{len(actions)} ticks: {', '.join(action for action, _ in itertools.groupby(actions))}")
    names = (Path(f"quarterstep{f'-{number}' * bool(number)}.png") for number in itertools.count())
    path = next(name for name in names if not name.exists())
    save_picture(picture, path)
    print(f"Wrote {path}")
