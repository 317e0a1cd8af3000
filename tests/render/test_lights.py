"""Point lights, and a game's own particles, mostly by their pixels."""

import numpy as np
import pytest
from folders import HALL
from scenes import CUBE, Scene
from support import REST, floor, hold, level_of

import quarterstep as qs
from quarterstep import Mesh, geo
from quarterstep.assets.lights import Light
from quarterstep.assets.particles import MOST_PARTICLES, Emitter
from quarterstep.assets.skies import CLIMATES
from quarterstep.level.area import draft_of
from quarterstep.numeric import matrices
from quarterstep.presentation.camera_rig import CameraRig
from quarterstep.presentation.effects import Effects
from quarterstep.presentation.point_lights import lights_in_view
from quarterstep.render.context import windowless_context
from quarterstep.render.renderer import Renderer
from quarterstep.scene.traversal import Lens
from quarterstep.world.frame import Frame

SIZE = 32, 32
SPARKS = qs.Particles(30, colors="lime", shape="square", size=60, life=20)


@pytest.fixture(scope="module")
def seen(opengl):
    """Gives a function that makes a camera for a world, which gives the colour straight below a point."""
    context = windowless_context()
    target = context.framebuffer(context.renderbuffer(SIZE), context.depth_renderbuffer(SIZE))

    def camera_for(world):
        renderer = Renderer(context, Frame(world), quality="low")

        def below(x, z, y=500):
            target.use()
            view = {"eye": np.array([x, y, z], float), "focus": np.array([x, y - 500.0, z]), "up": np.array([0, 0, 1])}
            renderer.draw(CameraRig(Frame(world)).now._replace(**view), SIZE)
            return np.frombuffer(target.read(), np.uint8).reshape(*SIZE, 3)[16, 16].astype(int)

        below.renderer = renderer
        return below

    yield camera_for
    context.gc_mode = None
    context.release()


def dark():
    level = level_of(floor().colored("white"), start=(3000, 0, 3000))
    level.set_sky("cave", brightness=0.1)
    return level


def test_a_light_makes_a_pool_on_a_large_triangle_and_one_in_a_model_goes_with_it(seen):
    class Lamp(qs.Behavior):
        model = geo.switch(geo.moved((0, 100, 0), geo.light("blue", radius=500)), geo.group())

    level = dark()
    level.add_light((0, 100, 0), "red", radius=600)
    level.area(2).add_light((1500, 100, 0), "lime")
    level.add_object(Lamp, (-1500, 0, 0))
    below = seen(world := qs.World(level))
    reds = [below(x, 0)[0] for x in (0, 300, 650)]
    assert reds[0] > 200 > reds[1] > 40 > reds[2]
    assert (below(-1500, 0) > 200).tolist() == [False, False, True]
    world.object("Lamp").position = 1500, 0, 0
    hold(world, REST, 1)
    assert (below(-1500, 0).max() < 40, (below(1500, 0) > 40).tolist()) == (True, [False, False, True])
    world.object("Lamp").look = 1
    assert below(1500, 0).max() < 40


def test_a_floor_of_small_triangles_is_lit_as_one_of_large_ones_is(seen):
    def reds(ground):
        level = level_of(ground.colored("white"), start=(900, 0, 900))
        level.set_sky("cave", brightness=0.1)
        level.add_light((0, 100, 0), "red", radius=600)
        below = seen(qs.World(level))
        return [below(x, 30)[0] for x in (-30, 180, 330, 650)]

    assert reds(Mesh.terrain(lambda x, z: 0, (2000, 2000), detail=24)) == pytest.approx(reds(floor()), abs=10)


def test_lights_and_emitters_show_on_a_level_folder_and_leave_its_hash_alone(seen):
    level = qs.load(HALL)
    before = qs.World(level)
    x, y, z = before.player.position
    level.set_sky("cave", brightness=0)
    level.add_light((x + 200, y + 60, z), "white", radius=150)
    level.add_emitter((x, y + 50, z + 250), SPARKS)
    below = seen(world := qs.World(level))
    world.restore(before.snapshot())
    assert below(x + 200, z, y + 300).max() > 40 > below(x - 200, z, y + 300).max()
    assert below(x, z + 250, y + 400).argmax() == 1


def test_the_nearest_lights_in_view_shine_and_the_last_fade():
    lens = Lens(spread=(1, 1))
    places = np.array([(0, 0, 5000), *((0, 0, -200 * n) for n in range(12, 0, -1))], float)
    shining = lights_in_view([Light((1, 1, 1), 500)] * 13, places, lens, np.zeros(3), 8, 0)
    assert shining.offsets[:, 2].tolist() == [-200 * n for n in range(1, 9)]
    assert shining.colors[0, 0] == shining.colors[4, 0] == 1 > shining.colors[6, 0] > shining.colors[7, 0] > 0


