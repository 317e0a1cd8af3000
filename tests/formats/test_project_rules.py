"""A project's rules are read from its own files."""

import json

import pytest
from folders import PIER, STEPPE, copied, lone_level
from support import REST, collision_text, fork, hold
from typer.testing import CliRunner

import quarterstep as qs
from quarterstep.cli import app
from quarterstep.collision.rules import Family, Rules, Switch
from quarterstep.formats.decomp.settings import rules_of
from quarterstep.level.area import draft_of

WORLD = "include/config/config_world.h"
MOVEMENT = "include/config/config_movement.h"
LIMITS = "src/engine/surface_collision.h"
QUERIES = "src/engine/surface_collision.c"


def tree(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def hack(root, **files):
    names = {"version": "VERSION.txt", "world": WORLD, "movement": MOVEMENT, "limits": LIMITS, "queries": QUERIES}
    return tree(root, {WORLD: "#define EXTENDED_BOUNDS_MODE 1"} | {names[key]: text for key, text in files.items()})


def mod(root, lua):
    return rules_of(tree(root, {"main.lua": lua}))


def test_a_tree_that_changes_nothing_has_the_rules_that_its_family_names():
    assert (fork("hacker"), fork("coop")) == (Rules.named("hacker", 16384), Rules.named("coop", 32768))


@pytest.mark.parametrize(("folder", "own", "other"), [(STEPPE, "hacker", "coop"), (PIER, "coop", "hacker")])
def test_a_project_decides_unless_the_user_does(folder, own, other):
    levels = [qs.load(folder, rules=name) for name in (None, own, other, "classic")]
    assert [level.rules for level in levels] == [own, own, other, "classic"]
    assert len({draft_of(level).link().digest for level in levels}) == 3


def test_headers_are_read_as_the_preprocessor_would(tmp_path):
    movement = """
        // #define NO_FALL_DAMAGE
        /* #define SLOPE_BUFFER */
        #define BETTER_HANGING
        #ifdef BETTER_HANGING
            #define HANGING_SPEED (2 * 6.0f) // Quick.
        #else
            #define DISABLE_BLJ
        #endif
        #define JUMP_KICK_FIX
        #undef JUMP_KICK_FIX
        #define FALL_DAMAGE_HEIGHT_SMALL 800.0f
        #define WALL_KICK_DEGREES gDegrees
        #define NUM_COYOTE_FRAMES 3
    """
    rules = rules_of(hack(tmp_path, movement=movement, world="#define EXTENDED_BOUNDS_MODE 2"))
    moves = Switch.NO_FALL_DAMAGE | Switch.SLIDE_JUMP_BUFFER | Switch.BETTER_HANGING | Switch.NO_BACKWARD_LONG_JUMPS
    assert rules.switches & (moves | Switch.ROUGH_FLOORS_NOT_STEEP) == Switch.BETTER_HANGING
    assert (rules.bounds, rules.numbers.cell_size, rules.numbers.hanging_speed) == (8192, 512, 12)
    assert rules.origin.not_modelled == (
        "WALL_KICK_DEGREES gDegrees (it is not a number from 0 to 180)",
        "NUM_COYOTE_FRAMES 3",
    )
    world = qs.World(qs.load(lone_level(tmp_path / "levels")))
    assert world.tuning.fall_damage_height == 800
    assert world.terrain.find_floor(3000, 10, -600).height == 0


@pytest.mark.parametrize(
    ("files", "on", "off"),
    [
        ({"version": "v2.0.0"}, Switch.LAST_EQUAL_FLOOR | Switch.LIMITED_SNAP, Switch.BOX_EDGES),
        ({"version": "v2.0.9"}, Switch.DEGENERATE_FLOORS, Switch.LIMITED_SNAP | Switch.SUPER_SLIPPERY),
        ({"version": "v2.1.3"}, Switch.ANY_JUMP_HANGS | Switch.LATE_BOARDING, Switch.NEARBY_CELLS),
        ({"version": "v2.1.3", "queries": "s32 minCellX;"}, Switch.NEARBY_CELLS | Switch.NO_CELL_MARGIN, 0),
        ({"version": "v2.2.0", "movement": ""}, Switch.NEARBY_CELLS, Switch.MATRIX_PLATFORMS),
        ({"version": "1.0.2 of my hack", "movement": ""}, Switch.MATRIX_PLATFORMS, Switch.LATE_BOARDING),
    ],
)
def test_versions(tmp_path, files, on, off):
    assert rules_of(hack(tmp_path, **files)).switches & (on | off) == on


@pytest.mark.parametrize("marker", [WORLD, "include/sm64.h"])
def test_a_floor_within_the_trees_own_limits_is_stood_on(tmp_path, marker):
    tree(tmp_path, {marker: "", LIMITS: "#define CELL_HEIGHT_LIMIT 32767\n#define FLOOR_LOWER_LIMIT -32768"})
    (file := tmp_path / "levels/deep/collision.inc.c").parent.mkdir(parents=True)
    file.write_text(collision_text([((-900, -14000, -900), (0, -14000, 900), (900, -14000, -900))]))
    world = qs.World(qs.load(file))
    hold(world, REST, 30)
    assert (world.player.action, world.player.position[1]) == ("idle", -14000)
    assert (world.terrain.find_ceil(0, 0, 0).height, world.terrain.find_water_level(0, 0)) == (32767, -32768)
    assert draft_of(qs.load(file, rules="classic")).link().rules.heights == (-11000, 20000)


@pytest.mark.parametrize(
    ("lua", "fixed", "unfollowed"),
    [
        ("gLevelValues.fixCollisionBugs=1;", True, 0),
        ("gLevelValues.fixCollisionBugs = true\r\ngLevelValues.fixCollisionBugs = false -- Off again.", False, 0),
        ("--[==[\ngLevelValues.fixCollisionBugs = true\n]==] print('gLevelValues.fixCollisionBugs = true')", False, 0),
        ("local function on_init()\n gLevelValues.fixCollisionBugs = true\nend", True, 0),
        ("for i = 1, 2 do print('if') end\ngLevelValues.fixCollisionBugs = true", True, 0),
        ("if gLevelValues.fixCollisionBugs == true then gLevelValues.fixCollisionBugs = true end", False, 1),
        ("gLevelValues.fixCollisionBugs = true\nfunction f() gLevelValues.fixCollisionBugs = false end", True, 1),
        ("gLevelValues.fixCollisionBugs = true and wanted", False, 1),
    ],
)
def test_only_what_a_mod_surely_sets_is_followed(tmp_path, lua, fixed, unfollowed):
    rules = mod(tmp_path, lua)
    assert (rules.has(Switch.COOP_FIXES), rules.has(Switch.ROUNDED_WALLS)) == (fixed, fixed)
    assert len(rules.origin.not_modelled) == unfollowed


def test_a_mods_numbers(tmp_path):
    lua = """gLevelValues.floorLowerLimit = -0x7000
        gLevelValues.cellHeightLimit = 3e4
        gLevelValues.floorNormalMinY = .05
        gLevelValues.wallMaxRadius = -1
        gLevelValues.fixCollisionBugsRoundedCorners = true"""
    rules = mod(tmp_path, lua)
    assert (rules.family, rules.switches, rules.heights) == (Family.COOP, Switch.COOP, (-0x7000, 30000))
    assert (rules.numbers.floor_normal, rules.numbers.wall_radius) == (0.05, 200)
    assert rules.origin.not_modelled == ("wallMaxRadius at main.lua:4 (it is not a number from 0 to 10000)",)


def test_info_tells_what_was_found_and_what_is_not_modelled(tmp_path):
    folder = copied(STEPPE, tmp_path)
    hack(folder.parents[1], version="v2.1.2\n", movement="#define HANGING_FIX\n#define Z_TWIRL\n")
    text, data = (CliRunner().invoke(app, ["info", str(folder), *more]).stdout for more in ([], ["--json"]))
    for words in ("hacker rules", "Engine: HackerSM64 2.1.2", "HANGING_FIX", "Not modelled: Z_TWIRL"):
        assert words in text
    assert json.loads(data)["rules"]["not_modelled"] == ["Z_TWIRL"]


def test_water_surfaces_keep_their_shape_slope_and_bottom(tmp_path):
    ground = (-2000, 0, -2000), (0, 0, 4000), (2000, 0, -2000)
    top = (0, 1000, 0), (0, 1000, 1000), (1000, 1500, 0), "SURFACE_NEW_WATER"
    bottom = (0, 600, 0), (500, 600, 0), (0, 600, 500), "SURFACE_NEW_WATER_BOTTOM"
    (file := hack(tmp_path) / "levels/pond/collision.inc.c").parent.mkdir(parents=True)
    file.write_text(collision_text([ground, top, bottom]))
    level = qs.load(file)
    world = qs.World(level)
    points = (100, 0, 100), (100, 700, 100), (601, 0, 100), (800, 0, 800)
    assert [world.terrain.find_water_level(x, z, y=y) for x, y, z in points] == [-11000, 1050, 1300, -11000]
    assert (world.terrain.surface(1).kind, world.terrain.ray_cast((100, 2000, 100), (0, -1, 0)).point[1]) == (
        "water",
        0,
    )
    for y, action, found in ((0, "idle", -11000), (700, "tread", 1050)):
        world.player.place((100, y, 100))
        assert (world.player.action, world.terrain.find_water_level(100, 100)) == (action, found)
    assert qs.World(qs.load(file, scale=2)).terrain.find_water_level(1201, 200, y=0) == 2600
    classic = qs.load(file, rules="classic")
    assert qs.World(classic).terrain.find_water_level(800, 800) == 1500
    assert (len(level.warnings), len(classic.warnings)) == (0, 1)


def test_the_force_of_a_warp_floor_names_its_node(tmp_path):
    nodes = """WARP_NODE(7, LEVEL_YARD, 1, 8, 0), WARP_NODE(8, LEVEL_YARD, 1, 8, 0),
        OBJECT(MODEL_NONE, 2000, 0, -2000, 0, 0, 0, 0x00080000, bhvInstantActiveWarp),"""
    folder = lone_level(hack(tmp_path) / "levels", area=nodes)
    text = (folder / "leveldata.c").read_text().replace("SURFACE_DEFAULT", "SURFACE_WARP", 1)
    (folder / "leveldata.c").write_text(text.replace("COL_TRI(0, 1, 2)", "COL_TRI_SPECIAL(0, 1, 2, 7)"))
    for rules, x in (("hacker", 2000), ("classic", -2000)):
        world = qs.World(qs.load(folder, rules=rules))
        world.player.place((-2000, 0, 2000))
        hold(world, REST, 60)
        assert world.player.position[0] == x
