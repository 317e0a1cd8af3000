"""Skies, light, moving surfaces, particles and quality, mostly by their pixels."""

import gc
from types import SimpleNamespace

import moderngl
import numpy as np
import pytest
from support import REST, floor, hold, level_of

import quarterstep as qs
from quarterstep import Mesh, geo
from quarterstep.assets.skies import CLIMATES, climate_named
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.render import quality
from quarterstep.render.context import windowless_context
from quarterstep.render.renderer import Extra, Renderer
from quarterstep.world.frame import Frame

SIZE = (64, 64)
FAR_START = (3000, 0, 3000)


@pytest.fixture
def studio(opengl):
    """Gives a function that photographs a world, and has its renderer."""
    context = windowless_context()
    frame = context.framebuffer(context.renderbuffer(SIZE), context.depth_renderbuffer(SIZE))

    def camera_for(world, quality="medium"):
        def photo(eye, focus, up=(0, 1, -0.01), **options):
            frame.use()
            shot = CameraRig(Frame(world)).now._replace(
                eye=np.array(eye, float), focus=np.array(focus, float), up=np.array(up)
            )
            photo.renderer.draw(shot, SIZE, **options)
            return np.frombuffer(frame.read(), np.uint8).reshape(*SIZE, 3)[::-1].astype(int)

        photo.renderer = Renderer(context, Frame(world), quality=quality)
        return photo

    yield camera_for
    context.gc_mode = None
    context.release()


def above(photo, x=0, z=0, **options):
    return photo((x, 300, z), (x, 0, z), **options)


def test_each_area_has_its_own_sky(studio):
    level = level_of(floor())
    level.set_sky("lava")
    level.area(2).add(floor())
    level.area(2).set_sky("space")
    level.area(2).add_entrance("out", (0, 0, 0))
    photo = studio(world := qs.World(level))
    red, _, blue = photo((0, 200, 0), (0, 900, 900)).mean(axis=(0, 1))
    world.warp("out")
    hold(world, REST, 90)
    night = photo((0, 200, 0), (0, 900, 900)).mean(axis=(0, 1))
    assert (red > 1.5 * blue, np.argmax(night)) == (True, 2)


def test_a_layouts_background_is_known_by_number_or_name():
    assert climate_named(1) == climate_named("BACKGROUND_FLAMING_SKY")
    assert (climate_named(1).zenith, climate_named(4).zenith) == (CLIMATES["lava"].zenith, CLIMATES["snow"].zenith)
    assert climate_named("BACKGROUND_OF_A_MOD") is climate_named(99) is None


@pytest.mark.parametrize(("name", "shaded"), [("low", False), ("medium", True), ("high", True)])
@pytest.mark.parametrize("x", [0, 5e6])
def test_scenery_casts_a_shadow_away_from_the_sun(studio, name, shaded, x):
    scenery = (floor() + Mesh.box(400, (0, 800, 0))).colored("gray").moved((x, 0, 0))
    level = level_of(scenery, start=np.add(FAR_START, (x, 0, 0)))
    level.set_sky("day", sun=(1, 1, 0))
    photo = studio(qs.World(level), name)
    away, toward = (above(photo, x + side)[32, 32].sum() for side in (-800, 800))
    assert (away < 0.85 * toward) == shaded


def test_fog_hides_what_is_far_and_a_glow_ignores_the_light(studio):
    level = level_of(floor().colored("red").glowing(), start=FAR_START)
    level.set_sky("night", fog=3000)
    photo = studio(qs.World(level))
    assert above(photo)[32, 32] == pytest.approx((255, 0, 0), abs=4)
    assert np.argmax(photo((0, 3500, 0), (0, 3000, 0))[32, 32]) == 2


@pytest.mark.parametrize(
    ("surface", "moves"), [("default", False), ("lava", True), ("quicksand", True), ("water", True)]
)
def test_liquids_move(studio, surface, moves):
    level = level_of(
        (floor(x=(-500, 500)), {"surface": surface.replace("water", "default")}), floor(-10), start=FAR_START
    )
    if surface == "water":
        level.add_water((0, 0, 0), size=(900, 100, 900))
    photo = studio(world := qs.World(level))
    before = above(photo)
    hold(world, REST, 20)
    assert (np.abs(above(photo) - before).max() > 12) == moves


@pytest.mark.parametrize("chequer", [False, True])
def test_the_chequer_is_a_choice(studio, chequer):
    photo = studio(qs.World(level_of(floor().colored("gray", chequer=chequer), start=FAR_START)))
    pixels = above(photo)
    assert (abs(pixels[20, 20, 0] - pixels[20, 44, 0]) > 4) == chequer


@pytest.mark.parametrize("eye", [(0, 500, 300), (0, 500, -300), (300, 500, 0)])
def test_a_picture_is_upright_on_each_side_of_a_box(studio, eye):
    image = np.kron([[(1.0, 0, 0), (0, 1, 0)], [(0, 0, 1), (0, 0, 1)]], np.ones((8, 8, 1)))
    world = qs.World(level_of(floor(), Mesh.box(300, (0, 500, 0)).textured(image).glowing(), start=FAR_START))
    assert studio(world)(eye, (0, 500, 0))[16::32, 16::32].argmax(axis=2).tolist() == [[0, 1], [2, 2]]


