"""The `play` command, and what plain `quarterstep` does."""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from quarterstep.cli.inputs import cue_inputs
from quarterstep.cli.options import Opening
from quarterstep.files import writable_path
from quarterstep.importers.loading import DEMO_FOLDER
from quarterstep.numeric.kernels import expecting
from quarterstep.world.inputs import Input


def play(
    opening: Opening,
    roll_camera: Annotated[bool, typer.Option(help="Whether the camera rolls with gravity.")] = True,
    record: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the run as a replay.")] = None,
    replay: Annotated[Path | None, typer.Option(metavar="FILE", help="Play a replay back, then take over.")] = None,
    save: Annotated[str | None, typer.Option(metavar="NAME|FILE", help="Keep progress here between runs.")] = None,
    no_save: Annotated[bool, typer.Option("--no-save", help="Neither read nor write saved progress.")] = False,
) -> None:
    """Play a level in a window, and reload it when its files change.

    Esc opens the menu, which shows the controls. Hold Backspace, or the gamepad's Y, to rewind up to two minutes.
    """
    from quarterstep.app.opening import open_and_play  # Loads SDL and OpenGL.

    recording = None if record is None else writable_path(record)
    kept = False if no_save else save
    open_and_play(opening.world, roll_camera=roll_camera, record=recording, replay=replay, save=kept, reloads=True)


def play_the_demo() -> None:
    from quarterstep.app.window import has_display

    if has_display():
        play(Opening())
    else:
        _tour()


def _tour() -> None:
    """Where no window can be opened."""
    from quarterstep.app.photograph import FOR_SHOWING, picture_after
    from quarterstep.render.screenshot import save_picture

    print("There is no display, so here is a short recorded run without a window.", file=sys.stderr)
    with expecting(*FOR_SHOWING):
        world = Opening().world()
    actions = []

    def noting_actions() -> Iterator[Input]:
        for held in cue_inputs(world, DEMO_FOLDER / "tour.csv", None):
            yield held
            actions.append(world.player.action)

    picture = picture_after(world, noting_actions(), (1280, 720))
    print(f"{len(actions)} ticks: {', '.join(action for action, _ in itertools.groupby(actions))}")
    names = (Path(f"quarterstep-{number}.png" if number else "quarterstep.png") for number in itertools.count())
    path = next(name for name in names if not name.exists())
    save_picture(picture, path)
    print(f"Wrote {path}")
