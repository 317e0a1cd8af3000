"""The effect of each command that the reference's traces leave out, and the errors of all three languages."""

import inspect
import re
from pathlib import Path

import numpy as np
import pytest
from support import REST, VECTORS, floor, hold, read_scripts

import quarterstep as qs
from quarterstep.objects import slots
from quarterstep.scene.graph import NodeKind, build
from quarterstep.script.linker import Program
from quarterstep.script.tables import MACROS
from quarterstep.world.frame import Frame

raw, Script = qs.op.raw, qs.Script
EMPTY = Script("empty", raw("GEO_NODE_START"), raw("GEO_END"))
PLAY = raw("CALL", 0, "lvl_init_or_update"), raw("CALL_LOOP", 1, "lvl_init_or_update"), raw("EXIT")
BOX = qs.Mesh.box(100)


def run_level(*inside, before=(), after=PLAY, **options):
    area = raw("AREA", 1, EMPTY), raw("TERRAIN", floor()), inside, raw("END_AREA"), raw("MARIO_POS", 1, 90, 7, 0, 900)
    return qs.World(qs.load_script(entry=Script("entry", raw("INIT_LEVEL"), before, area, after)), **options)


def run_behavior(*commands, ticks=1):
    behavior = Script("subject", raw("BEGIN", "OBJ_LIST_DEFAULT"), commands, raw("BREAK"))
    world = run_level(raw("OBJECT", 0, 0, 150, 0, 0, 0, 0, 0, behavior))
    hold(world, REST, ticks)
    return world.objects


def services(thing):
    return thing._table.host


def tree(*commands):
    return build(Program({}).link(Script("layout", commands, raw("GEO_END")), "geo", None))


def shape(node):
    return (node.kind.name, *map(shape, node.children))


def line():
    return f"{Path(__file__).name}:{inspect.currentframe().f_back.f_lineno}"


WAVE = qs.Animation(np.zeros((5, 1, 3)))
CHILD = Script("child", raw("BEGIN", "OBJ_LIST_DEFAULT"), raw("BREAK"))
BEHAVIOR_EFFECTS = [
    ([raw("SET_MODEL", 5)], lambda t: services(t).model_of(t), 5),
    ([raw("DROP_TO_FLOOR")], lambda t: (t.position, t.on_ground), ((0, 0, 0), True)),
    ([raw("SET_HITBOX", 7, 8)], lambda t: t._floats[slots.HITBOX :][:3].tolist(), [7, 8, 0]),
    ([raw("SET_HITBOX_WITH_OFFSET", 7, 8, 9)], lambda t: t._floats[slots.HITBOX :][:3].tolist(), [7, 8, 9]),
    ([raw("SET_HURTBOX", 7, 8)], lambda t: t._floats[slots.HURTBOX :][:2].tolist(), [7, 8]),
    ([raw("LOAD_ANIMATIONS", "oAnimations", (WAVE, WAVE)), raw("ANIMATE", 1)], lambda t: t._ints[slots.ANIMATION], 1),
    ([raw("LOAD_COLLISION_DATA", BOX)], lambda t: t._table.catalog.collisions.values[t._ints[slots.COLLISION]], BOX),
    ([raw("SET_HOME")], lambda t: t.home, (0, 150, 0)),
    ([raw("SET_INTERACT_TYPE", 0x80000000)], lambda t: t["oInteractType"], -(1 << 31)),
    ([raw("SET_INTERACT_SUBTYPE", 4)], lambda t: t["oInteractionSubtype"], 4),
    (
        [raw("SET_OBJ_PHYSICS", 30, -400, -50, 1000, 200, 300, 0, 0)],
        lambda t: [t[f"o{n}"] for n in "WallHitboxRadius Gravity Bounciness DragStrength Friction Buoyancy".split()],
        [30, -4, -0.5, 10, 2, 3],
    ),
    ([raw("SCALE", 0, 250)], lambda t: t.scale, (2.5, 2.5, 2.5)),
    ([raw("BILLBOARD"), raw("HIDE"), raw("DISABLE_RENDERING")], lambda t: t._ints[slots.NODE_FLAGS], 0x34),
    ([raw("CALL_NATIVE", lambda thing, world: thing.move(up=world.area))], lambda t: t.position, (0, 151, 0)),
    ([raw("SET_INT_UNUSED", "oHealth", -3)], lambda t: t["oHealth"], -3),
    ([raw("BREAK_UNUSED"), raw("SET_INT", "oHealth", 1)], lambda t: t["oHealth"], 2048),
    (
        [raw("BEGIN_REPEAT_UNUSED", 3), raw("ADD_INT", "oOpacity", 2), raw("END_REPEAT_CONTINUE")],
        lambda t: t["oOpacity"],
        6,
    ),
]


