"""Levels made in Blender: custom properties on objects, meshes and materials."""

import contextlib
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import CUBE, Scene, turn
from support import FORWARD, REST, both_rules, hold, until

import quarterstep as qs
from quarterstep import gravity, library
from quarterstep.importers.gltf_scene.gravity import SHAPES
from quarterstep.level.area import draft_of

TILT = turn((0, 0, 1), -90)  # Its up is +x.


def lawn():
    scene = Scene()
    scene.node("Ground", (0, -1, 0), CUBE, scale=(20, 1, 20))
    scene.node("Start", start=1)
    return scene


@pytest.fixture
def scene():
    return lawn()


@pytest.fixture
def load(scene, tmp_path):
    return lambda **options: qs.load(scene.write(tmp_path / "my level.glb"), **options)


def surface_at(world, x, z):
    return world.terrain.find_floor(x, 1000, z).surface.type_name


@both_rules
def test_the_start_is_an_empty_and_the_unit_is_a_metre(tmp_path, rules):
    scene = Scene()
    scene.node("Ground", (0, -1, 0), CUBE)
    scene.node("Spawn", (0.5, 0, -0.25), qs.Mesh.box(1), rotation=turn((0, 1, 0), 90), Start="True")
    world = qs.World(level := qs.load(scene.write(tmp_path / "tiny.gltf"), rules=rules))
    assert (world.player.position, world.player.yaw) == (pytest.approx((50, 0, -25)), 90)
    assert (len(world.terrain), level.warnings) == (12, [])


def test_a_surface_comes_from_the_material_or_the_object_or_the_mesh_or_a_parent(scene, load):
    group = scene.node("Group", surface="hard")
    halves = (CUBE, scene.material("Ice.001", surface=" Ice")), CUBE.moved((2, 0, 0))
    scene.node("Rink", (5, 0, 0), scene.mesh(*halves, surface="lava"), parent=group, surface="not slippery")
    scene.node("Pit", (10, 0, 0), scene.mesh(CUBE, surface="SURFACE_BURNING"), parent=group)
    scene.node("Rock", (15, 0, 0), CUBE, parent=group)
    world = qs.World(load())
    found = [surface_at(world, x, 0) for x in (0, 500, 700, 1000, 1500)]
    assert found == ["default", "ice", "not_slippery", "burning", "hard"]


@pytest.mark.parametrize("flow", [[0.0, 1.0, 0.0], "0, 1, 0", "Vane", {"name": "Vane", "type": "Object"}])
def test_a_flow_is_in_blenders_axes_or_toward_an_object(scene, load, flow):
    scene.node("Vane", (0, 0, -9))
    scene.node("Gale", (0, 0, 0), qs.Mesh.box((9, 0.1, 9)), surface="horizontal_wind", flow=flow)
    world = qs.World(load())
    hold(world, REST, 30)
    x, _, z = world.player.position
    assert (round(x), z < -20) == (0, True)


@pytest.mark.parametrize("off", [0, False, 0.0, "0", "False", "no"])
def test_a_mesh_can_be_only_seen_or_only_felt(scene, load, off):
    scene.node("Bush", (5, 0, 0), CUBE, solid=off)
    scene.node("Fence", (9, 0, 0), CUBE, visible=off)
    level = load()
    assert [qs.World(level).terrain.find_floor(x, 500, 0).height for x in (500, 900)] == [0, 100]
    assert [(piece.solid, piece.visible) for piece in draft_of(level).common.pieces[1:]] == [
        (False, True),
        (True, False),
    ]


