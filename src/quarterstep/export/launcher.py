"""What an exported program does."""

import argparse
import contextlib
import gc
import logging
import os
import sys
from pathlib import Path

from quarterstep.app import play
from quarterstep.app.streams import set_up_streams
from quarterstep.errors import QuarterstepError
from quarterstep.export.crash_log import CrashLog
from quarterstep.export.game_files import files_read
from quarterstep.importers.loading import load
from quarterstep.world.inputs import Input
from quarterstep.world.world import World

GAME_FOLDER = "the-game"  # Among the libraries, under a name that no module can have.
TRIAL = "_QUARTERSTEP_TRIAL"  # With this variable the program only tries itself, and writes any fault to that file.

_TRIAL_TICKS = 30


def main(title: str) -> None:
    gc.set_threshold(20_000)  # By default the collector takes a tenth of the time to the first frame.
    has_console = sys.stderr is not None
    set_up_streams()
    folder = Path(__file__).parents[2] / GAME_FOLDER
    if report := os.environ.get(TRIAL):
        _try(folder, Path(report))
        return
    parser = argparse.ArgumentParser(description=title.replace("%", "%%"))
    parser.add_argument("--record", metavar="FILE", type=Path, help="save the run as a replay")
    record = parser.parse_args().record
    record = record and record.absolute()
    with CrashLog(title, Path(sys.executable), has_console=has_console), contextlib.suppress(KeyboardInterrupt):
        os.chdir(folder)  # As for `quarterstep play .`
        play(load(folder), record=record)


def _try(folder: Path, report: Path) -> None:
    """Do all that needs no display."""
    try:
        import quarterstep.app.opening  # noqa: F401 (loads SDL and OpenGL's binding)

        os.chdir(folder)
        world = World(level := load(folder))
        for _ in range(_TRIAL_TICKS):
            world.step(Input())
        files_read(level, folder)
    except Exception as error:
        logging.exception("the trial failed")
        text = str(error) if isinstance(error, QuarterstepError) else f"{type(error).__name__}: {error}"
        report.write_text(text.replace(f"{folder}{os.sep}", ""), encoding="utf-8", errors="replace")
        sys.exit(1)