@pytest.mark.parametrize(("commands", "look", "expected"), BEHAVIOR_EFFECTS)
def test_behavior_commands(commands, look, expected):
    assert look(run_behavior(commands)[0]) == expected
    assert look(run_behavior()[0]) != expected or commands[0].op == "BREAK_UNUSED"


def test_behavior_commands_that_do_nothing():
    nothing = raw("CMD_NOP_1", 1), raw("CMD_NOP_2", 1), raw("CMD_NOP_3", 1), raw("CMD_NOP_4", 1, 2)
    (with_them,), (without,) = run_behavior(nothing, raw("SET_HOME")), run_behavior(raw("SET_HOME"))
    assert with_them._ints[: slots.SLOT_COUNT] == without._ints[: slots.SLOT_COUNT]


def test_droplets():
    parent, drop = run_behavior(raw("SPAWN_WATER_DROPLET", (0x04, 9, CHILD, 0, 50, 3, 0, 20, 10, 0.5, 0)))
    assert (drop.parent, services(drop).model_of(drop), drop.speed, drop.scale) == (parent, 9, 3, (0.5, 0.5, 0.5))
    assert 20 <= drop.vertical_speed < 30
    assert 0 < max(abs(drop.position[0]), abs(drop.position[2])) <= 25


@pytest.mark.parametrize("command", [raw("SPAWN_WATER_DROPLET", (1, 2)), raw("LOAD_ANIMATIONS", "oAnimations", (1,))])
def test_data_of_the_wrong_kind(command):
    with pytest.raises(qs.QuarterstepError, match=r"test_commands\.py"):
        run_behavior(command)


def test_an_int_in_a_float_field_is_saved_exactly(tmp_path):
    world = run_behavior(raw("SET_INT", "oVelX", -2), raw("SET_INT", "oVelZ", 5))[0]._table.host._state.world
    world.snapshot().save(tmp_path / "saved.json")
    assert qs.Snapshot.load(tmp_path / "saved.json") == world.snapshot()


def test_a_world_that_has_not_begun_can_be_restored():
    world = run_level(after=raw("SLEEP", 9))
    saved = world.snapshot()
    world.restore(saved)
    assert world.snapshot() == saved


def test_area_commands():
    world = run_level(
        *(raw("TERRAIN_TYPE", 2), raw("ROOMS", (3, 3)), raw("SHOW_DIALOG", 1, 44), raw("MACRO_OBJECTS", None)),
        *(raw("SET_BACKGROUND_MUSIC", 0, 12), raw("WHIRLPOOL", 1, 0, 1, 2, 3, 40), raw("WHIRLPOOL", 0, 3, 0, 0, 0, 9)),
        *(raw("WARP_NODE", 10, None, 1, 10, 0x80), raw("PAINTING_WARP_NODE", 4, None, 1, 10, 0)),
        raw("INSTANT_WARP", 2, 1, 4, 5, 6),
    )
    world.step()
    area = world._state.area
    assert (area.terrain_type, area.dialogs, area.music) == (2, {1: 44}, 12)
    assert (world._state.head.world.room, world._state.character.baked.content.whirlpools) == (
        3,
        [((1, 2, 3), 40, False)],
    )
    assert (area.nodes[10][:4], area.paintings[4][:4]) == ((None, 1, 10, True), (None, 1, 10, False))
    assert area.instant_warps[2][:2] == (1, (4, 5, 6))
    assert (world.player.position, world.player.yaw, len(world.terrain)) == ((7, 0, 900), 90, 2)


def test_models():
    models = raw("LOAD_MODEL_FROM_DL", 1, BOX, 4), raw("LOAD_MODEL_FROM_GEO", 2, EMPTY), raw("CMD23", 3, BOX, 2.5)
    made = run_level(before=(models, raw("MARIO", 2, 1, "bhvMario")))._state.definitions
    assert (made.models.get(1).operands["list"], made.models.get(1).flags >> 8) == (BOX, 4)
    assert (made.models.get(2).kind, made.models.get(3).matrix[0, 0], made.player.model) == (NodeKind.GROUP, 2.5, 2)


