"""The time from the command to the first frame in a window, and the frame rate after it. Needs a display.

The peer is a process that only imports the libraries. On a server, run it under `xvfb-run`.
"""

import os
import subprocess
import sys
import tempfile
import time

from timing import print_machine

PEER = "import numba, numpy, pygame, moderngl, typer; print(flush=True)"
GAME = """
import sys, time
import quarterstep.cli
from quarterstep.app.game import Game

draw, times = Game.frame, []

def frame(game, seconds):
    draw(game, seconds)
    game.menu.close()  # The title screen, behind which no tick would run.
    game.window.context.finish()
    times.append(time.perf_counter())
    if len(times) == 1:
        print(flush=True)
    if len(times) == 150:
        print(149 / (times[-1] - times[0]))
        game.running = False

Game.frame = frame
quarterstep.cli.main()
"""


def levels():
    checkout = os.environ.get("SM64_DECOMP")
    return {"demo": "demo", "playground": "playground"} | ({"bob": f"{checkout}/levels/bob"} if checkout else {})


def first_line(code, cache, *arguments):
    """The seconds until a process prints a line, and what it prints after that."""
    environment = os.environ | {"QUARTERSTEP_CACHE": cache, "TMPDIR": cache, "QUARTERSTEP_CONFIG": cache}
    environment["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", code, *arguments], env=environment, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return time.perf_counter() - start, process.stdout.read()


if __name__ == "__main__":
    print_machine()
    with tempfile.TemporaryDirectory() as cache:
        print(f"first start: {first_line(GAME, cache, 'play')[0]:.1f} s")
        peer = min(first_line(PEER, cache)[0] for _ in range(3))
        for name, path in levels().items():
            seconds, rate = min(first_line(GAME, cache, "play", path) for _ in range(3))
            print(
                f"{name}: first frame in {seconds:.2f} s, {seconds / peer:.1f} times the imports alone ({peer:.2f} s)"
            )
            print(f"{name}: {float(rate):.0f} frames a second at 960x540")
