"""A game in a real window, and a player's means of working it."""

import subprocess
import time

import numpy as np
from PIL import ImageGrab

import quarterstep as qs


class Desk:
    """The game as a process, with a keyboard, a mouse, a view of the screen and the recording that it keeps.

    Nothing here waits for a fixed time, since a busy machine may run no ticks in it.
    """

    def __init__(self, display, process, recording, first_key=None):
        self.display = display
        self.process = process
        self.recording = recording
        self.wait_for(lambda: self.screen().any() and len(np.unique(self.screen()[::9, ::9])) > 50)
        self.window = self.send("search", "--onlyvisible", "--pid", process.pid).split()[0]
        self.send("windowmove", "--sync", self.window, 0, 0, "windowfocus", "--sync", self.window)
        self.send("mousemove", 600, 300)
        if first_key:  # To leave a title screen, behind which no tick runs.
            self.send("key", first_key)
        self.let_ticks_run()

    def send(self, *words):
        call = ["xdotool", *map(str, words)]
        return subprocess.run(call, env=self.display, check=True, capture_output=True, text=True, timeout=60).stdout

    def screen(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.display["DISPLAY"]))

    def wait_for(self, condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert self.process.poll() is None
            assert time.monotonic() < deadline
            time.sleep(0.1)

    def inputs(self):
        return qs.Replay.load(self.recording).inputs if self.recording.exists() else []

    def let_ticks_run(self, count=1):
        """Wait until the game has taken in all that was sent, and has run so many ticks since."""
        for more in (1, 1, count):  # The next file may have been on its way already.
            wanted = len(self.inputs()) + more
            self.wait_for(lambda wanted=wanted: len(self.inputs()) >= wanted)

    def hold(self, key, shows, ticks):
        """Hold a key until so many more ticks have had an input that shows it."""
        wanted = sum(map(shows, self.inputs())) + ticks
        self.send("keydown", key)
        self.wait_for(lambda: sum(map(shows, self.inputs())) >= wanted)
        self.send("keyup", key)
