"""Makes the pictures of docs/checking.md. It needs a display, Playwright and `chromium`."""

import os
import shutil
import tempfile
from pathlib import Path

import pygame
from PIL import Image
from playwright.sync_api import sync_playwright

import quarterstep as qs
from quarterstep.app.game import TICK_SECONDS, Game
from quarterstep.check.checker import check_level
from quarterstep.check.page import report_page
from quarterstep.world.frame import Frame

IMAGES = Path(__file__).parents[1] / "images"
LEVEL = Path(__file__).parents[2] / "examples" / "faulty_harbour.py"


def report_picture(folder):
    (page_file := folder / "report.html").write_text(report_page(check_level(qs.World(qs.load(LEVEL)))), "utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(page_file.as_uri())
        page.locator("#pins").get_by_title("exposed-ceiling").click()
        page.screenshot(path=IMAGES / "check-report.png")


def overlay_picture():
    """A run along the deck, frozen on the tick at which its invisible wall stops the character."""
    game = Game(qs.World(qs.load(LEVEL)))
    world = game.world
    for _ in range(2):
        pygame.event.post(pygame.Event(pygame.KEYDOWN, scancode=pygame.KSCAN_F5))
        pygame.event.post(pygame.Event(pygame.KEYUP, scancode=pygame.KSCAN_F5))
        before = game.inspector.chosen
        while game.inspector.chosen is before:
            game.frame(TICK_SECONDS)
    for start in range(-600, -500):
        world.player.place((start, 300, 200), yaw=90)
        for _ in range(40):
            world.step(qs.Input(stick=(0, 1)))
            if stopped := any(step.obstacle == "ceiling" for step in Frame(world).trail()):
                break
        if stopped:
            break
    game.inspector.frozen, world.camera.heading, game.camera_rig.tilt, game.camera_rig.zoom = True, -28, 9, 1.25
    game.camera_rig.cut()
    for _ in range(70):  # Until the title and the hints have faded.
        game.frame(5 * TICK_SECONDS)
    game.window.show = lambda: None  # Keeps the last frame where it can be read.
    game.frame(TICK_SECONDS)
    pixels = game.window.context.screen.read((0, 0, *game.window.size))
    Image.frombytes("RGB", game.window.size, pixels, "raw", "RGB", 0, -1).save(IMAGES / "check-play.png", optimize=True)
    game.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["QUARTERSTEP_CONFIG"] = scratch
        report_picture(Path(scratch))
        overlay_picture()
