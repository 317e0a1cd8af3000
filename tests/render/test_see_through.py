"""Objects in front of the character fade, and its silhouette shows through scenery."""

import numpy as np
import pytest
from support import floor, level_of

import quarterstep as qs
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.render.context import windowless_context
from quarterstep.render.renderer import Renderer
from quarterstep.world.frame import Frame

SIZE = (160, 120)
SCREEN = qs.Mesh.box((400, 400, 40), (0, 200, 0)).colored("red")


class Screen(qs.Behavior):
    model = qs.geo.group(SCREEN, qs.geo.light("black", radius=5000))  # A light does not make it count as scenery.


@pytest.fixture(scope="module")
def studio(opengl):
    """A world with a red screen as an object at x = 0, and one as scenery at x = 2000; and a function that draws it."""
    level = level_of(floor(), (SCREEN.moved((2000, 0, -300)), {"solid": False}))
    level.add_object(Screen, (0, 0, -300))
    world, context = qs.World(level), windowless_context()
    target = context.framebuffer(context.renderbuffer(SIZE), context.depth_renderbuffer(SIZE))
    target.use()
    renderer = Renderer(context, Frame(world), quality="low")

    def draw(at, ticks=8, **changes):
        """The colours at the character's chest, and beside it."""
        world.player.place(at)
        for _ in range(ticks):
            world.step()
            renderer.draw(CameraRig(Frame(world)).between(1)._replace(**changes), SIZE)
        pixels = np.frombuffer(target.read(), np.uint8).reshape(*SIZE[::-1], 3).astype(int)
        return pixels[51, 80], pixels[51, 94]

    yield draw
    context.gc_mode = None
    context.release()


def is_red(color):
    return color[0] > 100 and color[1] < 40


def test_an_object_fades_while_it_is_in_front_and_comes_back(studio):
    assert all(map(is_red, studio((0, 0, 0), reveals=False)))
    greens = [studio((0, 0, 0), 1)[1][1] for _ in range(6)]
    assert greens == sorted(greens) and greens[0] < 60 and greens[-1] > 100
    assert is_red(studio((0, 0, -600))[1])


def test_the_silhouette_shows_only_where_the_character_is_hidden(studio):
    chest, beside = studio((2000, 0, 0), 2)
    assert is_red(beside) and chest[2] > beside[2] + 20
    assert is_red(studio((2000, 0, 0), 2, reveals=False)[0])
    in_front = (2000, 0, -600)
    assert studio(in_front, 2)[0] == pytest.approx(studio(in_front, 2, reveals=False)[0], abs=12)
