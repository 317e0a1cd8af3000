"""Draws the pictures in looks.md."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import quarterstep as qs
from quarterstep import Mesh
from quarterstep.animation.clips import ClipCue
from quarterstep.assets.animation import duration
from quarterstep.assets.skies import CLIMATES
from quarterstep.presentation import pip_clips
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.presentation.effects import Effects
from quarterstep.render.context import windowless_context
from quarterstep.render.renderer import Renderer
from quarterstep.render.screenshot import take_picture
from quarterstep.world.frame import Frame

IMAGES = Path(__file__).parents[1] / "images"
CELL, INK, PAPER = 150, "#1b2145", "#c4d8ec"
# The tick that shows a clip best, where that is not two fifths of the way through it.
MOMENTS = {"walk": 0, "run": 0, "tiptoe": 0, "wade": 0, "push_off": 0, "slow_down": 0, "land": 0, "idle": 0}
MOMENTS |= {"celebrate": 23, "dead": 20, "flourish": 4, "drown": 30, "ground_pound": 12, "ceiling_move": 0, "pole": 0}
MOMENTS |= {
    "rollout": 3,
    "vault": 9,
    "climb_down": 7,
    "knocked_back": 5,
    "knocked_forward": 5,
    "duck": 3,
    "recover": 0,
    "pound_impact": 0,
    "fall": 0,
    "crawl": 0,
}


def sheet(pictures, columns):
    """Captioned pictures, by name, in a grid."""
    width, height = next(iter(pictures.values())).size
    page = Image.new("RGB", (columns * width, -(-len(pictures) // columns) * height), PAPER)
    for number, (name, picture) in enumerate(pictures.items()):
        x, y = number % columns * width, number // columns * height
        page.paste(picture, (x, y))
        ImageDraw.Draw(page).text(
            (x + 6, y + 4), name, INK, ImageFont.load_default(13), stroke_width=2, stroke_fill=PAPER
        )
    return page


def pose_sheet():
    level = qs.Level()
    level.add(Mesh.box((9000, 10, 9000), (0, -5, 0)), visible=False)
    level.add(Mesh.sphere(3000, detail=2).inside_out().colored(PAPER).glowing(), solid=False)
    level.set_start((0, 0, 0))
    world, context = qs.World(level), windowless_context()
    effects, frame = Effects(Frame(world)), context.framebuffer(context.renderbuffer((CELL, CELL)))
    renderer, pictures = Renderer(context, Frame(world), quality="high", effects=effects), {}
    frame.use()
    for name in pip_clips.CLIP_NAMES:
        clip, animator = pip_clips.clip(name), effects.animator
        animator._cue, animator._age = ClipCue(name), MOMENTS.get(name, 0.4 * duration(clip))
        animator._before = animator._now = animator._pose(Frame(world).body)
        focus = np.array([0, 88, 0]) + animator._now[0] * (0, 0.8, 1)
        renderer.draw(
            CameraRig(Frame(world)).now._replace(eye=focus + np.array([-195, 35, 125]), focus=focus), (CELL, CELL)
        )
        pictures[name] = Image.frombytes("RGB", (CELL, CELL), frame.read()).transpose(Image.Transpose.FLIP_TOP_BOTTOM)
    return sheet(pictures, 11)


def island(sky):
    level = qs.Level()
    rock = Mesh.sphere(1, detail=6).scaled((1000, 420, 1000)).lumpy(45, 600)
    level.add(rock.colored(lambda at, normal: "#79c25a" if normal[1] > 0.85 else "#b08d6a"), at=(0, -410, 0))
    tree = Mesh.cylinder(26, 220, (0, 40, 0), sides=6).colored("#8a5a3b")
    for tier in range(3):
        tree += Mesh.cylinder(170 - 40 * tier, 200, (0, 220 + 100 * tier, 0), top=0, sides=7).colored("#3f9d58")
    level.add(tree.moved((-330, 0, 150)) + tree.scaled(0.7).moved((380, -30, 300)))
    level.set_start((0, 40, -150), yaw=200)
    level.set_sky(sky)
    world = qs.World(level)
    for _ in range(20):
        world.step()
    shot = CameraRig(Frame(world)).now._replace(eye=np.array([120.0, 170, -900]), focus=np.array([0.0, 250, 0]))
    return take_picture(Frame(world), shot, (440, 248))


if __name__ == "__main__":
    sheet({sky: island(sky) for sky in CLIMATES}, 3).save(IMAGES / "skies.jpg", quality=88)
    pose_sheet().save(IMAGES / "pip_clips.jpg", quality=88)