@pytest.mark.parametrize("unload", [raw("CMD2A", 0), raw("CMD2C"), raw("CLEAR_LEVEL"), raw("INIT_LEVEL")])
def test_loading_updating_and_unloading_an_area(unload):
    after = raw("LOAD_AREA", 1), raw("CMD2D"), raw("CMD2D"), raw("SLEEP", 1), unload, raw("SLEEP", 9)
    world = run_level(raw("OBJECT", 0, 0, 0, 0, 0, 0, 0, 0, CHILD), after=after)
    assert (world.area, world.objects[0].timer) == (1, 2)
    world.step()
    assert (world.area, world.objects) == (-1, ())
    assert bool(world._state.definitions.areas) == unload.op.startswith("CMD")


def test_screen_and_music():
    first = raw("BLACKOUT", 1), raw("GAMMA", 1), raw("SET_MENU_MUSIC", 7), raw("TRANSITION", 1, 10, 255, 0, 0)
    world = run_level(after=(raw("LOAD_AREA", 1), first, raw("SLEEP", 6), raw("STOP_MUSIC", 3), raw("SLEEP", 99)))
    hold(world, REST, 5)
    assert (Frame(world).blackout, world._state.head.world.gamma, Frame(world).music) == (True, True, 7)
    assert (Frame(world).fade.opacity, Frame(world).fade.color) == (0.5, (255, 0, 0))
    world.step()
    assert Frame(world).music is None


def test_variables():
    change = raw("GET_OR_SET", 1, 2), raw("CALL", 2, lambda more, act: act + more), raw("GET_OR_SET", 0, 2)
    assert run_level(before=change, act=3).act == 5


def test_level_commands_about_memory_do_nothing():
    loads = raw("FIXED_LOAD", 0, 0, 0), raw("LOAD_RAW", 0, 0, 0), raw("LOAD_MIO0", 0, 0, 0), raw("LOAD_MARIO_HEAD", 0)
    pools = raw("PUSH_POOL"), raw("POP_POOL"), raw("ALLOC_LEVEL_POOL"), raw("FREE_LEVEL_POOL")
    rest = raw("LOAD_MIO0_TEXTURE", 0, 0, 0), raw("NOP"), raw("CMD3A", 0, 0, 0, 0, 0)
    machine = run_level(after=(raw("SET_REG", 5), loads, pools, rest, raw("SLEEP", 9)))._state.interpreter
    assert (machine.register, machine.stack, machine.sleeps, len(machine.log)) == (5, [], [9, 0], 4)


OPEN, CLOSE, GROUP, SEEN = raw("GEO_OPEN_NODE"), raw("GEO_CLOSE_NODE"), raw("GEO_NODE_START"), raw("GEO_RENDER_OBJ")


def test_layout_flow():
    returns, ends = Script("returns", SEEN, OPEN, raw("GEO_RETURN")), Script("ends", SEEN, OPEN, raw("GEO_END"))
    nothing = raw("GEO_NOP_1A"), raw("GEO_NOP_1E"), raw("GEO_NOP_1F")
    assert shape(tree(GROUP, OPEN, SEEN, OPEN, GROUP, CLOSE, nothing, GROUP)) == (
        "GROUP",
        ("OBJECTS", ("GROUP",)),
        ("GROUP",),
    )
    assert shape(tree(GROUP, OPEN, raw("GEO_BRANCH", 1, returns), GROUP)) == ("GROUP", ("OBJECTS", ("GROUP",)))
    assert shape(tree(GROUP, OPEN, raw("GEO_BRANCH_AND_LINK", ends), GROUP)) == ("GROUP", ("OBJECTS",), ("GROUP",))
    assert shape(tree(GROUP, OPEN, raw("GEO_BRANCH_AND_LINK", None), GROUP)) == ("GROUP",)
    assert shape(tree(GROUP, OPEN, raw("GEO_BRANCH", 0, ends), GROUP)) == ("GROUP", ("OBJECTS",))


def test_views_and_flags():
    root = tree(
        raw("GEO_NODE_SCREEN_AREA", 2, 1, 2, 3, 4), OPEN, SEEN, raw("GEO_ASSIGN_AS_VIEW", 1), raw("GEO_COPY_VIEW", 1)
    )
    assert (shape(root), root.views) == (("ROOT", ("OBJECTS",), ("OBJECTS",)), {1: root.children[0]})
    assert [tree(GROUP, raw("GEO_UPDATE_NODE_FLAGS", how, 5)).flags for how in (0, 1, 2)] == [5, 5, 0]
    assert tree(GROUP, raw("GEO_UPDATE_NODE_FLAGS", 0, 4)).flags == 4


