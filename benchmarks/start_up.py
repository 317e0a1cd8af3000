"""The time from the command to a window and to the first frame of play, and the frame rate after it.

The peer is release a968460, which is taken from the project's git history and takes its turns beside this version.
It needs a display: on a server, run it under `xvfb-run`.
"""

import compileall
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from worlds import RELEASE, ROOT, check_out_release

ROUNDS = 5
GAME = """
import json, sys, time
import pygame
import quarterstep.cli
from quarterstep.app.game import Game

flip, draw, shown, played = pygame.display.flip, Game.frame, [], []

def show():
    flip()
    shown.append(time.time())

def frame(game, seconds):
    draw(game, seconds)
    if hasattr(game, "menu") and hasattr(game.menu, "screen"):
        game.menu.close()  # The title screen, behind which no tick would run.
    game.window.context.finish()
    played.append(time.time())
    if len(played) == 100:
        print(json.dumps([shown[0], played[0], 99 / (played[-1] - played[0])]))
        game.running = False

pygame.display.flip, Game.frame = show, frame
quarterstep.cli.main()
"""


def levels():
    checkout = os.environ.get("SM64_DECOMP")
    return {"demo": "demo", "playground": "playground"} | ({"bob": f"{checkout}/levels/bob"} if checkout else {})


def start(source, cache, *arguments):
    """The seconds until the window shows something and until play does, and the frames a second."""
    environment = os.environ | dict.fromkeys(("QUARTERSTEP_CACHE", "TMPDIR", "QUARTERSTEP_CONFIG"), cache)
    environment |= {"PYTHONPATH": str(source), "PYGAME_HIDE_SUPPORT_PROMPT": "1", "SDL_AUDIODRIVER": "dummy"}
    began = time.time()
    done = subprocess.run([sys.executable, "-c", GAME, *arguments], env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    shown, played, rate = json.loads(done.stdout)
    return shown - began, played - began, rate


def report(title, before, now):
    print(f"{title:<28}{before:>10.2f} s{now:>10.2f} s{before / now:>16.2f}", flush=True)


def main():
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"{'':<28}{RELEASE:>12}{'Now':>12}{'Times as fast':>16}")
    with tempfile.TemporaryDirectory() as folder:
        sources = check_out_release(Path(folder)), ROOT / "src"
        for source in sources:
            compileall.compile_dir(source, quiet=1)  # As pip does.
        sides = [(source, tempfile.mkdtemp(dir=folder)) for source in sources]
        before, now = (start(*side) for side in sides)
        report("First start: the window", before[0], now[0])
        report("First start: play", before[1], now[1])
        for name, path in levels().items():
            rounds = [[start(*side, "play", path) for side in sides] for _ in range(ROUNDS)]
            before, now = map(min, zip(*rounds, strict=True))
            report(f"Later starts: {name}", before[1], now[1])
            print(f"{'  frames a second':<28}{before[2]:>12.0f}{now[2]:>12.0f}")


if __name__ == "__main__":
    main()
