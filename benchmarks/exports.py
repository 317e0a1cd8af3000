"""The size of an exported game, and the time until its first frame is on the screen. Run it under `xvfb-run`.

Each export is moved, and started with a new home folder and nothing else in its environment. The peer is
`quarterstep play` on the same game, with the engine already compiled. `--dist` names a folder that has both exports.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pygame
from PIL import ImageGrab

from quarterstep.template import start_game

LANTERN = Path(__file__).resolve().parent.parent / "examples" / "lantern"
ROUNDS = 3
COLOURS_OF_A_FRAME = 50


def shows_a_frame():
    return len(ImageGrab.grab().reduce(8).getcolors(1 << 24)) > COLOURS_OF_A_FRAME


def first_frame(command, environment):
    while shows_a_frame():
        time.sleep(0.05)
    began = time.perf_counter()
    with subprocess.Popen(command, env=environment | {"SDL_AUDIODRIVER": "dummy"}) as process:
        while not shows_a_frame():
            if process.poll() is not None:
                sys.exit(f"{command[0]} ended without a frame")
            time.sleep(0.05)
        seconds = time.perf_counter() - began
        process.kill()
    return seconds


def measure(game, dist, root):
    folder = shutil.copytree(dist / game.name, root / "moved" / game.name, symlinks=True)
    (archive,) = dist.glob(f"{game.name}-*.zip")
    size = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())
    display = {name: os.environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in os.environ}
    exported, played = [], []
    for _ in range(ROUNDS):
        home = tempfile.mkdtemp(dir=root)
        exported.append(first_frame([folder / game.name], display | {"HOME": home}))
        command = [sys.executable, "-m", "quarterstep", "play", game]
        played.append(first_frame(command, os.environ | {"QUARTERSTEP_CONFIG": home}))
    print(f"{game.name}: {size / 1e6:.0f} MB, or {archive.stat().st_size / 1e6:.0f} MB as a zip")
    print(
        f"  first frame in {min(exported):.2f} to {max(exported):.2f} s; `quarterstep play` takes {min(played):.2f} s"
    )


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--dist", type=Path)
    given = parser.parse_args().dist
    pygame.display.init()  # An X server resets itself when its last client leaves.
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        start_game(starter := root / "starter")
        subprocess.run([sys.executable, "-m", "quarterstep", "shot", starter, "-o", root / "warm.png"], check=True)
        for game in (starter, LANTERN):
            if not given:
                subprocess.run([sys.executable, "-m", "quarterstep", "export", game, "-o", root / "dist"], check=True)
            measure(game, given or root / "dist", root)


if __name__ == "__main__":
    main()