@pytest.mark.parametrize(
    ("shape", "mesh", "options", "expected"),
    [
        ("point", qs.Mesh.box(4), {"range": "500"}, gravity.Point((0, 900, 0), distant=400, range=500)),
        ("Point", None, {"inverse": 1, "priority": 2.0}, gravity.Point((0, 900, 0), inverse=True, priority=2)),
        ("parallel", None, {}, gravity.Parallel((1, 0, 0))),
        ("parallel box", None, {}, gravity.Parallel((1, 0, 0), centre=(0, 900, 0), size=400)),
        ("parallel_sphere", None, {}, gravity.Parallel((1, 0, 0), centre=(0, 900, 0), range=200)),
        ("parallel_cylinder", None, {}, gravity.Parallel((1, 0, 0), centre=(-200, 900, 0), radius=200, height=400)),
        ("cube", qs.Mesh.box((1, 2, 3)), {}, gravity.Cube((0, 900, 0), (400, 200, 600))),
        ("cube", None, {"faces": "+Z, -y"}, gravity.Cube((0, 900, 0), 400, faces=("+x", "+z"))),
        ("disk", None, {"both_sides": 0}, gravity.Disk((0, 900, 0), 200, normal=(1, 0, 0), both_sides=False)),
        ("ring", qs.Mesh.torus(2, 0.5), {}, gravity.Ring((0, 900, 0), 400, normal=(1, 0, 0), distant=100)),
        ("segment", qs.Mesh.capsule(0.5, 2), {}, gravity.Segment((-200, 900, 0), (200, 900, 0), distant=100)),
        ("cone", CUBE, {}, gravity.Cone((-200, 900, 0), 200, 400, axis=(1, 0, 0))),
        ("wire", None, {"points": "Start, Ground"}, gravity.Wire([(0, 0, 0), (0, -100, 0)])),
    ],
)
def test_a_field_fits_its_object(scene, load, shape, mesh, options, expected):
    scene.node("Field.001", (0, 9, 0), mesh, scale=(2, 2, 2), rotation=TILT, gravity=shape, **options)
    (twin := qs.Level()).add_gravity(expected)
    made, wanted = qs.World(load()).gravity, qs.World(twin).gravity
    points = np.random.default_rng(1).normal((0, 900, 0), 300, (150, 3)).tolist()
    pulls = [np.array([each.at(point).direction for point in points]) for each in (made, wanted)]
    assert pulls[0] == pytest.approx(pulls[1], abs=2e-3)
    assert pulls[0].any()
    field = draft_of(load()).common.fields[0]
    assert (field.distant, field.priority) == (pytest.approx(expected.distant, abs=0.5), expected.priority)
    assert made.is_on("Field.001")


def test_a_planetoid_with_two_surfaces_is_one_and_its_trees_stand_upright(tmp_path):
    scene = Scene()
    halves = qs.Mesh.sphere(8, detail=4), (CUBE.moved((0, -8, 0)), scene.material("Hot", surface="lava"))
    planet = scene.node("Planet", (0, 0, 0), scene.mesh(*halves), gravity="surface", jump_boost="2")
    scene.node("Tree", (-8, 0, 0), behavior="Tree", parent=planet)
    scene.node("Start", (8.1, 0, 0), rotation=TILT, start=True)
    world = qs.World(level := qs.load(scene.write(tmp_path / "planet.glb")))
    assert [piece.planetoid for piece in draft_of(level).common.pieces] == [gravity.Planetoid(jump_boost=2)]
    assert (*world.player.up, *world.player.facing) == pytest.approx((1, 0, 0, 0, 0, 1), abs=0.1)
    assert world.object("Tree").up == pytest.approx((-1, 0, 0), abs=0.1)


@both_rules
def test_objects_get_their_fields_from_text_numbers_and_pointers(scene, load, rules):
    scene.node("Coin.001", (0, 0, 3), behaviour="blue coin", worth="7")
    scene.node("Coin.002", (0, 0, 5), behavior="Coin", acts="2, 3")
    scene.node("Ring", (9, 0, 9), behavior="CoinFormation", kind="RedCoin", count=3.0, grounded=1)
    scene.node("Sign", (9, 0, 0), rotation=turn((0, 1, 0), 135), behavior="Sign", text=64)
    scene.node("Throw", (-9, 0, 0), behavior="Launcher", to=[1.0, 2.0, 3.0])
    for name, x in (("Way.010", 3), ("Way", 1), ("Way.002", 2)):
        scene.node(name, (x, 9, 0))
    scene.node("Lift", (0, 9, 0), behavior="PathPlatform", path={"name": "Way", "type": "Object"})
    world = qs.World(load(rules=rules))
    hold(world, FORWARD, 40)
    assert world.progress["coins"] == 7
    assert sum(isinstance(thing, library.RedCoin) for thing in world.objects) == 3
    assert (world.object("Sign").text, world.object("Sign").yaw) == ("64", 135)
    assert world.object("Throw").to == (100, 300, -200)
    assert [x for x, _, _ in world.object("Lift").path] == [100, 200, 300]


