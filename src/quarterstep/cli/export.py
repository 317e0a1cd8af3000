"""The `export` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def export(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="The game's folder, which holds its game.py.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIST", help="The folder to write in.")] = Path(
        "dist"
    ),
) -> None:
    """Make a game into a program for this system, which needs no Python.

    It writes a folder and a zip in DIST. The folder and its program are named after FOLDER.
    """
    from quarterstep.export.exporter import export_game

    program, archive = export_game(folder, output, lambda step: print(step, file=sys.stderr))
    size = sum(file.stat().st_size for file in program.parent.rglob("*") if file.is_file())
    print(f"Wrote {program.parent} ({size / 1e6:.0f} MB). To play, start {program}")
    print(f"Wrote {archive} ({archive.stat().st_size / 1e6:.0f} MB), to send to your players")
