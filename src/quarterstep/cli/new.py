"""The `new` command."""

import importlib.util
import os
import re
import shlex
from pathlib import Path
from typing import Annotated

import typer

from quarterstep.template import FILES, start_game


def new(folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="It is made if it is new.")]) -> None:
    """Start a game of your own from a small one. No file is ever overwritten."""
    start_game(folder)
    place = typer.format_filename(folder.absolute() if str(folder).startswith("-") else folder)
    steps = [f"cd {_quoted(place)}"] * (folder.resolve() != Path.cwd()) + ["quarterstep play ."]
    tests = "`pytest`" if importlib.util.find_spec("pytest") else "`pip install pytest` and then `pytest`"
    lines = [f"Made a game in {place}", *(f"  {name:<14}{job}" for name, job in FILES.items())]
    lines += ["", "Play it:", *(f"  {step}" for step in steps), ""]
    lines += ["Leave it running and edit game.py: each save shows at once.", f"To test it, run {tests}."]
    typer.echo("\n".join(lines))


def _quoted(path: str) -> str:
    """As the system's shell needs it. On Windows no path holds a double quote."""
    if os.name != "nt":
        return shlex.quote(path)
    return path if re.fullmatch(r"[\w.:\\-]+", path) else f'"{path}"'