@pytest.mark.parametrize("curved", [False, True])
def test_a_modelled_platform_is_where_it_was_drawn_and_carries_its_children(scene, load, curved):
    if curved:
        scene.node("Down", gravity="parallel")
    scene.node("Dock", (5, 3, 15))
    pose = {"rotation": turn((1, 2, 0), 25), "scale": (2, 0.5, 1)}
    raft = scene.node("Raft", (5, 3, 0), CUBE, behavior="SlidingPlatform", to="Dock", surface="ice", **pose)
    scene.node("Mast", (0, 2, 0), qs.Mesh.box(1), parent=raft)
    scene.node("Prize", (0, 6, 0), behavior="Star", parent=raft)
    level = load()
    world, whole = qs.World(level), qs.Level()
    whole.add(qs.load_mesh(next(iter(draft_of(level).read_from))))
    world.step()
    for x, z in ((400, 30), (500, 0), (620, -60)):
        drawn = qs.World(whole).terrain.find_floor(x, 1000, z).height
        assert world.terrain.find_floor(x, 1000, z).height == pytest.approx(drawn, abs=1)
        assert (drawn > 200, surface_at(world, x, z)) == (True, "ice")
    saved, before = world.snapshot(), world.object("Prize").position
    hold(world, REST, 100)
    assert world.object("Prize").position[2] > before[2] + 500
    (other := qs.World(load())).restore(saved)
    assert other.object("Prize").position == before


def test_copies_share_a_model_unless_they_differ(scene, load):
    mesh = scene.mesh(CUBE, behavior="Platform")
    for number, surface in enumerate(("hard", "hard", "ice")):
        scene.node(
            f"Step.00{number}", (5 * number + 5, 2, 0), mesh, rotation=turn((0, 1, 0), 30 * number), surface=surface
        )
    scene.node("Marker", (0, 0, 9), CUBE, behavior="Coin", own_model=1)
    first, second, third, coin = map(type, map(qs.World(load()).object, ("Step.000", "Step.001", "Step.002", "Marker")))
    assert first is second is not third
    assert coin is library.Coin


def test_gravity_goes_with_an_object_that_moves(scene, load):
    scene.node("Dock", (0, 20, 30))
    options = {"behavior": "SlidingPlatform", "to": "Dock", "gravity": "point", "range": 300, "gravity_priority": 1}
    scene.node("Moon", (0, 20, 0), qs.Mesh.sphere(2, detail=2), **options)
    world = qs.World(load())
    hold(world, REST, 200)
    x, y, z = world.object("Moon").position
    assert z > 1000
    assert world.gravity.at((x + 300, y, z)).direction == pytest.approx((-1, 0, 0), abs=0.02)


def test_water_gas_entrances_and_the_sky(scene, load):
    scene.node("Sea", (0, -0.5, 0), qs.Mesh([(-1, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)], [range(4)]), water=1)
    scene.node("Fumes", (9, 0, 0), scale=(2, 3, 2), gas=True)
    scene.node("Far", (-9, 0, 9), entrance=1)
    scene.node("Pad", (0, 0, 4), behavior="Warp", to="Far")
    scene.document["scenes"][0]["extras"] = {"sky": "Sunset", "cycles": {"samples": 8}}
    world = qs.World(level := load())
    assert (world.terrain.find_water_level(0, 0), world.terrain.find_poison_gas_level(900, 0)) == (-50, 300)
    until(world, FORWARD, lambda player: math.dist(player.position, (-900, 0, 900)) < 50, 90)
    assert draft_of(level).common.climate is not None


class Crab(qs.Behavior):
    pace, angry, label, goal = qs.field(8), qs.field(False), qs.field(""), qs.field(None)
    script = (qs.op.solid(),)