MOVED, TURNED = (11, 2, 3), (0, 0, -10)  # Where (10, 0, 0) goes.
TRANSFORMS = {
    "GEO_TRANSLATE_ROTATE": ((1, 2, 3, 0, 90, 0), (1, 2, -7)),
    "GEO_TRANSLATE": ((1, 2, 3), MOVED),
    "GEO_TRANSLATE_NODE": ((1, 2, 3), MOVED),
    "GEO_ROTATE": ((0, 0, 90), (0, 10, 0)),
    "GEO_ROTATE_Y": ((90,), TURNED),
    "GEO_ROTATION_NODE": ((0, 90, 0), TURNED),
    "GEO_SCALE": ((0x8000,), (5, 0, 0)),
}


@pytest.mark.parametrize("name", TRANSFORMS)
def test_transforms(name):
    operands, expected = TRANSFORMS[name]
    plain, drawing = tree(raw(name, 4, *operands)), tree(raw(f"{name}_WITH_DL", 4, *operands, BOX))
    for node in (plain, drawing):
        assert (node.matrix @ (10, 0, 0, 1))[:3] == pytest.approx(expected)
    assert (plain.flags >> 8, drawing.flags >> 8, drawing.operands["list"]) == (0, 4, BOX)


NODES = [
    (raw("GEO_NODE_ORTHO", 50), NodeKind.ORTHOGRAPHIC, {"percent": 50}),
    (raw("GEO_CAMERA_FRUSTUM", 45, 1, 2), NodeKind.PERSPECTIVE, {"degrees": 45, "near": 1, "far": 2}),
    (raw("GEO_CAMERA_FRUSTUM_WITH_FUNC", 45, 1, 2, max), NodeKind.PERSPECTIVE, {"function": max}),
    (raw("GEO_ZBUFFER", 1), NodeKind.MASTER_LIST, {"on": 1}),
    (raw("GEO_RENDER_RANGE", 1, 2), NodeKind.LEVEL_OF_DETAIL, {"near": 1, "far": 2}),
    (raw("GEO_SWITCH_CASE", 2, max), NodeKind.SWITCH, {"count": 2, "function": max}),
    (raw("GEO_CAMERA", 1, 2, 3, 4, 5, 6, 7, None), NodeKind.CAMERA, {"x": 2, "focus_z": 7}),
    (raw("GEO_ANIMATED_PART", 1, 2, 3, 4, BOX), NodeKind.JOINT, {"z": 4, "list": BOX}),
    (raw("GEO_BILLBOARD"), NodeKind.BILLBOARD, {}),
    (raw("GEO_BILLBOARD_WITH_PARAMS", 0, 1, 2, 3), NodeKind.BILLBOARD, {"y": 2}),
    (raw("GEO_BILLBOARD_WITH_PARAMS_AND_DL", 0, 1, 2, 3, BOX), NodeKind.BILLBOARD, {"list": BOX}),
    (raw("GEO_DISPLAY_LIST", 5, BOX), NodeKind.DISPLAY_LIST, {"layer": 5, "list": BOX}),
    (raw("GEO_SHADOW", 1, 2, 3), NodeKind.SHADOW, {"type": 1, "solidity": 2, "size": 3}),
    (raw("GEO_ASM", 7, None), NodeKind.GENERATED, {"parameter": 7}),
    (raw("GEO_BACKGROUND", 3, None), NodeKind.BACKGROUND, {"sky": 3}),
    (raw("GEO_BACKGROUND_COLOR", 0xF801), NodeKind.BACKGROUND, {"color": 0xF801}),
    (raw("GEO_HELD_OBJECT", 0, 4, 8, 12, None), NodeKind.HELD_OBJECT, {"z": 12}),
    (raw("GEO_CULLING_RADIUS", 9), NodeKind.CULLING_RADIUS, {"radius": 9}),
]


@pytest.mark.parametrize(("command", "kind", "operands"), NODES)
def test_nodes(command, kind, operands):
    node = tree(command)
    assert (node.kind, {name: node.operands[name] for name in operands}) == (kind, operands)


def test_no_command_is_left_out():
    text = "".join(path.read_text() for path in (Path(__file__), *(VECTORS / "behavior").glob("*.c")))
    words = set(re.findall(r"\w+", text))
    words |= {"GEO_BONE", "GEO_SCALE_XYZ", "OR_LONG"}  # Of other dialects, and tested with those.
    assert [name for table in MACROS.values() for name in table if name.removesuffix("_WITH_DL") not in words] == []
    assert len({macro.opcode for macro in MACROS["behavior"].values()}) == 56


