"""The `quarterstep` command."""

import gc
import sys
from typing import Annotated, NoReturn

import typer

from quarterstep.app.streams import discard, set_up_streams, unwritten
from quarterstep.cli.check import check
from quarterstep.cli.export import export
from quarterstep.cli.info import info
from quarterstep.cli.new import new
from quarterstep.cli.options import on_a_level
from quarterstep.cli.play import play, play_the_demo
from quarterstep.cli.reach import reach
from quarterstep.cli.run import run
from quarterstep.cli.shot import shot
from quarterstep.errors import QuarterstepError

app = typer.Typer(
    add_completion=False, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
for command in (
    on_a_level(play, demo=True),
    new,
    export,
    on_a_level(info, without=("start", "yaw")),
    on_a_level(check, without=("yaw",)),
    on_a_level(reach),
    on_a_level(run),
    on_a_level(shot, demo=True),
):
    app.command()(command)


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
        play_the_demo()


def main() -> None:
    gc.set_threshold(20_000)  # By default the collector takes a tenth of the time to the first frame.
    set_up_streams()
    try:
        try:
            app(prog_name="quarterstep")
        finally:
            sys.stdout.flush()
    except QuarterstepError as error:
        _fail(error)
    except OSError as error:
        _fail(unwritten(error))
    except SystemExit as exit:
        if isinstance(exit.__context__, BrokenPipeError):  # Typer and Rich each turn it into a silent exit.
            _fail(unwritten(exit.__context__))
        raise


def _fail(error: QuarterstepError) -> NoReturn:
    try:
        print(f"error: {error}", file=sys.stderr, flush=True)
    except OSError:
        discard(sys.stderr)
    sys.exit(2)