def test_a_games_own_behaviours_and_surfaces_come_only_from_python(scene, load):
    scene.node("Crab", (9, 0, 0), CUBE, behavior="crab", pace=2.5, angry="1", label=7.0, goal="Ground")
    scene.node("Mat", (0, 0, 0), qs.Mesh.box((1, 0.1, 1)), surface="Bouncy")
    with pytest.raises(qs.QuarterstepError, match=r"no behaviour named 'crab'\n.*symbols"):
        load()
    bouncy = qs.SurfaceType("bouncy", lambda world: world.emit("boing"))
    world = qs.World(load(symbols={"Crab": Crab, "bouncy": bouncy}))
    assert qs.events.Emitted("boing") in hold(world, REST, 5)
    crab = world.object("Crab")
    assert (crab.pace, crab.angry, crab.label, crab.goal) == (2.5, True, "7", (0, -100, 0))
    assert world.terrain.find_floor(900, 500, 0).height == 100


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"surface": "ise"}, r"'surface': there is no surface type 'ise'\n.*did you mean ice"),
        ({"surface": 1.0}, r"'surface'.*\n.*String"),
        ({"Surfce": "ice"}, r"'Surfce': there is no such property\n.*did you mean surface"),
        ({"behavoir": "Coin"}, r"'behavoir'.*\n.*did you mean behavior"),
        ({"behavior": "SlidingPlatfrom"}, r"'behavior'.*\n.*did you mean SlidingPlatform\?"),
        ({"behavior": "os.system"}, r"'behavior': there is no behaviour"),
        ({"behavior": "Beetle", "sihgt": 3}, r"'sihgt'.*\n.*did you mean sight"),
        ({"behavior": "Beetle", "pace": "3 m"}, r"'pace': '3 m' is not a number"),
        ({"behavior": "Coin", "worth": 1.5}, r"'worth'.*whole number"),
        ({"behavior": "Launcher", "to": "Strat"}, r"'to': there is no object named 'Strat'\n.*did you mean Start"),
        ({"behavior": "Coin", "host": "Ground"}, r"'host': 'Ground' has no behaviour"),
        ({"behavior": "Coin", "acts": "7"}, r"'acts'"),
        ({"gravity": "pont"}, r"'gravity'.*\n.*did you mean point"),
        ({"gravity": "point", "priority": 0.5}, r"'priority'.*whole number"),
        ({"gravity": "wire"}, r"'gravity'.*two points"),
        ({"gravity": "surface"}, r"'gravity': only a mesh"),
        ({"solid": "maybe"}, r"'solid': it is on or off"),
        ({"start": 1}, r"'start': 'Start' is already the start"),
        ({"water": "wet"}, r"'water'.*\n.*box, ball"),
        ({"flow": [1, 2]}, r"'flow'.*three numbers"),
    ],
)
def test_a_mistake_is_named(scene, load, properties, message):
    scene.node("Thing.004", **properties)
    with pytest.raises(qs.QuarterstepError, match=r"my level\.glb: the object 'Thing\.004', property " + message):
        load()


def test_a_mistake_on_a_material_or_met_in_play_is_named(scene, load):
    scene.node("Raft", behavior="SlidingPlatform")
    with pytest.raises(qs.QuarterstepError, match=r"my level\.glb: Raft has nowhere to go"):
        qs.World(load()).step()
    scene.node("Rink", (5, 0, 0), scene.mesh((CUBE, scene.material("Ice", surface="icy"))))
    with pytest.raises(qs.QuarterstepError, match="the material 'Ice', property 'surface'"):
        load()


def test_other_add_ons_are_ignored_and_a_stray_word_is_a_warning(scene, load):
    theirs = {
        "sm64_obj_type": "None",
        "gravity": {"x": 1},
        "state": 1,
        "_RNA_UI": {},
        "gravity_scale": 2,
        "surface": "",
    }
    scene.node("Rock", (5, 0, 0), CUBE, **theirs)
    scene.document["nodes"][0]["extras"] = "a note"
    scene.node("Bug", behavior="Beetle", ant_seed=3, speed=9, chase_speed=20)
    first, second = load().warnings
    assert "the object 'Bug', property 'chase_speed' is ignored; did you mean chase_pace?" in first
    assert "'speed' is ignored" in second