def lit_scene(*lights):
    scene = Scene()
    scene.node("Ground", (0, -1, 0), CUBE, scale=(20, 1, 20))
    scene.node("Start", start=1)
    raft = scene.node("Raft", (5, 0, 0), behavior="Coin")
    scene.document["extensions"] = {"KHR_lights_punctual": {"lights": list(lights)}}
    for number, _ in enumerate(lights):
        node = scene.node(f"Lamp {number}", (0, 2, 0), parent=raft if number == 1 else None)
        scene.document["nodes"][node]["extensions"] = {"KHR_lights_punctual": {"light": number}}
    return scene


def test_a_gltf_file_brings_its_lights(tmp_path):
    lamp = {"type": "point", "color": [1, 0, 0], "intensity": 4 * 5435}
    path = lit_scene(lamp, {"type": "spot", "range": 3}, {"type": "directional"}).write(tmp_path / "lit.glb")
    level = qs.load(path)
    assert [each[1:] for each in draft_of(level).common.looks.decorations] == [
        ((0, 200, 0), Light((1, 1, 1), 300), "Raft"),
        ((0, 200, 0), Light((1, 0, 0), 2000), ""),
    ]
    assert [word in " ".join(level.warnings) for word in ("spot", "directional", "KHR")] == [True, True, False]
    assert Frame(qs.World(level)).point_on("Raft", (0, 200, 0)) == (500, 200, 0)
    qs.World(level).restore(qs.World(qs.load(lit_scene().write(path))).snapshot())


@pytest.mark.parametrize("light", [{}, {"type": "point", "range": -1}, {"type": "point", "color": "red"}, 7])
def test_a_broken_light_is_an_error_that_names_the_file(tmp_path, light):
    with pytest.raises(qs.QuarterstepError, match=r"lit\.glb"):
        qs.load(lit_scene(light).write(tmp_path / "lit.glb"))


def test_a_models_light_shines_and_its_skin_is_drawn(seen, tmp_path):
    (scene := lit_scene({"type": "point", "color": [0, 0, 1]})).document["nodes"][0]["scale"] = (1, 1, 1)
    scene.document["nodes"][0]["mesh"] = scene.mesh((Mesh.box(1, (-3, 2, 0)), scene.material("Red", (1, 0, 0, 1))))
    level = dark()
    lamp = type("Lamp", (qs.Behavior,), {"model": qs.load_model(scene.write(tmp_path / "lamp.glb"))})
    for x in (0, 2000):
        level.add_object(lamp, (x, 0, 0))
    below = seen(qs.World(level))
    assert [below(x, 0, 3000).argmax() for x in (0, 2000, -300, 1700)] == [2, 2, 0, 0]


def alive(effects):
    vertices = effects.particles.vertices(Lens(eye=np.array([0, 0, 2000.0])), 1)
    return 0 if vertices is None else len(vertices)


def test_a_games_burst_replaces_a_built_in_one_and_dies_away():
    level = level_of(floor())
    level.add_burst("coin", SPARKS, qs.Particles(5))
    level.add_burst("star")
    effects = Effects(Frame(world := qs.World(level)))
    world.emit("coin", (0, 300, 0))
    world.emit("star")
    counts = [(effects.tick(world.step(REST)), alive(effects))[1] for _ in range(30)]
    assert (counts[0], counts[10], counts[-1]) == (35, 35, 0)


@pytest.mark.parametrize("frames_a_tick", [1, 5])
def test_an_emitter_keeps_its_rate_whatever_the_frame_rate(frames_a_tick):
    effects, placed = Effects(Frame(qs.World(level_of(floor())))), matrices.affine()
    kind = qs.Particles(600, life=10)
    counts = []
    for _ in range(20):
        effects.pass_time()
        for frame in range(1, frames_a_tick + 1):
            effects.emitters.run([(Emitter(kind), placed)], np.zeros(3), frame / frames_a_tick)
        counts.append(alive(effects))
    assert 160 < min(counts) <= max(counts) < 210  # From the first frame on.
    effects.cut()
    effects.emitters.run([(Emitter(qs.Particles(4000, life=900)), placed)] * 50, np.zeros(3), 1)
    assert MOST_PARTICLES / 2 < alive(effects) <= MOST_PARTICLES


@pytest.mark.parametrize("sky", CLIMATES)
def test_each_skys_weather_can_be_made(sky):
    level = level_of(floor())
    level.set_sky(sky)
    assert bool(alive(Effects(Frame(qs.World(level))))) == bool(CLIMATES[sky].motes)