def test_c_and_python_give_the_same_instructions(tmp_path):
    (tmp_path / "all.c").write_text(
        "const BehaviorScript a[] = { BEGIN(OBJ_LIST_LEVEL), BEGIN_LOOP(), ADD_INT(oHealth, 0xFFFF), END_LOOP() };\n"
        "const GeoLayout b[] = { GEO_SCALE(0, 65536 / 2), GEO_DISPLAY_LIST(LAYER_ALPHA, dl), GEO_END() };\n"
        "const LevelScript c[] = { OBJECT(MODEL_NONE, 1, 2, 3, 0, -90, 0, BPARAM2(5), a), JUMP(c) };\n"
    )
    read = {script.name: script for script in read_scripts([tmp_path / "all.c"])[0]}
    a = Script("a", raw("BEGIN", "OBJ_LIST_LEVEL"), qs.op.loop(raw("ADD_INT", "oHealth", -1)))
    b = Script("b", raw("GEO_SCALE", 0, 32768), raw("GEO_DISPLAY_LIST", "LAYER_ALPHA", "dl"), raw("GEO_END"))
    c = Script("c", raw("OBJECT", 0, 1, 2, 3, 0, -90, 0, 5 << 16, a), raw("JUMP", "c"))
    assert [read[script.name].instructions for script in (a, b, c)] == [script.instructions for script in (a, b, c)]


PREAMBLE = "const GeoLayout g[] = { GEO_NODE_START(), GEO_END() };\nconst BehaviorScript b[] = { BEGIN(8), GOTO(x) };\n"
BAD_BEHAVIORS = [("GOTO(x)", "commands in one tick"), ("CALL(x)", "overflows"), ("RETURN()", "no matching")]
BAD_BEHAVIORS += [("CALL_NATIVE(nope)", "unknown name nope"), ("SET_HOME()", "past its end"), ("JUMP(x)", "no command")]
BAD_LEVELS = [("JUMP(y)", "without pausing"), ("JUMP_LINK(y)", "overflows"), ("JUMP(nope)", "unknown name nope")]
BAD_LEVELS += [("WARP_NODE(1, here, 1, 9, 0), RETURN()", "node 9"), ("WARP_NODE(1, here, 5, 1, 0), RETURN()", "area 5")]
BAD_LAYOUTS = [("GEO_BRANCH(0, z)", "still going"), ("GEO_BRANCH(1, z)", "overflows")]


@pytest.mark.parametrize(
    ("place", "command", "cause"),
    [(place, *bad) for place, bads in enumerate((BAD_BEHAVIORS, BAD_LEVELS, BAD_LAYOUTS)) for bad in bads],
)
def test_errors_in_c_point_at_the_line(tmp_path, place, command, cause):
    x, y, z = (command if n == place else good for n, good in enumerate(("BREAK()", "RETURN()", "GEO_END()")))
    (tmp_path / "bad.c").write_text(
        f"{PREAMBLE}const BehaviorScript x[] = {{ {x} }};\nconst LevelScript y[] = {{ {y} }};\n"
        f"const GeoLayout z[] = {{ {z} }};\nconst LevelScript entry[] = {{ AREA(1, z), JUMP_LINK(y),\n"
        "OBJECT(0, 0, 0, 0, 0, 0, 0, 0, b), END_AREA(), MARIO_POS(1, 0, 0, 0, 0),\n"
        "CALL(0, lvl_init_or_update), CALL_LOOP(1, lvl_init_or_update) };\n"
    )
    with pytest.raises(qs.QuarterstepError, match=rf"bad\.c:{3 + place}\b.*{cause}"):
        qs.World(qs.load_script(tmp_path / "bad.c", entry="entry", name="here")).step()


def test_errors_in_python_point_at_the_line():
    def faulty(thing, world):
        thing.timer = {}["absent"]

    with pytest.raises(qs.QuarterstepError, match=f":{faulty.__code__.co_firstlineno + 1}: faulty raised KeyError"):
        run_behavior(raw("CALL_NATIVE", faulty))
    deep, where = [raw("BEGIN_LOOP")] * 9, line()
    with pytest.raises(qs.QuarterstepError, match=f"{where}.*overflows"):
        run_behavior(deep)
    level = qs.Level()
    where = level.add_warp((0, 0, 0), "nowhere") or line()
    with pytest.raises(qs.QuarterstepError, match=f"{where}.*'nowhere'"):
        qs.World(level)