def test_an_export_without_its_properties_is_noticed(scene, load):
    scene.document["nodes"][1]["extras"] = {}
    assert "Custom Properties" in load().warnings[0]


_KEYS = "surface flow flow_level solid visible start entrance water gas acts own_model to path kind host range faces"
_VALUES = st.one_of(
    st.sampled_from(
        ["Ground", "Coin", "ice", "1", "", "nan", "1e999", "²", [], [[1]], [1, 2, 3], ["a"], None, 10**400]
    ),
    st.sampled_from([{"name": "Start", "type": "Object"}, {"name": None, "type": 3}]),
    st.floats(),
    st.booleans(),
    st.text(max_size=4),
)


@settings(max_examples=100)
@given(
    properties=st.dictionaries(st.sampled_from(_KEYS.split()), _VALUES, max_size=2),
    roles=st.fixed_dictionaries(
        {}, optional={"behavior": st.sampled_from(library.__all__), "gravity": st.sampled_from(list(SHAPES))}
    ),
    mesh=st.sampled_from([None, CUBE]),
    scale=st.sampled_from([(1, 1, 1), (0, 0, 0), (-1, 2, 1), (1, 0, 1)]),
)
def test_any_properties_give_a_level_or_a_clear_error(tmp_path_factory, properties, roles, mesh, scale):
    (scene := lawn()).node("Thing", (3, 0, 0), mesh, scale=scale, **properties | roles)
    with contextlib.suppress(qs.QuarterstepError):
        world = qs.World(qs.load(scene.write(tmp_path_factory.getbasetemp() / "any.glb")))
        hold(world, REST, 2)
        assert np.isfinite([thing.position for thing in (world.player, *world.objects)]).all()


def zones_of(level):
    return draft_of(level).common.camera_zones


def test_camera_zones_fit_their_objects(scene, load):
    scene.node("Ledge", (0, 1, 0), CUBE, scale=(2, 1, 3), rotation=turn((0, 1, 0), 90), camera_zone="Side On", pitch=20)
    scene.node("Eye", (1, 5, 2))
    scene.node("Gate", (9, 0, 0), camera_zone="fixed", eye="Eye", focus="0, -3, 1", blend=0, camera_priority=2)
    way = scene.node("Way", (0, 0, 9), camera_zone="rail", shape="ball", behind=300.0)
    for number in (2, 1):
        scene.node(f"Way {number}", (number, 3, 0), parent=way)
    scene.node("All", camera_zone="top_down", shape="everywhere", toward="1, 0, 0", fov="30")
    world = qs.World(level := load())
    side, gate, rail, everywhere = zones_of(level)
    assert (*side.view.toward, side.view.pitch, *side.half) == pytest.approx((-1, 0, 0, 20, 200, 100, 300))
    assert (gate.view, gate.blend, gate.priority) == (qs.cameras.Fixed((100, 500, 200), (0, 100, 300)), 0, 2)
    assert (rail.view, rail.ball) == (qs.cameras.Rail([(100, 300, 900), (200, 300, 900)], behind=300), True)
    assert everywhere.view == qs.cameras.TopDown((1, 0, 0), fov=30)
    assert (len(world.terrain), level.warnings) == (12, [])
    world.camera.follow = True
    world.step()
    assert world.camera.heading == 270


@pytest.mark.parametrize(
    ("properties", "message"),
    [
        ({"camera_zone": "sideon"}, "did you mean side_on"),
        ({"camera_zone": "fixed"}, "'Zone', property 'camera_zone': a fixed camera needs an eye"),
        ({"camera_zone": "rail"}, "two or more points"),
        ({"camera_zone": "follow", "distance": 9}, "distance must be from 200"),
        ({"camera_zone": "follow", "distanse": 900}, "did you mean distance"),
        ({"camera_zone": "follow", "behavior": "Coin"}, "cannot move with a behaviour"),
    ],
)
def test_a_faulty_camera_zone_is_named(scene, load, properties, message):
    scene.node("Zone", **properties)
    with pytest.raises(qs.QuarterstepError, match=message):
        load()