@pytest.mark.parametrize("one_sided", [False, True])
def test_a_one_sided_sheet_is_not_seen_from_behind(studio, one_sided):
    sheet = Mesh.terrain([[100, 100]] * 2, (900, 900)).inside_out().colored("red").glowing()
    level = level_of(floor(), start=FAR_START)
    level.add(sheet.one_sided() if one_sided else sheet, solid=False)
    red, green, _ = above(studio(qs.World(level)))[32, 32]
    assert (red > 200 and green < 50) != one_sided


def test_edges_are_smoothed_above_the_lowest_quality(studio):
    diamond = Mesh.box((150, 10, 150), (0, 10, 0)).rotated((0, 1, 0), 30).colored("white")
    level = level_of((floor().colored("black") + diamond).glowing(), start=FAR_START)
    pictures = [above(studio(qs.World(level), name))[..., 0] for name in ("low", "medium", "high")]
    assert [((pixels > 25) & (pixels < 230)).sum() > 50 for pixels in pictures] == [False, True, True]


def test_extras_are_hidden_by_the_scene_unless_they_show_through(studio):
    photo, buried = studio(qs.World(level_of(floor(), start=FAR_START))), Mesh.box(100, (0, -200, 0)).colored("red")
    extras = Extra(buried), Extra(buried, through=True), Extra(floor().colored("blue"))
    assert [np.argmax(above(photo, extras=[extra])[32, 32]) for extra in extras] == [1, 0, 2]


def test_culling_chunks_changes_no_pixel(studio, monkeypatch):
    hills = Mesh.terrain(lambda x, z: 200 * np.sin(x / 400) * np.sin(z / 300), (9000, 9000), detail=50)
    world = qs.World(level_of(hills, start=(0, 100, 0)))
    eyes = np.random.default_rng(2).uniform((-4000, 250, -4000), (4000, 900, 4000), (5, 2, 3))
    photo = studio(world)
    culled = [photo(*pair) for pair in eyes]
    monkeypatch.setattr("quarterstep.render.vertex_buffers._CHUNK", 10**6)
    photo = studio(world)
    assert np.abs(np.subtract([photo(*pair) for pair in eyes], culled)).max() <= 8


@pytest.mark.parametrize(
    ("model", "scale"),
    [(geo.moved((4000, 0, 0), Mesh.box(200).colored("red")), 1), (Mesh.box(10, (200, 0, 0)).colored("red"), 20)],
)
def test_a_model_is_not_culled_while_a_part_of_it_is_in_view(studio, model, scale):
    world = qs.World(level_of(floor(-50), start=FAR_START))
    world.spawn(type("Long", (qs.Behavior,), {"model": model}), (-4000, 0, 0)).scale = scale
    world.step()
    assert np.argmax(above(studio(world))[32, 32]) == 0


def test_particles_are_drawn_and_a_cut_clears_them(studio):
    world = qs.World(level_of(floor(), start=FAR_START))
    photo, view = studio(world), ((0, 300, 900), (0, 50, 0))
    plain = photo(*view)
    for events in [qs.events.Emitted("explosion", (0, 0, 0))], [], []:
        photo.renderer.tick(events)
    assert (np.abs(photo(*view) - plain).max(axis=2) > 40).sum() > 100
    photo.renderer.cut()
    assert (photo(*view) == plain).all()


def test_warps_leave_nothing_on_the_graphics_card(studio):
    level, counts = level_of(floor()), []
    level.add_entrance("0", (0, 0, 0))
    level.area(2).add(floor())
    level.area(2).add_entrance("1", (0, 0, 0))
    photo = studio(world := qs.World(level))
    for warp in range(1, 9):
        world.warp(str(warp % 2))
        hold(world, REST, 90)
        above(photo, extras=[Extra(Mesh.box(warp))])
        if warp in (2, 8):
            kinds = moderngl.Buffer, moderngl.Texture, moderngl.TextureCube, moderngl.VertexArray, moderngl.Program
            counts.append(sum(type(thing) in kinds for thing in gc.get_objects()))
    assert 0 < counts[1] <= counts[0]


@pytest.mark.parametrize(
    ("card", "asked", "seconds", "names"),
    [
        ("GeForce", "auto", 0.01, ("high", "high")),
        ("llvmpipe", "auto", 0.03, ("medium", "medium")),
        ("llvmpipe", "auto", 0.05, ("medium", "low")),
        ("llvmpipe", "high", 0.05, ("high", "high")),
    ],
)
def test_the_automatic_quality_steps_down_only_when_frames_are_slow(monkeypatch, card, asked, seconds, names):
    times = iter(np.arange(300) * seconds + 4 * (np.arange(300) > 50))  # With one long stall.
    monkeypatch.setattr(quality, "time", SimpleNamespace(perf_counter=lambda: next(times)))
    governor = quality.Governor(SimpleNamespace(info={"GL_RENDERER": card}), asked)
    first = governor.quality.name
    for _ in range(300):
        governor.count_frame()
    assert (first, governor.quality.name) == names
